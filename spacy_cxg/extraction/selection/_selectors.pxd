from libc.stdint cimport int32_t
from libcpp.vector cimport vector


cdef struct Candidate:
    int32_t start
    int32_t end
    int32_t construction
    bint chosen
    double concreteness


cdef struct Weights:
    double coverage
    double overlap
    double concreteness


cdef class Selector:
    cdef Weights weights

    cdef int select(self, Candidate* candidates, int n) except -1 nogil


cdef int cluster_end(const Candidate* candidates, int first, int n) noexcept nogil
