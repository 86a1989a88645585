"""Constructions, their slots, and the notation for both."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from ..errors import PatternError
from .spelling import NUMBER, normalize

Level = Literal["word", "tag", "class"]

TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}
MAX_SLOTS = 100

_CLASS = re.compile(r"<([0-9]{1,9})>")
_NEEDS_ESCAPE = re.compile(r"[#\\].*|<\w.*>|\.\.\.")
_TAG_HINTS = {"CONJ": "CCONJ or SCONJ", "PREP": "ADP", "N": "NOUN", "V": "VERB", "NN": "NOUN"}


class Slot(str):
    """One position of a construction. It equals its written form: `too`, `ADJ` or `<514>`."""

    __slots__ = ()

    @property
    def level(self) -> Level:
        """Whether a word, a part of speech or a word class fills the slot."""
        if self in TAG_IDS:
            return "tag"
        return "class" if _CLASS.fullmatch(self) else "word"

    @property
    def value(self) -> str | int:
        """The word without its escape, the tag, or the class's number."""
        return int(self[1:-1]) if self.level == "class" else self.removeprefix("\\")

    @classmethod
    def for_word(cls, word: str) -> "Slot":
        """Return the slot that this lower-case word fills, escaped if it has to be."""
        return cls("\\" + word if _NEEDS_ESCAPE.fullmatch(word) else word)


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Construction:
    """A sequence of slots, each filled by one token. Two with the same slots are equal.

    pattern: The slots with spaces between, such as `too ADJ to VERB`.
    """

    slots: tuple[Slot, ...]

    def __init__(self, pattern: str) -> None:
        written = pattern.split(maxsplit=MAX_SLOTS)
        if not written:
            raise PatternError("the pattern is empty. Write at least one slot.")
        if len(written) > MAX_SLOTS:
            raise PatternError(
                f"the pattern has more than the limit of {MAX_SLOTS} slots. "
                "Write one pattern a line."
            )
        object.__setattr__(self, "slots", tuple(map(_parse_slot, written)))

    @property
    def pattern(self) -> str:
        """The slots with spaces between: the label of the construction's spans."""
        return " ".join(self.slots)

    def __len__(self) -> int:
        return len(self.slots)

    def __str__(self) -> str:
        return self.pattern

    def __repr__(self) -> str:
        return f"Construction({self.pattern!r})"


class Usage(NamedTuple):
    """How a construction of a learned grammar was used in the corpus.

    frequency: The number of its matches.
    examples: Some of the commonest matches, in the grammar's spelling.
    """

    frequency: int
    examples: tuple[str, ...]


def standardize(patterns: Iterable[str]) -> tuple[tuple[str, ...], tuple[Slot, ...]]:
    """Check patterns. Return them as `Construction.pattern` writes them, and their distinct slots.

    A saved grammar's patterns are in that form already, and then only their distinct slots are
    parsed, which is much faster.
    """
    patterns = tuple(patterns)
    written = dict.fromkeys(" ".join(patterns).split(" ")) if patterns else {}
    if all(text and Construction(text).slots == (text,) for text in written) and all(
        pattern.count(" ") < MAX_SLOTS for pattern in patterns
    ):
        return patterns, tuple(map(Slot, written))
    patterns = tuple(Construction(pattern).pattern for pattern in patterns)
    return patterns, tuple(map(Slot, dict.fromkeys(" ".join(patterns).split(" "))))


@lru_cache(maxsize=1 << 16)
def _parse_slot(text: str) -> Slot:
    text = normalize(text)
    if text in TAG_IDS or text == NUMBER:
        return Slot(text)
    if found := _CLASS.fullmatch(text):
        return Slot(f"<{int(found[1])}>")
    if text.startswith("\\"):
        word = normalize(text[1:])
        if not word:
            raise PatternError("a backslash escapes the word after it. Write \\\\ for a backslash.")
    elif _NEEDS_ESCAPE.fullmatch(word := text):
        raise PatternError(f"{_reserved_for(text)}. Write \\{text.lower()} for that word itself.")
    if word != word.lower():
        raise _unknown_tag(word)
    if any("\ud800" <= character <= "\udfff" for character in word):
        raise PatternError(f"{word!r} is not valid Unicode. Decode the text with its own encoding.")
    return Slot.for_word(word)


def _reserved_for(text: str) -> str:
    if text == "...":
        return "'...' is reserved for gaps, which are not supported"
    if text.startswith("#"):
        return f"{text!r} could be a word or the start of a comment"
    return f"{text[:40]!r} is neither a word class such as <514> nor {NUMBER}"


def _unknown_tag(text: str) -> PatternError:
    text = text[:40]
    hint = text.upper() if text.upper() in TAG_IDS else _TAG_HINTS.get(text)
    guess = f" Did you mean {hint}?" if hint else ""
    return PatternError(
        f"unknown tag {text!r}.{guess} Write a word in lower case ({text.lower()}), "
        f"and a tag as one of {' '.join(TAGS)}."
    )
