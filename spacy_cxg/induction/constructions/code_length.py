"""The parts of a description length that depend on a text's frequencies alone."""

import math
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ...grammar import TAGS
from ..text.tokens import Ints
from ._coder import BIT
from .encoding import CLASS, MASK, TAG, WORD, Encoded

# Before each slot, two bits name one of the three levels or end the pattern.
BITS_PER_LEVEL = 2


class DescriptionLength(NamedTuple):
    """A two-part code for some text, in bits.

    words: The number of words in the text, without punctuation.
    plain: The text alone, with each token coded by its frequency.
    text: The text, given the grammar.
    grammar: The constructions, and how likely each is.
    """

    words: int
    plain: float
    text: float
    grammar: float

    @property
    def total(self) -> float:
        """The bits of both parts. A better grammar has a smaller total."""
        return self.text + self.grammar


class Frequencies:
    """How often a text has each word and each slot."""

    def __init__(self, text: Encoded) -> None:
        self.text = text
        self.size = max(len(text.words), 1)
        counts = numpy.bincount(text.words + 1, minlength=1)
        # Words seen once are pooled as word 0, since one sighting cannot estimate P(tag | word).
        is_rare = counts == 1
        is_rare[0] = True
        self._words = numpy.where(is_rare, 0, numpy.arange(len(counts)))[text.words + 1]
        self._word_counts = numpy.bincount(self._words, minlength=len(counts))
        self._slot_counts = numpy.bincount(text.symbols.ravel() + 1, minlength=1)

    def plain_bits(self) -> float:
        """Return the length of the text with each token coded by its frequency."""
        rare, common = self._word_counts[0], self._word_counts[1:]
        common = common[common > 0]
        return float(rare * math.log2(self.size) + (common * numpy.log2(self.size / common)).sum())

    def savings(self) -> NDArray[numpy.int16]:
        """Return log2 P(slot | word) - log2 P(slot) for each token and level.

        That is what knowing the slot saves on the word, since it is log2 P(word | slot) / P(word).
        """
        symbols, words = self.text.symbols, self._words
        surprise = _fixed(numpy.log2(self.size / self._slot_counts.clip(1)))
        savings = surprise[symbols + 1]
        for level in (TAG, WORD, MASK, CLASS):
            # A word has one slot at most on the other levels, but may lack it in some contexts.
            width = len(TAGS) + 1 if level == TAG else 2
            keys = words * width + (symbols[:, level] + 1).clip(max=width - 1)
            counts = numpy.bincount(keys, minlength=len(self._word_counts) * width)
            shares = counts.reshape(-1, width).clip(1) / self._word_counts.clip(1)[:, None]
            if level != TAG:
                shares[0] = 1
            savings[:, level] += _fixed(numpy.log2(shares)).ravel()[keys]
        return savings

    def costs(self, patterns: Ints) -> Ints:
        """Return the length of each pattern's own code, including the bits for its probability."""
        counts = numpy.zeros(max(patterns.max(initial=0) + 2, len(self._slot_counts)))
        counts[: len(self._slot_counts)] = self._slot_counts
        bits = BITS_PER_LEVEL + numpy.log2(self.size / counts.clip(0.5))
        bits[0] = 0
        fixed = BITS_PER_LEVEL + math.log2(self.size) / 2
        return numpy.rint(BIT * (bits[patterns + 1].sum(axis=1) + fixed)).astype(numpy.int32)


def _fixed(bits: numpy.ndarray) -> NDArray[numpy.int16]:
    return numpy.rint(BIT * bits).astype(numpy.int16)
