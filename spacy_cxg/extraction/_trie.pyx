# cython: boundscheck=False, wraparound=False, cdivision=True
"""The matcher: a trie of slots, in which each token may take up to four edges.

Nodes live in a hash table keyed by (parent, symbol), so taking an edge costs one cache miss at
most, and a node's filter of exits turns away most symbols without any.
"""

import numpy

from libc.string cimport memcpy

cdef enum:
    # The lowest symbols are the tags, which are common enough to have a filter bit each.
    OWN_BITS = 17


cdef inline uint64_t exit_bit(int32_t symbol) noexcept nogil:
    if symbol < 0:
        return 0
    if symbol < OWN_BITS:
        return 1ULL << symbol
    return 1ULL << (OWN_BITS + <unsigned int>symbol % (64 - OWN_BITS))


cdef class SlotTrie:
    def __cinit__(self, const int32_t[::1] symbols not None, const int32_t[::1] lengths not None):
        """Take every construction's symbols end to end, and each one's number of slots."""
        if symbols.shape[0] >= 1 << 29:
            raise ValueError("too many slots")
        cdef int bits = 1
        while (1 << bits) < symbols.shape[0] * 3 // 2 + 1:
            bits += 1
        self.shift = 64 - bits
        self.root = 1 << bits  # just past the hash table
        self.nodes.resize(self.root + 1, Node(-1, NO_SYMBOL, -1, 0))

        cdef Py_ssize_t construction, k, position = 0
        cdef int32_t node, child
        for construction in range(lengths.shape[0]):
            if not 0 < lengths[construction] <= symbols.shape[0] - position:
                raise ValueError("the lengths do not fit the symbols")
            node = self.root
            for k in range(position, position + lengths[construction]):
                if symbols[k] < 0:
                    raise ValueError("a slot has no symbol")
                child = self.locate(node, symbols[k])
                self.nodes[child].parent = node
                self.nodes[child].symbol = symbols[k]
                self.nodes[node].exits |= exit_bit(symbols[k])
                node = child
            self.nodes[node].construction = construction
            position += lengths[construction]

    def match(self, const int32_t[:, ::1] tokens not None):
        """Return a (start, end, construction) row for each match in rows of four symbols."""
        if tokens.shape[1] != 4:
            raise ValueError("a token has four symbols")
        cdef vector[Match] matches
        with nogil:
            self.find(<const Symbols*>&tokens[0, 0], 0, tokens.shape[0], tokens.shape[0], matches)
        result = numpy.empty((matches.size(), 3), numpy.int32)
        cdef int32_t[:, ::1] rows = result
        if matches.size():
            memcpy(&rows[0, 0], matches.data(), matches.size() * sizeof(Match))
        return result

    cdef int32_t locate(self, int32_t parent, int32_t symbol) noexcept nogil:
        """Return the cell of a child, or the free one where it belongs."""
        cdef const Node* nodes = self.nodes.data()
        cdef uint64_t key = <uint64_t>parent << 32 | <uint64_t>symbol
        cdef int32_t cell = <int32_t>((key * 0x9E3779B97F4A7C15ULL) >> self.shift)
        while nodes[cell].symbol != NO_SYMBOL and (
            nodes[cell].symbol != symbol or nodes[cell].parent != parent
        ):
            cell = (cell + 1) & (self.root - 1)
        return cell

    cdef int find(
        self, const Symbols* tokens, int start, int stop, int end, vector[Match]& matches
    ) except -1 nogil:
        """Append the matches that start in [start, stop) and stay before `end`.

        They come sorted by start, end and construction.
        """
        cdef const Node* nodes = self.nodes.data()
        cdef vector[int32_t] queue  # the nodes reached from one start, level after level
        cdef const int32_t* symbols
        cdef size_t level_start, level_end, first_match, i, j
        cdef int first, position, k
        cdef int32_t child
        cdef uint64_t bit
        cdef Match match
        queue.reserve(64)
        for first in range(start, stop):
            queue.clear()
            queue.push_back(self.root)
            level_start = 0
            for position in range(first, end):
                level_end = queue.size()
                if level_start == level_end:
                    break
                first_match = matches.size()
                symbols = <const int32_t*>&tokens[position]
                for k in range(4):
                    bit = exit_bit(symbols[k])
                    if not bit:
                        continue
                    for i in range(level_start, level_end):
                        if not nodes[queue[i]].exits & bit:
                            continue
                        child = SlotTrie.locate(self, queue[i], symbols[k])
                        if nodes[child].exits:
                            queue.push_back(child)
                        if nodes[child].construction < 0:
                            continue
                        match = Match(first, position + 1, nodes[child].construction)
                        j = matches.size()
                        matches.push_back(match)
                        while j > first_match and matches[j - 1].construction > match.construction:
                            matches[j] = matches[j - 1]
                            j -= 1
                        matches[j] = match
                level_start = level_end
        return 0
