"""Placing a parse's constructions over a doc's tokens."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from spacy.tokens import Doc, Span

from ...fcg import Application, Result


def in_tokens(result: Result, doc: Doc) -> Result:
    """Return the result with the doc's tokens in place of the grammar's words."""
    words, starts = [token.text for token in doc], [token.idx for token in doc]
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    offsets = list(zip(starts, ends, strict=True))
    if offsets == result.offsets:
        return replace(result, words=words)
    # A question mark that the grammar supplied has no characters, and so no token.
    tokens = [
        range(bisect_right(ends, start), bisect_left(starts, end)) if start < end else ()
        for start, end in result.offsets
    ]

    def converted(places: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(token for place in places for token in tokens[place]))

    applications = [
        Application(name, converted(covers), converted(takes))
        for name, covers, takes in result.applications
    ]
    return replace(result, words=words, offsets=offsets, applications=applications)


def as_spans(result: Result, doc: Doc) -> list[Span]:
    """Return a span for each construction of a solution, from its first token to its last."""
    return [
        Span(doc, covers[0], covers[-1] + 1, label=name)
        for name, covers, _ in (result.applications if result.ok else ())
        if covers
    ]
