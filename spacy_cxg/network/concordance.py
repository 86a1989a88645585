"""How often each construction occurs in a corpus, and a sample of its uses in context."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc

from ..errors import AnnotationError, SettingError
from ..extraction import Extractor

MAX_LINES = 100
CONTEXT_CHARS = 48
# A longer match is cut short. One token alone may be of any length.
_MATCH_CHARS = 300


class Line(NamedTuple):
    """A match with the text on each side, and the name of the doc that it is from."""

    before: str
    match: str
    after: str
    source: str


class Concordance:
    """Counts each construction's matches in docs, and keeps a sample of them in context.

    Its memory depends on the grammar, not on the corpus. The counts are in `matches` and
    `selected`, by pattern. With neither `candidates_key` nor `extractor`, `matches` counts only
    the selected spans.

    docs: Docs that `cxg_constructions` has processed. `add` takes more.
    lines: How many lines to keep for each construction, as a uniform sample of its matches.
    seed: Draws that sample.
    spans_key: The group of the selected spans.
    candidates_key: The group of every match, if the component stores one.
    extractor: The component's `extractor`, to find every match if it does not.
    """

    def __init__(
        self,
        docs: Iterable[Doc] = (),
        *,
        lines: int = 5,
        seed: int = 0,
        spans_key: str = "cxg",
        candidates_key: str | None = None,
        extractor: Extractor | None = None,
    ) -> None:
        if not 0 <= lines <= MAX_LINES:
            raise SettingError(f"lines is {lines!r}. Use a number from 0 to {MAX_LINES}.")
        self.docs = self.tokens = 0
        self.direction = "ltr"
        self.matches: Counter[str] = Counter()
        self.selected: Counter[str] = Counter()
        self.spans_key, self.candidates_key = spans_key, candidates_key
        self.counts_all = bool(candidates_key or extractor)
        self._extractor = extractor
        self._size = lines
        self._random = random.Random(seed).random
        self._samples: defaultdict[str, list[Line]] = defaultdict(list)
        for doc in docs:
            self.add(doc)

    def add(self, doc: Doc, source: str | None = None) -> None:
        """Count a processed doc. `source` names it in its lines; by default it is its number."""
        counted = self.candidates_key or self.spans_key
        for key in (self.spans_key, counted):
            if not isinstance(doc, Doc) or key not in doc.spans:
                raise AnnotationError(
                    f"a concordance needs docs with doc.spans[{key!r}]. Process them with "
                    "cxg_constructions, and give the same keys here as in its config."
                )
        if not self.docs and doc.lang_:
            self.direction = doc.vocab.writing_system.get("direction", "ltr")
        self.docs += 1
        self.tokens += sum(not token.is_space for token in doc)
        self.selected.update(span.label_ for span in doc.spans[self.spans_key])
        text = doc.text
        spans = self._extractor.match_spans(doc) if self._extractor else doc.spans[counted]
        for span in spans:
            pattern = span.label_
            seen = self.matches[pattern] = self.matches[pattern] + 1
            # Reservoir sampling: the nth match takes a place with the chance size / n.
            place = seen - 1 if seen <= self._size else int(self._random() * seen)
            if place < self._size:
                line = _line(text, span.start_char, span.end_char, source or f"doc {self.docs}")
                self._samples[pattern][place : place + 1] = [line]

    def lines(self, pattern: str) -> list[Line]:
        """Return a construction's sample, sorted by the match and what follows it."""
        sample = self._samples.get(str(pattern), ())
        return sorted(sample, key=lambda line: (line.match.lower(), line.after.lower()))


def _line(text: str, start: int, end: int, source: str) -> Line:
    before = text[max(start - CONTEXT_CHARS, 0) : start]
    after = text[end : end + CONTEXT_CHARS]
    # The context is cut at a space, where it has one.
    if start > CONTEXT_CHARS:
        before = "…" + before[max(before.find(" "), 0) :]
    if end + CONTEXT_CHARS < len(text):
        after = (after.rpartition(" ")[0] or after) + " …"
    match = text[start:end] if end - start <= _MATCH_CHARS else text[start:end][:_MATCH_CHARS] + "…"
    return Line(_one_line(before), _one_line(match), _one_line(after), source)


def _one_line(text: str) -> str:
    """Collapse whitespace. The bars keep a space at either end from being stripped."""
    return " ".join(f"|{text}|".split())[1:-1]
