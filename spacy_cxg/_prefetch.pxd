# A hint to fetch memory that will be read soon, so that several cache misses can overlap.
cdef extern from *:
    """
    #ifdef __GNUC__
    #define cxg_prefetch(address) __builtin_prefetch(address)
    #else
    #define cxg_prefetch(address) ((void)(address))
    #endif
    """
    void prefetch "cxg_prefetch"(const void* address) noexcept nogil
