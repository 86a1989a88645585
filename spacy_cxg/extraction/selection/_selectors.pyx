# cython: boundscheck=False, wraparound=False
"""What the selectors share. Each marks some of a sentence's candidates as chosen."""

cdef enum:
    MAX_SPAN = 1000


cdef class Selector:
    """Keeps every candidate. Subclasses maximise the objective with these weights."""

    def __init__(self, double coverage, double overlap, double concreteness):
        self.weights = Weights(coverage, overlap, concreteness)

    def __call__(self, spans):
        """Return the positions of the chosen (start, end, concreteness) triples."""
        cdef vector[Candidate] candidates
        cdef int32_t start, end, previous = 0
        for start, end, concreteness in spans:
            if not previous <= start < end or end - start > MAX_SPAN:
                raise ValueError(f"spans must be sorted by start, and 1 to {MAX_SPAN} tokens long")
            candidates.push_back(Candidate(start, end, 0, False, concreteness))
            previous = start
        with nogil:
            self.select(candidates.data(), candidates.size())
        return [i for i in range(candidates.size()) if candidates[i].chosen]

    cdef int select(self, Candidate* candidates, int n) except -1 nogil:
        """Set `chosen` on some of n candidates, which are sorted by start."""
        cdef int i
        for i in range(n):
            candidates[i].chosen = True
        return 0


cdef int cluster_end(const Candidate* candidates, int first, int n) noexcept nogil:
    """Return where the chain of overlapping candidates that begins at `first` ends.

    Such clusters share no token, so each can be solved alone.
    """
    cdef int32_t reach = candidates[first].end
    cdef int last = first + 1
    while last < n and candidates[last].start < reach:
        reach = max(reach, candidates[last].end)
        last += 1
    return last
