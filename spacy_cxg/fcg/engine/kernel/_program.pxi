# A construction compiled for one direction: the steps of its match, then those of its merge.
# Steps pass feature dicts to each other in numbered registers. Register 0 is the root's.

cpdef enum Kind:
    SEEK       # pair a unit of the construction with one of the structure
    ENTER      # go into a nested feature
    VALUE      # unify a feature's value
    MEMBER     # pick an element of a set
    TEXT       # find a pattern in the text that is left
    PRECEDES   # compare two offsets
    ABSENT     # no element of a set unifies
    UNLIKE     # a feature's value does not unify
    OPEN       # find or make the unit to merge into
    MOVE       # add what the match took from the root
    NEST       # find or make a nested feature
    PUT        # merge a value
    ADD        # merge elements into a set


@cython.final
cdef class Step:
    cdef readonly Kind kind
    cdef readonly int unit
    cdef readonly int source
    cdef readonly int target
    cdef readonly str feature
    cdef readonly object term
    cdef readonly object detail
    cdef readonly bint hashed
    cdef public tuple rivals

    def __init__(
        self, Kind kind, int unit=-1, int source=0, int target=0, str feature=None, term=None,
        detail=None, bint hashed=False,
    ):
        self.kind = kind
        self.unit = unit
        self.source = source
        self.target = target
        self.feature = feature
        self.term = term
        self.detail = detail
        self.hashed = hashed
        self.rivals = EMPTY


@cython.final
cdef class Program:
    cdef readonly str name
    cdef readonly tuple match
    cdef readonly tuple merge
    cdef readonly int size
    cdef int slots
    cdef int units
    cdef readonly int index

    def __init__(self, str name, tuple match, tuple merge, int slots, int units, int registers):
        self.name = name
        self.match = match
        self.merge = merge
        self.slots = slots
        self.units = units
        self.size = max(slots, units, registers, len(match))

    def numbered(self, int index):
        """Return a copy that knows its place in an inventory."""
        cdef Program copy = Program(self.name, self.match, self.merge, self.slots, self.units, self.size)
        copy.index = index
        return copy


@cython.final
@cython.no_gc
cdef class Match:
    """One way in which a construction fits a structure, before anything is merged.

    `consumed` has a bit for each item of the input that it takes from the root. `cover` has those
    and the items under the units that it matches.
    """

    cdef readonly Program program
    cdef readonly object consumed
    cdef readonly object cover
    cdef list slots
    cdef list bindings
    cdef list matched
    cdef list taken

    @property
    def units(self):
        """The units that were matched, in the construction's order."""
        return [unit for unit in self.matched if unit is not None]


def cover_of(Match match):
    return match.cover
