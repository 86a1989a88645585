# Indexes of a long input's structure. With scans alone, a sentence would take cubic time.

cdef enum:
    _SCAN_UP_TO = 24


@cython.final
cdef class Lookup:
    """Where each constant stands in one structure. A feature is indexed when first asked for."""

    cdef Structure structure
    cdef dict in_root
    cdef dict in_units

    def __init__(self, Structure structure):
        self.structure = structure
        self.in_root = {}
        self.in_units = {}

    cdef list elements_with(self, str feature, constant):
        """Return the places of the root's predicates that hold it, if none has a variable."""
        cdef dict index = self.in_root.get(feature)
        cdef list places
        cdef Py_ssize_t i = -1
        if index is None:
            self.in_root[feature] = index = {}
            for element in self.structure.root.features[feature]:
                i += 1
                for part in <tuple>element if type(element) is tuple else EMPTY:
                    if type(part) is Name or type(part) is str:
                        places = index.get(part)
                        if places is None:
                            index[part] = [i]
                        elif places[len(places) - 1] != i:
                            places.append(i)
        return index.get(constant) or []

    cdef list units_with(self, str feature, constant):
        """Return the places of the units whose feature is the constant, or a variable."""
        cdef dict index = self.in_units.get(feature)
        cdef Py_ssize_t i = -1
        if index is None:
            self.in_units[feature] = index = {}
            for unit in self.structure.units:
                i += 1
                value = (<Unit>unit).features.get(feature)
                if type(value) is Name or type(value) is str or type(value) is Var:
                    index.setdefault(None if type(value) is Var else value, []).append(i)
        places = index.get(constant) or []
        return sorted(places + index[None]) if None in index else places
