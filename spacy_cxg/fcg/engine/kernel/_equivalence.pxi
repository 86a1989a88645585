# Whether two structures differ only in the names of variables and of new units.
#
# Units and elements are paired greedily. That can miss a duplicate, which costs time, but it never
# mistakes two structures for one, and never takes exponential time.


@cython.final
cdef class Renaming:
    cdef dict forward
    cdef set taken
    cdef list trail

    def __init__(self):
        self.forward = {}
        self.taken = set()
        self.trail = []

    cdef bint same(self, first, second) except -1:
        if type(first) is not type(second):
            return False
        if type(first) is Var or (type(first) is Name and (<Name>first).number < 0):
            known = self.forward.get(first)
            if known is not None:
                return known is second
            if second in self.taken or (type(second) is Name and (<Name>second).number >= 0):
                return False
            self.forward[first] = second
            self.taken.add(second)
            self.trail.append(first)
            return True
        if type(first) is tuple or (type(first) is list and len(<list>first) == 1):
            if len(first) != len(second):
                return False
            for i in range(len(first)):
                if not self.same(first[i], second[i]):
                    return False
            return True
        if type(first) is list:
            return self.same_elements(<list>first, list(second))
        if type(first) is dict:
            if len(<dict>first) != len(<dict>second):
                return False
            for name, value in (<dict>first).items():
                if not self.same(value, (<dict>second).get(name)):
                    return False
            return True
        if type(first) is Unit:
            return self.same((<Unit>first).name, (<Unit>second).name) and self.same(
                (<Unit>first).features, (<Unit>second).features
            )
        return first is second or first == second

    cdef bint same_elements(self, list elements, list unpaired) except -1:
        cdef Py_ssize_t i, mark
        if len(elements) != len(unpaired):
            return False
        for element in elements:
            mark = len(self.trail)
            for i in range(len(unpaired)):
                if self.same(element, unpaired[i]):
                    del unpaired[i]
                    break
                while len(self.trail) > mark:
                    self.taken.discard(self.forward.pop(self.trail.pop()))
            else:
                return False
        return True


cdef dict by_shape(Structure structure):
    cdef dict groups = {}
    for unit in structure.units:
        groups.setdefault((<Unit>unit).shape, []).append(unit)
    return groups


def equivalent(Structure first, Structure second):
    """Tell whether renaming turns one structure into the other."""
    cdef Renaming renaming = Renaming()
    cdef dict ours = by_shape(first), theirs = by_shape(second)
    cdef list units, others, pairs = [(first.root, second.root)], ties = []
    if len(first.units) != len(second.units):
        return False
    for shape, units in ours.items():
        others = theirs.get(shape)
        if others is None or len(others) != len(units):
            return False
        if len(units) > 1:
            ties.append((units, others))
        elif renaming.same((<Unit>units[0]).name, (<Unit>others[0]).name):
            pairs.append((units[0], others[0]))
        else:
            return False
    # Units with a unique shape come first: the names that they fix help to pair the others.
    for one, other in pairs:
        if not renaming.same(one, other):
            return False
    for units, others in ties:
        if not renaming.same_elements(units, others):
            return False
    return True
