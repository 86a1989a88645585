"""Matching numbered patterns, with the matcher that extraction uses."""

from typing import Any

import numpy

from ...extraction.matching._trie import SlotTrie
from ..text.tokens import Ints

# The matcher follows all starts at once, and is fastest while they fit the processor's cache.
_CHUNK = 2048


class Matcher:
    """Finds patterns, given as rows of symbols padded with -1. Forked workers share its trie."""

    def __init__(self, patterns: Ints) -> None:
        self.patterns = patterns
        is_slot = patterns >= 0
        self._trie = SlotTrie(patterns[is_slot], is_slot.sum(axis=1, dtype=numpy.int32))

    def __len__(self) -> int:
        return len(self.patterns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matcher, (self.patterns,)

    def __call__(self, symbols: Ints) -> Ints:
        """Return a (start, end, pattern) row for each match, sorted by start."""
        chunks = [numpy.empty((0, 3), numpy.int32)]
        for start in range(0, len(symbols), _CHUNK):
            found = self._trie.match(symbols[start : start + _CHUNK + self.patterns.shape[1]])
            found = found[: numpy.searchsorted(found[:, 0], _CHUNK)]
            found[:, :2] += start
            chunks.append(found)
        return numpy.concatenate(chunks)
