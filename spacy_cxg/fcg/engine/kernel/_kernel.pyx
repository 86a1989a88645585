# cython: boundscheck=False, wraparound=False
"""Applying constructions to transient structures. The parts are one module, so that they inline."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from sys import intern
from time import monotonic

include "_terms.pxi"
include "_structure.pxi"
include "_equivalence.pxi"
include "_program.pxi"
include "_lookup.pxi"
include "_match.pxi"
include "_merge.pxi"
