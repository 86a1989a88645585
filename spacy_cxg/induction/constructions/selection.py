"""Choosing the candidates that give the held-out text its shortest description."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy

from ...jobs.workspace import Arrays
from ..text.shards import Shard
from ..text.tokens import Ints
from ._coder import BIT, Coder
from .code_length import Frequencies
from .encoding import CLASS, TAG, WORD, Encoded, Encoder
from .matching import Matcher

# The shortest code has no use for `PRON would have` beside `PRON <modal> have`, but readers and
# classifiers do. So a grammar is chosen for each set of levels, and they are joined.
LAYERS = {
    "words, tags and classes": (WORD, TAG, CLASS),
    "words and tags": (WORD, TAG),
    "words": (WORD,),
}
# The held-out text, as half of the corpus, pays this share of the grammar's own length.
GRAMMAR_SHARE = 0.5
# Selection holds every match in memory, so the weakest candidates past this are left out.
MAX_MATCHES_PER_WORD = 10
SWEEPS = 2


@dataclass
class MatchHeldOut:
    """The job that returns a shard's held-out text, and a (start, candidate) row for each match."""

    encoder: Encoder
    matcher: Matcher

    def __call__(self, shard: Shard) -> tuple[Encoded, Ints]:
        text = self.encoder.part(shard, held_out=True)
        return text, numpy.ascontiguousarray(self.matcher(text.symbols)[:, ::2])


class Select:
    """The job that chooses one layer's constructions.

    It returns what each candidate gains in bits, or 0, and the layer's description length.
    """

    def __init__(
        self, parts: Iterable[tuple[Encoded, Ints]], candidates: Ints, encoder: Encoder, limit: int
    ) -> None:
        texts, self.blocks, offset = [], [], 0
        for part, matches in parts:
            matches = numpy.require(matches, requirements="W")
            matches[:, 0] += offset
            offset += len(part.words)
            texts.append(part)
            self.blocks.append(matches)
        text = Encoded.join(texts)
        frequencies = Frequencies(text)
        self.is_gap = text.is_gap.view(numpy.uint8)
        self.savings = frequencies.savings()
        self.plain_bits = frequencies.plain_bits()
        self.costs = frequencies.costs(candidates)
        self.levels = encoder.levels(candidates)
        self.limit = limit

    def __call__(self, layer: str) -> tuple[numpy.ndarray, list[float]]:
        is_allowed = numpy.isin(self.levels, [-1, *LAYERS[layer]]).all(axis=1, keepdims=True)
        levels = numpy.where(is_allowed, self.levels, numpy.int8(-1))
        costs = (GRAMMAR_SHARE * self.costs).astype(numpy.int32)
        coder = Coder(self.savings, self.is_gap, levels, costs, self.blocks)
        for _ in range(SWEEPS):
            coder.rank()
            more = True
            while more and coder.size < self.limit:
                # Prices go stale as the grammar grows, and most of all at first.
                more = coder.grow(min(8 * coder.size + 100, self.limit))
                coder.refit()
            gains = coder.prune()
            coder.refit()
        is_chosen = coder.uses > 0
        text_bits = self.plain_bits + coder.length / BIT
        length = [coder.size, self.plain_bits, text_bits, self.costs[is_chosen].sum() / BIT]
        return numpy.where(is_chosen, -(-gains // BIT), 0), length


def join_layers(
    layers: Iterable[tuple[numpy.ndarray, list[float]]], candidates: Ints, limit: int
) -> Arrays:
    """Keep the constructions that gain the most in any layer, best first."""
    by_layer, lengths = zip(*layers, strict=True)
    gains = numpy.max(by_layer, axis=0)
    chosen = numpy.argsort(-gains, kind="stable")[: min(limit, int(numpy.count_nonzero(gains)))]
    return {"patterns": candidates[chosen], "gains": gains[chosen], "layers": numpy.array(lengths)}
