"""Choosing the candidates that give the held-out text its shortest description."""

from collections.abc import Iterable

import numpy

from ...jobs.workspace import Arrays
from ..text.shards import Shard
from ..text.tokens import Ints
from ._coder import BIT, Coder
from .code_length import Frequencies
from .encoding import CLASS, TAG, WORD, Encoded, Encoder
from .matching import Matcher

# The shortest code has no use for `PRON would have` beside `PRON <modal> have`, but readers and
# classifiers do. So constructions are chosen once for each of these layers, and then joined.
LAYERS = {
    "words, tags and classes": (WORD, TAG, CLASS),
    "words and tags": (WORD, TAG),
    "words": (WORD,),
}
# The held-out text is half of the corpus, so only this share of the grammar's length counts.
GRAMMAR_SHARE = 0.5
# Selection holds every match in memory, so the weakest candidates past this are left out.
MAX_MATCHES_PER_WORD = 10
SWEEPS = 2


def match_held_out(encoder: Encoder, matcher: Matcher, shard: Shard) -> tuple[Encoded, Ints]:
    """Return a shard's held-out text, and a (start, candidate) row for each match."""
    text = encoder.part(shard, held_out=True)
    return text, numpy.ascontiguousarray(matcher(text.symbols)[:, ::2])


class Select:
    """Chooses one layer's constructions when it is called with the layer's name.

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
                # Code lengths change fastest while the grammar is small, so refit more often then.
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
