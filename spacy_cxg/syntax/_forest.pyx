# cython: boundscheck=False, wraparound=False
"""Walking trees that are given by their heads, in linear time and with no recursion."""

cimport numpy as cnp
from libc.stdint cimport uint64_t
from spacy.parts_of_speech cimport PUNCT, SPACE

from spacy.strings import get_string_id

from ..errors import AnnotationError

cnp.import_array()

cdef uint64_t PUNCT_RELATION = get_string_id("punct")


cdef int order_bottom_up(const int32_t* heads, int length, vector[int32_t]& order) except -1:
    """List each token before its head. Raise an error if the heads form no forest."""
    cdef vector[int32_t] waiting = vector[int32_t](length, 0)
    cdef int i, token
    for i in range(length):
        if not 0 <= heads[i] < length:
            raise AnnotationError(f"The head of token {i} lies outside the doc. Mend the parse.")
        waiting[heads[i]] += heads[i] != i
    order.reserve(length)
    for i in range(length):
        token = i
        while waiting[token] == 0:
            order.push_back(token)
            waiting[token] = -1
            token = heads[token]
            waiting[token] -= 1
    for i in range(length):
        if waiting[i] > 0:
            raise AnnotationError(
                f"The parse is no tree: the heads of token {i} lead back to it. Mend the parse."
            )
    return 0


def phrase_edges(const int32_t[::1] heads, const uint64_t[::1] deps, const uint64_t[::1] upos):
    """Return the start and end of each token's subtree, without punctuation at its edges."""
    cdef int i, head, length = heads.shape[0]
    cdef cnp.npy_intp[2] shape = [length, 2]
    cdef cnp.ndarray result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_INT32, 0)
    cdef int32_t* edges = <int32_t*>cnp.PyArray_DATA(result)
    cdef vector[int32_t] order
    if not length == deps.shape[0] == upos.shape[0]:
        raise ValueError("Heads, relations and parts of speech must be equally many.")
    order_bottom_up(&heads[0], length, order)
    for i in range(length):
        if deps[i] == PUNCT_RELATION or upos[i] == <uint64_t>PUNCT or upos[i] == <uint64_t>SPACE:
            edges[2 * i], edges[2 * i + 1] = length, 0
        else:
            edges[2 * i], edges[2 * i + 1] = i, i + 1
    for i in order:
        head = heads[i]
        edges[2 * head] = min(edges[2 * head], edges[2 * i])
        edges[2 * head + 1] = max(edges[2 * head + 1], edges[2 * i + 1])
        # A mark of punctuation still belongs to its own phrase.
        edges[2 * i] = min(edges[2 * i], i)
        edges[2 * i + 1] = max(edges[2 * i + 1], i + 1)
    return result
