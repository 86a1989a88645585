# cython: boundscheck=False, wraparound=False
"""A hash index into a table of words, for which a dict would be too slow to build and too large."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp
from libcpp.algorithm cimport upper_bound
from libcpp.vector cimport vector

from .._memory cimport prefetch

cdef enum:
    TAB = 9
    NEWLINE = 10
    BATCH = 32


cdef struct Word:
    const unsigned char* text
    size_t length
    uint64_t hash


cdef inline bint is_separator(unsigned char byte) noexcept nogil:
    return byte == TAB or byte == NEWLINE


cdef inline Word scan_word(const unsigned char* text) noexcept nogil:
    """Measure and hash (FNV-1a) the word at `text`. A separator must follow it."""
    cdef uint64_t value = 0xCBF29CE484222325ULL
    cdef size_t length = 0
    while not is_separator(text[length]):
        value = (value ^ text[length]) * 0x100000001B3ULL
        length += 1
    return Word(text, length, value ^ (value >> 32))


cdef class WordIndex:
    """Finds the line on which a word stands, in UTF-8 lines of tab-separated words."""

    cdef readonly bytes table
    cdef const unsigned char* text
    cdef size_t size
    cdef vector[uint32_t] line_starts
    # A cell is 0 if free. Otherwise its low bits are a word's offset plus one, and the rest are
    # from the word's hash, which saves looking at the text of most other words.
    cdef vector[uint32_t] cells
    cdef uint32_t offset_mask

    def __cinit__(self, bytes table not None):
        if len(table) >= 1 << 31:
            raise ValueError("the table of words is larger than 2 GB")
        if table and not table.endswith(b"\n"):
            raise ValueError("the table of words does not end with a line break")
        self.table = table
        self.text = table
        self.size = len(table)
        cdef Py_ssize_t repeated
        with nogil:
            repeated = self.build()
        if repeated >= 0:
            word = table[repeated : table.index(b"\n", repeated)].split(b"\t", 1)[0]
            raise ValueError(f"the word {word.decode('utf-8', 'replace')!r} is listed twice")

    cdef Py_ssize_t build(self) except -2 nogil:
        """Index every word. Return the offset of one that is repeated, or -1."""
        cdef const unsigned char* text = self.text
        cdef size_t i, start = 0, words = 0, capacity = 2
        for i in range(1, self.size):
            words += is_separator(text[i]) & (not is_separator(text[i - 1]))
        while capacity < 2 * words:
            capacity *= 2
        self.cells.resize(capacity)
        self.offset_mask = 1
        while self.offset_mask < self.size:
            self.offset_mask = 2 * self.offset_mask + 1

        # Words are inserted in batches, so that their cache misses overlap.
        cdef Word batch[BATCH]
        cdef Word word
        cdef size_t k, count, cell
        self.line_starts.push_back(0)
        while start < self.size:
            count = 0
            while start < self.size and count < BATCH:
                batch[count] = scan_word(text + start)
                prefetch(&self.cells[batch[count].hash & (capacity - 1)])
                start += batch[count].length + 1
                count += batch[count].length > 0
                if text[start - 1] == NEWLINE:
                    self.line_starts.push_back(start)
            for k in range(count):
                word = batch[k]
                cell = self.locate(word)
                if self.cells[cell]:
                    return word.text - text
                self.cells[cell] = self.signature(word) | <uint32_t>(word.text - text + 1)
        return -1

    cdef inline uint32_t signature(self, Word word) noexcept nogil:
        return <uint32_t>(word.hash >> 32) & ~self.offset_mask

    cdef inline size_t locate(self, Word word) noexcept nogil:
        """Return the word's cell, or the free one where it belongs."""
        cdef size_t start, mask = self.cells.size() - 1
        cdef size_t cell = word.hash & mask
        while self.cells[cell]:
            start = (self.cells[cell] & self.offset_mask) - 1
            if (
                self.cells[cell] & ~self.offset_mask == self.signature(word)
                and start + word.length < self.size
                and is_separator(self.text[start + word.length])
                and memcmp(self.text + start, word.text, word.length) == 0
            ):
                break
            cell = (cell + 1) & mask
        return cell

    def __len__(self):
        return self.line_starts.size() - 1

    def find(self, bytes word not None):
        """Return the number of the word's line, or None."""
        if b"\t" in word or b"\n" in word:
            return None
        word += b"\n"
        cdef uint32_t found = self.cells[self.locate(scan_word(word))] & self.offset_mask
        if not found:
            return None
        found -= 1
        return (
            upper_bound(self.line_starts.begin(), self.line_starts.end(), found)
            - self.line_starts.begin()
            - 1
        )

    def line(self, Py_ssize_t number):
        """Return a line without its line break."""
        if not 0 <= number < len(self):
            raise IndexError(number)
        return self.text[self.line_starts[number] : self.line_starts[number + 1] - 1]
