"""Each construction's k nearest, by equation 12 of Xu et al. (2023)."""

from collections import defaultdict
from itertools import chain, count
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..jobs.progress import progress_bar
from ._nearest import EditRanker
from .profiles import Profiles
from .similarity import ClassSpace, EmbeddingSpace

# The cosines of this many constructions are held at a time, so that memory stays linear.
_BLOCK = 128


class Ranking(NamedTuple):
    """One row for each construction, nearest first. Ties go to the first in the grammar."""

    nearest: NDArray[numpy.int32]
    semantic: NDArray[numpy.float32]
    edits: NDArray[numpy.int32]


def make_ranker(profiles: Profiles) -> EditRanker:
    """Turn the profiles into the compiled ranker's numbers."""
    symbols = defaultdict(count(1).__next__, {"": 0})
    table = [[symbols[text] for text in profile] for profile in profiles.distinct]
    return EditRanker(
        numpy.array(table, numpy.int32).reshape(-1, 5),
        numpy.fromiter(chain.from_iterable(profiles.constructions), numpy.int32),
        numpy.cumsum([0, *map(len, profiles.constructions)], dtype=numpy.int32),
    )


def rank(profiles: Profiles, space: ClassSpace | EmbeddingSpace, k: int, gamma: float) -> Ranking:
    """Find the exact k nearest of every construction, or all others if there are fewer."""
    size = len(profiles)
    shape = (size, min(k, max(size - 1, 0)))
    found = Ranking(
        numpy.zeros(shape, numpy.int32),
        numpy.zeros(shape, numpy.float32),
        numpy.zeros(shape, numpy.int32),
    )
    ranker = make_ranker(profiles)
    for start in progress_bar(range(0, size, _BLOCK), "Linking", " blocks"):
        ranker.rank(start, space.cosines(start, start + _BLOCK), gamma, *found)
    return found
