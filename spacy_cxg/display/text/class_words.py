"""The typical words of the classes in a doc's labels."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc

from ...grammar import Grammar, c2xg, core, load_grammar
from ...grammar.grammar import grammars_in_memory
from .stacking import Band

_TYPICAL, _COMMONEST = 3, 10
# So many of a class's commonest words may be ones that never fill its slot.
_PASSED_OVER = 50


class Words(NamedTuple):
    """A few words to show in a class's slot, and more to list."""

    typical: list[str]
    commonest: list[str]


def typical_words(grammar: Grammar, number: int, n: int) -> list[str]:
    """Return a class's commonest words, but for those whose usual tag keeps them from its slot."""
    words, tags = grammar.classes.words(number, n + _PASSED_OVER), grammar.classes.tags
    lexicon = grammar.tagger.lexicon if grammar.tagger else {}
    fillers = [word for word in words if word not in lexicon or lexicon[word] in tags]
    return (fillers or words)[:n]


class ClassWords:
    """Looks classes up in a grammar.

    A doc does not record its grammar, and a class's number means nothing without it. With none
    given, a grammar is used if it has the doc's patterns and puts its tokens into the same classes.
    """

    def __init__(self, grammar: Grammar | None) -> None:
        self._grammar = grammar
        self._loaded: dict[str, Grammar] = {}
        self.has_gaps = False

    def of(self, doc: Doc, bands: Iterable[Band]) -> dict[str, Words]:
        """Return the words for each class slot, or for none if the grammar is not known."""
        bands = [band for band in bands if band.slots]
        used = {
            (slot, doc[index].text)
            for band in bands
            for slot, index in zip(band.slots or (), band.tokens, strict=True)
            if slot.level == "class"
        }
        if not used:
            return {}
        labels = {band.span.label_ for band in bands}
        for grammars in self._grammars(doc.lang_):
            answers = [
                {slot: _words(grammar, int(slot.value)) for slot, _ in used}
                for grammar in grammars
                if all(label in grammar for label in labels)
                and (grammar is self._grammar or all(_fills(grammar, *pair) for pair in used))
            ]
            if answers and all(answer == answers[0] for answer in answers):
                return {str(slot): words for slot, words in answers[0].items()}
            if answers:
                break
        self.has_gaps = True
        return {}

    def _grammars(self, lang: str) -> Iterator[list[Grammar]]:
        if self._grammar is not None:
            yield [self._grammar]
            return
        yield self._in_memory
        for name in _names_at_hand(lang):
            if name not in self._loaded:
                self._loaded[name] = load_grammar(name)
            yield [self._loaded[name]]

    @cached_property
    def _in_memory(self) -> list[Grammar]:
        return grammars_in_memory()


def _names_at_hand(lang: str) -> Iterator[str]:
    """The language's named grammars that need no download."""
    yield from (name for name in core.NAMES if name.startswith(f"core/{lang}-"))
    if (name := f"c2xg/{lang}") in c2xg.NAMES and c2xg.location(name).is_file():
        yield name


def _words(grammar: Grammar, number: int) -> Words:
    commonest = grammar.classes.words(number, _COMMONEST)
    return Words(typical_words(grammar, number, _TYPICAL), commonest)


def _fills(grammar: Grammar, slot: str, token: str) -> bool:
    spellings = (grammar.spelling.word(token, grammar.lang, before) for before in (False, True))
    return any(f"<{grammar.classes.class_of(word)}>" == slot for word in spellings)
