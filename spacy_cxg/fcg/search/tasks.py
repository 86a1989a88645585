"""What a search starts from: an utterance or a meaning, as the root's predicates."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from sys import intern
from typing import Any

from ...errors import InputError
from ..engine.inventory import COMPREHENSION, INPUT_FEATURES, PRODUCTION
from ..engine.kernel._kernel import Name, Structure
from ..meanings.notation import as_meaning
from ..meanings.terms import Meaning, Term, read_term, string
from ..settings import GrammarSettings

MAX_CHARS = 20_000
MAX_WORDS = 2_000
MAX_ORDERED_WORDS = 300
MAX_PREDICATES = 5_000

_STRING, _MEETS, _PRECEDES, _SEQUENCE = map(intern, ["string", "meets", "precedes", "sequence"])
_UNSPACED = re.compile(r"\S+")
_SENTENCE_MARKS = ".!?"


@dataclass
class Task:
    """One input. Its items are its words or its predicates; a cover has a bit for each.

    In a sequence grammar, a cover's bits stand for characters instead.
    """

    direction: str
    utterance: str = ""
    meaning: Meaning = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    items: list[Term] = field(default_factory=list)
    order: list[Term] = field(default_factory=list)
    in_characters: bool = False
    refusal: str | None = None

    def structure(self) -> Structure:
        return Structure({INPUT_FEATURES[self.direction]: self.items + self.order})

    def covers(self) -> dict[int, int]:
        return {id(item): 1 << place for place, item in enumerate(self.items)}

    def places(self, cover: int) -> tuple[int, ...]:
        """Return the indexes of the words, or of the predicates, that a cover touches."""
        if self.in_characters:
            masks = ((1 << end) - (1 << start) for start, end in self.spans)
            return tuple(place for place, mask in enumerate(masks) if cover & mask)
        return tuple(place for place, bit in enumerate(bin(cover)[:1:-1]) if bit == "1")


def word_spans(text: str, settings: GrammarSettings) -> list[tuple[int, int]]:
    """Split at spaces and, if the grammar asks for it, before and after a word's punctuation."""
    spans = []
    for found in _UNSPACED.finditer(text):
        start, end = found.span()
        if settings.split_punctuation and not found[0].isalnum():
            for at in range(start, end):
                is_inner = start < at < end - 1 and (
                    text[at] in "-'’" or (text[at - 1] + text[at + 1]).isdigit()
                )
                if unicodedata.category(text[at])[0] == "P" and not is_inner:
                    spans += [(start, at), (at, at + 1)] if start < at else [(at, at + 1)]
                    start = at + 1
        if start < end:
            spans.append((start, end))
    return spans


def comprehension_task(utterance: str, settings: GrammarSettings) -> Task:
    if not isinstance(utterance, str):
        raise InputError(f"an utterance must be a str, not {type(utterance).__name__}.")
    task = Task(COMPREHENSION, utterance, in_characters=settings.form == "sequence")
    if len(utterance) > MAX_CHARS:
        task.refusal = f"the utterance has more than {MAX_CHARS:,} characters"
        return task
    spans = word_spans(utterance, settings)
    most = MAX_ORDERED_WORDS if settings.form == "ordered_tokens" else MAX_WORDS
    if len(spans) > most:
        task.refusal = f"the utterance has more than {most:,} words"
        return task
    text = _lowered(utterance) if settings.lowercase else utterance
    words = [text[start:end] for start, end in spans]
    if settings.final_mark and words:
        start = end = spans[-1][1]
        while words and words[-1] in (*_SENTENCE_MARKS, settings.final_mark):
            words.pop()
            start = spans.pop()[0]
        if words and not text[:start].endswith(settings.final_mark):
            text = text[:start] + settings.final_mark
            words.append(settings.final_mark)
            spans.append((start, end))
    task.words, task.spans = words, spans
    if task.in_characters:
        task.items = [(_SEQUENCE, string(text), 0, len(text))] if words else []
        return task
    # A name that started with a question mark would read as a variable.
    names = [Name(f"{word.lstrip('?') or 'mark'}-{k}", k) for k, word in enumerate(words)]
    task.items = [(_STRING, name, string(word)) for name, word in zip(names, words, strict=True)]
    task.order = [(_MEETS, *pair) for pair in pairwise(names)]
    if settings.form == "ordered_tokens":
        task.order += [(_PRECEDES, *pair) for pair in combinations(names, 2)]
    return task


def _lowered(text: str) -> str:
    """Lower-case a text without changing its length, as `str.lower` does for İ."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(c.lower()[0] for c in text)


def production_task(meaning: Any) -> Task:
    task = Task(PRODUCTION, meaning=as_meaning(meaning))
    if len(task.meaning) > MAX_PREDICATES:
        task.refusal = f"the meaning has more than {MAX_PREDICATES:,} predicates"
        return task
    constants: dict[str, Name] = {}

    # Variables become constants, so that different referents do not unify.
    def constant(label: str) -> Name:
        if label not in constants:
            constants[label] = Name(label, len(constants))
        return constants[label]

    task.items = [read_term(predicate, constant) for predicate in task.meaning]
    return task
