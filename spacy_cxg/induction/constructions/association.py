"""ΔP between neighbouring slots, and where it suggests that constructions start and end."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ...jobs.workspace import Arrays
from ...statistics.association import delta_p
from ...statistics.tally import Tally
from ..text.shards import Shard
from .encoding import LEVELS, Encoded, Encoder
from .matching import Matcher

MIN_PAIR_COUNT = 5
# A link is the ΔP between two adjacent slots. One below this is ignored.
WEAK = 0.1
# No construction ends just before a link this strong, such as that of an article to its noun.
STRONG = 0.4
MAX_PAIRS = 10_000_000

Flags = NDArray[numpy.uint8]


class PairCounts(NamedTuple):
    """A shard's tokens, the counts of its symbols, and its adjacent pairs with their counts."""

    n_tokens: int
    totals: numpy.ndarray
    pairs: numpy.ndarray
    counts: numpy.ndarray


def count_pairs(encoder: Encoder, shard: Shard) -> PairCounts:
    """Count adjacent slots, for all nine pairs of levels, outside the held-out text."""
    symbols, _ = encoder.part(shard, held_out=False)
    size = encoder.n_symbols
    keys = []
    for left, right in product(LEVELS, repeat=2):
        first, second = symbols[:-1, left], symbols[1:, right]
        keys.append((first.astype(numpy.int64) * size + second)[(first | second) >= 0])
    totals = numpy.bincount(symbols[symbols >= 0], minlength=size)
    pairs, counts = numpy.unique(numpy.concatenate(keys), return_counts=True)
    return PairCounts(len(symbols), totals, pairs, counts)


def strong_links(shards: Iterable[PairCounts], n_symbols: int) -> Arrays:
    """Return the pairs whose ΔP reaches WEAK either way, that ΔP, and each slot's frequency."""
    n_tokens, totals, tally = 0, numpy.zeros(n_symbols, numpy.int64), Tally(MAX_PAIRS)
    for shard in shards:
        n_tokens += shard.n_tokens
        totals += shard.totals
        tally.add(shard.pairs, shard.counts)
    keys, counts, _ = tally.result()
    is_common = counts >= MIN_PAIR_COUNT
    together, pairs = counts[is_common], numpy.stack(divmod(keys[is_common], n_symbols), axis=1)
    first, second = totals[pairs].T
    strengths = numpy.maximum(
        delta_p(together, first, second, n_tokens), delta_p(together, second, first, n_tokens)
    )
    is_strong = strengths >= WEAK
    return {
        "pairs": pairs[is_strong].astype(numpy.int32),
        "strengths": strengths[is_strong],
        "shares": totals / max(n_tokens, 1),
    }


class Edges:
    """Finds where a construction may start and end.

    Its first and last words must be linked at least as strongly to their neighbour inside it as to
    the one outside. That tells `the end of` and `of the NOUN` from `NOUN of the`.
    """

    def __init__(self, links: Arrays) -> None:
        self._matcher = Matcher(links["pairs"])
        self._strengths = links["strengths"]

    def __call__(self, text: Encoded) -> tuple[Flags, Flags]:
        """Return whether a construction may start, and whether it may end, with each token."""
        found = self._matcher(text.symbols)
        links = numpy.zeros(len(text.words) + 1)
        numpy.maximum.at(links, found[:, 0] + 1, self._strengths[found[:, 2]])
        before, after = links[:-1], links[1:]
        closes = (after <= before) & (after < STRONG)
        return (before <= after).view(numpy.uint8), closes.view(numpy.uint8)
