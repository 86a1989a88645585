# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The inner loops of the search for each construction's nearest ones."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport abs
from libcpp.vector cimport vector

cdef enum:
    # The columns of a profile. Symbol 0 means that there is none.
    SLOT, TAG, USUAL_TAG, WORD_CLASS, PLACEHOLDER, COLUMNS

cdef enum:
    WORD_BITS = 64


cdef class EditRanker:
    """Ranks constructions by gamma * cosine distance + multi-level edit distance.

    profiles: One row of symbols for each distinct profile.
    slots: The profile of every slot of every construction, in a row.
    starts: Where each construction begins in `slots`, and where the last one ends.
    """

    cdef const int32_t[:, ::1] profiles
    cdef const int32_t[::1] slots
    cdef const int32_t[::1] starts
    cdef int32_t length
    # For each 64 slots of the query and each profile, one bit for each slot that it matches.
    cdef vector[uint64_t] matches
    # For each symbol, the query's slots that are it, and those that it covers.
    cdef vector[uint64_t] equal, covered
    cdef vector[int32_t] carries

    def __init__(self, profiles, slots, starts):
        self.profiles, self.slots, self.starts = profiles, slots, starts
        self.equal.resize(profiles.max(initial=0) + 1)
        self.covered.resize(self.equal.size())
        self.carries.resize((starts[1:] - starts[: len(starts) - 1]).max(initial=0))

    def edits(self, int32_t first, int32_t second):
        """Return the edit distance of two constructions."""
        self.set_query(first)
        return self.edits_to(second)

    def rank(
        self,
        int32_t first,
        const float[:, ::1] cosines,
        double gamma,
        int32_t[:, ::1] nearest,
        float[:, ::1] semantic,
        int32_t[:, ::1] edits,
    ):
        """Fill in the rows of the constructions from `first` on, one for each row of `cosines`."""
        cdef int32_t k = nearest.shape[1], row, query, other, place, count
        cdef vector[double] totals = vector[double](k)
        cdef double limit, weighted
        cdef float apart
        for row in range(cosines.shape[0] if k else 0):
            query = first + row
            self.set_query(query)
            totals.assign(k, INFINITY)
            limit = INFINITY
            for other in range(cosines.shape[1]):
                apart = max(1 - cosines[row, other], <float>0)
                weighted = gamma * apart
                # Each slot of difference in length takes an edit, which rules most pairs out.
                count = abs(self.starts[other + 1] - self.starts[other] - self.length)
                if weighted + count >= limit or other == query:
                    continue
                count = self.edits_to(other)
                if weighted + count >= limit:
                    continue
                place = k - 1
                while place and totals[place - 1] > weighted + count:
                    totals[place] = totals[place - 1]
                    nearest[query, place] = nearest[query, place - 1]
                    semantic[query, place] = semantic[query, place - 1]
                    edits[query, place] = edits[query, place - 1]
                    place -= 1
                totals[place] = weighted + count
                nearest[query, place] = other
                semantic[query, place] = apart
                edits[query, place] = count
                limit = totals[k - 1]

    cdef int set_query(self, int32_t query) except -1:
        cdef int32_t start, end = self.starts[query + 1], n = self.profiles.shape[0], number
        cdef int32_t block = 0
        cdef const int32_t* symbols
        self.length = end - self.starts[query]
        self.matches.resize(n * ((self.length + WORD_BITS - 1) // WORD_BITS))
        start = self.starts[query]
        while start < end:
            self.flip_bits(start, min(start + WORD_BITS, end))
            for number in range(n):
                symbols = &self.profiles[number, 0]
                self.matches[block * n + number] = (
                    self.covered[symbols[SLOT]]
                    | self.covered[symbols[WORD_CLASS]]
                    | self.equal[symbols[TAG]]
                    | self.equal[symbols[USUAL_TAG]]
                    | self.equal[symbols[PLACEHOLDER]]
                )
            self.flip_bits(start, min(start + WORD_BITS, end))
            start += WORD_BITS
            block += 1
        return 0

    cdef void flip_bits(self, int32_t start, int32_t end) noexcept:
        """Enter some slots into `equal` and `covered`, or take them out again."""
        cdef int32_t position, column
        cdef uint64_t bit
        cdef const int32_t* symbols
        for position in range(start, end):
            bit = <uint64_t>1 << (position - start)
            symbols = &self.profiles[self.slots[position], 0]
            self.equal[symbols[SLOT]] ^= bit
            for column in range(COLUMNS):
                if symbols[column] and (column != USUAL_TAG or symbols[column] != symbols[TAG]):
                    self.covered[symbols[column]] ^= bit

    cdef inline int32_t edits_to(self, int32_t other) noexcept:
        """Myers's (1999) bit-vector algorithm, which takes a column of the table in one step."""
        cdef const int32_t* slots = &self.slots[self.starts[other]]
        cdef int32_t size = self.starts[other + 1] - self.starts[other]
        cdef int32_t remaining = self.length, total = 0, column, carry
        cdef const uint64_t* matches = self.matches.data()
        cdef uint64_t match, up, down, vertical, horizontal, plus, minus
        cdef int32_t last
        while remaining > 0:
            up, down = ~<uint64_t>0, 0
            last = min(remaining, <int32_t>WORD_BITS) - 1
            total = self.length
            for column in range(size):
                carry = 1 if remaining == self.length else self.carries[column]
                match = matches[slots[column]]
                vertical = match | down
                match |= carry < 0
                horizontal = (((match & up) + up) ^ up) | match
                plus = down | ~(horizontal | up)
                minus = up & horizontal
                self.carries[column] = <int32_t>(plus >> last & 1) - <int32_t>(minus >> last & 1)
                total += self.carries[column]
                plus = plus << 1 | (carry > 0)
                minus = minus << 1 | (carry < 0)
                up = minus | ~(vertical | plus)
                down = plus & vertical
            remaining -= WORD_BITS
            matches += self.profiles.shape[0]
        return total


def add_postings(
    float[::1] totals, const int32_t[::1] owners, const float[::1] values, float weight
):
    """Do `totals[owners] += weight * values`, without NumPy's three temporary arrays."""
    cdef Py_ssize_t k
    for k in range(owners.shape[0]):
        totals[owners[k]] += weight * values[k]
