"""Choosing the candidates that give the held-out text its shortest description."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy

from ._coder import BIT, Coder
from .code_length import Frequencies
from .encoding import Encoded, Encoder
from .matching import Matcher
from .shards import Shard
from .tokens import Ints
from .workspace import Arrays

# Selection holds every match in memory, at 16 bytes each.
MAX_MATCHES_PER_WORD = 12
SWEEPS = 2


@dataclass
class MatchHeldOut:
    """The job that returns a shard's held-out text, and a (start, candidate) row for each match."""

    encoder: Encoder
    matcher: Matcher

    def __call__(self, shard: Shard) -> tuple[Encoded, Ints]:
        text = self.encoder.part(shard, held_out=True)
        return text, numpy.ascontiguousarray(self.matcher(text.symbols)[:, ::2])


def select(
    parts: Iterable[tuple[Encoded, Ints]],
    candidates: Ints,
    encoder: Encoder,
    limit: int,
    show_size: Callable[[int], object],
) -> Arrays:
    """Return the chosen patterns, the bits that each saves, and the description length."""
    texts, blocks, offset = [], [], 0
    for part, matches in parts:
        texts.append(part)
        blocks.append(matches + numpy.array([offset, 0], numpy.int32))
        offset += len(part.words)
    text = Encoded.join(texts)
    del texts
    frequencies, is_gap = Frequencies(text), text.is_gap
    costs, levels = frequencies.costs(candidates), encoder.levels(candidates)
    coder = Coder(frequencies.savings(), is_gap.view(numpy.uint8), levels, costs, blocks)
    del blocks

    for _ in range(SWEEPS):
        coder.rank()
        more = True
        while more and coder.size < limit:
            # Prices go stale as the grammar grows, and most of all at first.
            more = coder.grow(min(8 * coder.size + 100, limit))
            coder.refit()
            show_size(coder.size)
        gains = coder.prune()
        coder.refit()
    order = numpy.argsort(-gains, kind="stable")
    chosen = order[coder.uses[order] > 0]
    plain = frequencies.plain_bits()
    lengths = [(~is_gap).sum(), plain, plain + coder.length / BIT, costs[chosen].sum() / BIT]
    return {
        "patterns": candidates[chosen],
        "gains": gains[chosen] // BIT,
        "length": numpy.array(lengths),
    }
