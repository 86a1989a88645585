"""A grammar as numbers: what the compiled matcher knows about slots and about words."""

import re
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Token

from ...grammar import TAGS, Grammar, Slot
from ...grammar.spelling import NUMBER
from ..selection.strategies import Objective

NO_SYMBOL = -1

_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028]")
_PARAGRAPH_SEPARATOR = "\u2029"


def is_word(token: Token) -> bool:
    """Whether a token can fill a slot. `token.is_space` is never set in a bare Vocab."""
    return not token.text.isspace()


class WordType(NamedTuple):
    """All that extraction needs to know about a token's text."""

    is_space: bool = False
    line_breaks: int = 0
    is_negation: bool = False
    word: int = NO_SYMBOL
    mask: int = NO_SYMBOL
    word_class: int = NO_SYMBOL
    tagger_word: tuple[int, ...] | None = None


class SymbolTable:
    """Numbers a grammar's slots. The tags come first, so a tag's symbol is its id."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        slots = dict.fromkeys([*map(Slot, TAGS), *grammar.slots])
        self.ids: dict[str, int] = {slot: symbol for symbol, slot in enumerate(slots)}
        self._levels = [slot.level for slot in slots]
        self._class_symbols: dict[object, int] = {
            slot.value: self.ids[slot] for slot in slots if slot.level == "class"
        }
        self.lengths = numpy.array([p.count(" ") + 1 for p in grammar.patterns], numpy.int32)
        written = " ".join(grammar.patterns).split()
        self.symbols = numpy.fromiter(map(self.ids.__getitem__, written), numpy.int32, len(written))

    def concreteness(self, objective: Objective) -> NDArray[numpy.float64]:
        """Return each construction's mean slot score."""
        by_level = {
            "tag": objective.tag_score,
            "class": objective.class_score,
            "word": objective.word_score,
        }
        scores = numpy.array([by_level[level] for level in self._levels], numpy.float64)
        owners = numpy.repeat(numpy.arange(len(self.lengths)), self.lengths)
        means = numpy.bincount(owners, scores[self.symbols], len(self.lengths)) / self.lengths
        # Sums in another order differ in their last bits, and must still tie.
        return numpy.round(means, 12)

    def describe(self, token: str, before_negation: bool) -> WordType:
        """Look a token up in the grammar. The reader calls this once for each distinct text."""
        if token.isspace():
            breaks = len(_LINE_BREAK.findall(token)) + 2 * (_PARAGRAPH_SEPARATOR in token)
            return WordType(is_space=True, line_breaks=min(breaks, 2))
        grammar = self.grammar
        word = grammar.spelling.word(token, grammar.lang, before_negation)
        mask = grammar.spelling.mask(word) or ""
        word_class = grammar.classes.class_of(word) if self._class_symbols else None
        return WordType(
            is_negation=grammar.spelling.is_negation(token),
            word=self.ids.get(Slot.for_word(word), NO_SYMBOL),
            mask=self.ids.get(mask if mask == NUMBER else Slot.for_word(mask), NO_SYMBOL),
            word_class=self._class_symbols.get(word_class, NO_SYMBOL),
            tagger_word=grammar.tagger.encode(word) if grammar.tagger else None,
        )
