# cython: boundscheck=False, wraparound=False
"""Copying a doc's parse into arrays, and deciding which scheme it is in."""

cimport numpy as cnp
from cython.operator cimport dereference
from libc.stdint cimport int32_t, uint64_t
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector
from spacy.tokens.doc cimport Doc

from spacy.strings import get_string_id

from . import schemes

from ._forest cimport order_bottom_up

cnp.import_array()

cdef enum:
    UNIVERSAL = 1
    ENGLISH = 2

cdef uint64_t ROOT = get_string_id("root")
cdef uint64_t SPACY_ROOT = get_string_id("ROOT")
cdef uint64_t DEP = get_string_id("dep")
cdef uint64_t BLANK = get_string_id("_")
cdef unordered_map[uint64_t, int] schemes_of_label


def read_parse(Doc doc not None):
    """Return a doc's heads, relations and parts of speech in UD, and whether they are converted."""
    cdef cnp.npy_intp length = doc.length
    cdef cnp.ndarray head_array = cnp.PyArray_EMPTY(1, &length, cnp.NPY_INT32, 0)
    cdef cnp.ndarray dep_array = cnp.PyArray_EMPTY(1, &length, cnp.NPY_UINT64, 0)
    cdef cnp.ndarray upos_array = cnp.PyArray_EMPTY(1, &length, cnp.NPY_UINT64, 0)
    cdef int32_t* heads = <int32_t*>cnp.PyArray_DATA(head_array)
    cdef uint64_t* deps = <uint64_t*>cnp.PyArray_DATA(dep_array)
    cdef uint64_t* upos = <uint64_t*>cnp.PyArray_DATA(upos_array)
    cdef vector[int32_t] order
    cdef int i, possible = UNIVERSAL | ENGLISH
    cdef bint parsed = length == 0
    for i in range(length):
        heads[i] = i + doc.c[i].head
        deps[i] = 0 if doc.c[i].dep == BLANK else doc.c[i].dep
        upos[i] = doc.c[i].pos
        possible &= schemes_with(doc, deps[i])
        parsed |= deps[i] != 0
        if deps[i] and heads[i] == i:
            deps[i] = ROOT
        elif deps[i] == SPACY_ROOT:
            deps[i] = DEP
    if not parsed:
        raise schemes.no_parse()
    if not possible:
        raise schemes.unknown_scheme(doc)
    order_bottom_up(heads, length, order)
    return head_array, dep_array, upos_array, False


cdef int schemes_with(Doc doc, uint64_t label) except -1:
    cdef unordered_map[uint64_t, int].iterator known = schemes_of_label.find(label)
    if known != schemes_of_label.end():
        return dereference(known).second
    text = (<object>doc).vocab.strings[label]
    cdef int found = UNIVERSAL * schemes.is_universal(text) | ENGLISH * schemes.is_english(text)
    schemes_of_label[label] = found
    return found
