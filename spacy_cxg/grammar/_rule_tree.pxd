from libc.stdint cimport int8_t, int32_t
from libcpp.vector cimport vector


cdef struct TaggerWord:
    int32_t word
    int32_t suffix2
    int32_t suffix3
    int32_t suffix4
    int8_t initial_tag
    int8_t fixed_tag  # no rule may change it; -1 for most words


cdef struct Condition:
    int32_t feature
    int32_t value


cdef struct RuleC:
    Condition first  # kept here because it alone rejects most rules
    int32_t more_start
    int32_t more_end
    int32_t children_start
    int32_t children_end
    int32_t tag


cdef class RuleTree:
    cdef vector[RuleC] rules  # siblings are adjacent, and the root's children come first
    cdef vector[Condition] conditions
    cdef int32_t top_rules

    cdef void tag(self, const TaggerWord* words, int length, int8_t* tags) noexcept nogil
    cdef int8_t descend(self, const int32_t* features, int8_t tag) noexcept nogil
