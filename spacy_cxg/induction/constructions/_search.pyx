# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The search for candidates: patterns grow slot by slot, depth first, with all their matches."""

import numpy

cimport cython
from libc.math cimport M_LOG2E, log2
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

cdef enum:
    LEVELS = 4
    WORD = 1
    MIN_SLOTS = 3
    # About this many matches are sampled to see whether one word dominates a slot.
    SAMPLE = 200


cdef struct Branch:
    int32_t symbol
    int32_t level
    int32_t count
    size_t first  # in the stack of starts


def search(symbols, words, opens, closes, min_count, min_association, max_slots, max_word_share):
    """Return the candidates, padded with -1, and the bits that each would save on its own.

    symbols: Each token's slots, as the matcher takes them. The last token must have none.
    words: Each token's word, or -1 for one that is rare.
    opens, closes: Whether a construction may start, and end, with each token.
    """
    if not len(symbols) == len(words) == len(opens) == len(closes) or symbols.shape[1] != LEVELS:
        raise ValueError("each token needs four symbols, a word and two flags")
    if len(symbols) and symbols[len(symbols) - 1].max() >= 0:
        raise ValueError("the last token must fill no slot")
    cdef _Search state = _Search()
    state.symbols, state.words, state.closes = symbols, words, closes
    state.min_count, state.min_association = min_count, min_association
    state.max_slots, state.max_word_share = max_slots, max_word_share
    state.totals = numpy.bincount(symbols[symbols >= 0]).tolist()
    state.tally.assign(state.totals.size(), 0)
    state.cursors.assign(state.totals.size(), 0)
    state.starts = numpy.flatnonzero(opens).tolist()
    with nogil:
        state.grow(0, state.starts.size(), 0)
    patterns = numpy.array(state.found, numpy.int32).reshape(-1, max_slots)
    return patterns, numpy.array(state.savings, numpy.float64)


@cython.final
cdef class _Search:
    cdef const int32_t[:, ::1] symbols
    cdef const int32_t[::1] words
    cdef const uint8_t[::1] closes
    cdef int min_count, max_slots
    cdef double min_association, max_word_share
    cdef vector[int32_t] totals, tally, touched
    cdef vector[size_t] cursors
    cdef vector[int32_t] starts  # the matches of each pattern on the path, and of their siblings
    cdef vector[Branch] path
    cdef vector[int32_t] found
    cdef vector[double] savings

    cdef int grow(self, size_t first, size_t count, double bits) except -1 nogil:
        """Visit the pattern in `path`. It has `count` matches; `bits` is -log2 P by chance."""
        cdef int length = self.path.size()
        if length >= MIN_SLOTS:
            self.propose(first, count, bits)
        if length == self.max_slots:
            return 0
        cdef size_t top = self.starts.size()
        cdef vector[Branch] branches
        cdef Branch branch
        cdef double n_tokens = self.words.shape[0]
        self.divide(first, count, branches)
        for branch in branches:
            if branch.level == WORD or self.is_varied(branch.first, branch.count, length):
                self.path.push_back(branch)
                self.grow(
                    branch.first, branch.count, bits + log2(n_tokens / self.totals[branch.symbol])
                )
                self.path.pop_back()
        self.starts.resize(top)
        return 0

    cdef int divide(self, size_t first, size_t count, vector[Branch]& branches) except -1 nogil:
        """Find the slots that may come next, and put the matches of each on the stack."""
        cdef int length = self.path.size()
        cdef size_t i, top = self.starts.size()
        cdef int32_t level, symbol, start, together
        cdef Branch branch
        self.touched.clear()
        for i in range(first, first + count):
            for level in range(LEVELS):
                symbol = self.symbols[self.starts[i] + length, level]
                if symbol >= 0:
                    self.tally[symbol] += 1
                    if self.tally[symbol] == 1:
                        self.touched.push_back(symbol * LEVELS + level)
        for i in range(self.touched.size()):
            symbol = self.touched[i] // LEVELS
            together = self.tally[symbol]
            self.tally[symbol] = 0
            # The first pair needs no ΔP: in `ADJ NOUN though`, only the third slot has one.
            if together >= self.min_count and (
                length < 2 or self.association(together, count, symbol) >= self.min_association
            ):
                branches.push_back(Branch(symbol, self.touched[i] % LEVELS, together, top))
                self.cursors[symbol] = top
                top += together
        if branches.empty():
            return 0
        self.starts.resize(top)
        for i in range(first, first + count):
            start = self.starts[i]
            for level in range(LEVELS):
                symbol = self.symbols[start + length, level]
                if symbol >= 0 and self.cursors[symbol]:
                    self.starts[self.cursors[symbol]] = start
                    self.cursors[symbol] += 1
        for branch in branches:
            self.cursors[branch.symbol] = 0
        return 0

    cdef double association(self, double together, double prefix, int32_t symbol) noexcept nogil:
        """Return ΔP between a pattern and the slot after it, in the stronger direction."""
        cdef double slot = self.totals[symbol], n_tokens = self.words.shape[0]
        return max(
            together / prefix - (slot - together) / (n_tokens - prefix),
            together / slot - (prefix - together) / (n_tokens - slot),
        )

    cdef int propose(self, size_t first, size_t count, double bits) except -1 nogil:
        cdef int k, length = self.path.size(), complete = 0
        cdef size_t i
        for i in range(first, first + count):
            complete += self.closes[self.starts[i] + length - 1]
        if complete < self.min_count:
            return 0
        cdef double saving = complete * (bits - log2(<double>self.words.shape[0] / count) - M_LOG2E)
        if saving <= 0:
            return 0
        for k in range(length - 1):
            if self.path[k].level != WORD and not self.is_varied(first, count, k):
                return 0
        for k in range(self.max_slots):
            self.found.push_back(self.path[k].symbol if k < length else -1)
        self.savings.push_back(saving)
        return 0

    cdef bint is_varied(self, size_t first, size_t count, int offset) noexcept nogil:
        """Whether no word fills more than `max_word_share` of a slot, which must exceed 0.5."""
        cdef size_t i, step = 1 + count // SAMPLE, size = (count + step - 1) // step
        cdef int32_t word, leader = -1, lead = 0, votes = 0
        for i in range(size):  # Boyer and Moore's majority vote
            word = self.words[self.starts[first + i * step] + offset]
            if lead == 0:
                leader = word
            lead += 1 if word == leader else -1
        for i in range(size):
            votes += self.words[self.starts[first + i * step] + offset] == leader
        return leader < 0 or votes <= self.max_word_share * size
