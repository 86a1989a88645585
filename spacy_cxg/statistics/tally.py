"""Adding up the shards' counts in bounded memory."""

import numpy


class Tally:
    """Sums values by key. Past `limit` keys, those with the smallest sums are forgotten.

    A key may carry a row of data. The result depends only on the order of the additions.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._parts: list[tuple[numpy.ndarray, numpy.ndarray, numpy.ndarray]] = []
        self._size = 0

    def add(
        self, keys: numpy.ndarray, values: numpy.ndarray, rows: numpy.ndarray | None = None
    ) -> None:
        """Add a value for each key. A key keeps the first row that came with it."""
        rows = numpy.empty((len(keys), 0), numpy.int32) if rows is None else rows
        self._parts.append((keys, values, rows))
        self._size += len(keys)
        if self._size > 2 * self.limit:
            self._parts = [self.result()]
            self._size = len(self._parts[0][0])

    def result(self) -> tuple[numpy.ndarray, numpy.ndarray, numpy.ndarray]:
        """Return the keys in order, their sums and their rows."""
        keys, values, rows = (
            numpy.concatenate(arrays) for arrays in zip(*self._parts, strict=True)
        )
        if not len(keys):
            return keys, values, rows
        order = numpy.argsort(keys, kind="stable")  # This sort merges sorted parts quickly.
        keys = keys[order]
        firsts = numpy.flatnonzero(numpy.concatenate([[True], keys[1:] != keys[:-1]]))
        sums = numpy.add.reduceat(values[order], firsts)
        if len(sums) > self.limit:
            kept = numpy.sort(numpy.argsort(-sums, kind="stable")[: self.limit])
            firsts, sums = firsts[kept], sums[kept]
        return keys[firsts], sums, rows[order[firsts]]
