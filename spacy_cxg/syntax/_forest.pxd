from libc.stdint cimport int32_t
from libcpp.vector cimport vector


cdef int order_bottom_up(const int32_t* heads, int length, vector[int32_t]& order) except -1
