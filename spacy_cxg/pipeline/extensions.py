"""The `._.` attributes. All are getters over `doc.spans`, so they are saved and copied with it."""

from bisect import bisect_left
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..errors import PatternError

if TYPE_CHECKING:
    from ..grammar import Construction

SPANS_KEY = "cxg"

_SCAN_WHOLE_GROUP_UP_TO = 64


def register_extensions() -> None:
    """Add the attributes, leaving alone any of the same name that another package set."""
    attributes: list[tuple[Any, str, Any]] = [
        (Doc, "constructions", doc_constructions),
        (Span, "constructions", span_constructions),
        (Token, "constructions", token_constructions),
        (Span, "construction", span_construction),
    ]
    for owner, name, getter in attributes:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter)


def doc_constructions(doc: Doc) -> list[Span]:
    """Return the selected spans in text order. Unlike a group, a list keeps the doc alive."""
    return sorted(doc.spans.get(SPANS_KEY, ()), key=attrgetter("start", "end"))


def span_constructions(span: Span) -> list[Span]:
    """Return the selected spans that lie within a span, such as a sentence."""
    nearby = _near(span.doc, span.start, span.end)
    return [found for found in nearby if span.start <= found.start and found.end <= span.end]


def token_constructions(token: Token) -> list[Span]:
    """Return the selected spans over a token."""
    nearby = _near(token.doc, token.i, token.i + 1)
    return [found for found in nearby if found.start <= token.i < found.end]


def _near(doc: Doc, start: int, end: int) -> list[Span]:
    """Return, in text order, some selected spans: at least those that overlap the range."""
    if len(doc.spans.get(SPANS_KEY, ())) <= _SCAN_WHOLE_GROUP_UP_TO:
        return doc_constructions(doc)
    group = doc.spans[SPANS_KEY]
    entries, longest = _index(group, len(group))
    first, last = bisect_left(entries, (start - longest,)), bisect_left(entries, (end,))
    return [group[position] for _, _, position in entries[first:last]]


@lru_cache(maxsize=2)
def _index(group: SpanGroup, length: int) -> tuple[list[tuple[int, int, int]], int]:
    """Return each span's (start, end, position) in order, and the longest span's length.

    Without this index, looking up every token of a long doc would take quadratic time. `length`
    is part of the cache's key, so that a group that grew or shrank is indexed again.
    """
    entries = sorted((group[k].start, group[k].end, k) for k in range(length))
    return entries, max(end - start for start, end, _ in entries)


def span_construction(span: Span) -> "Construction | None":
    """Return the construction that the span's label spells, or None if it does not fit the span."""
    # Every pipeline imports this module, and most never need these.
    from ..extraction import is_word
    from ..grammar import Construction
    from ..grammar.spelling import can_be_read_as

    try:
        construction = Construction(span.label_)
    except PatternError:
        return None
    tokens = [token.text for token in span if is_word(token)]
    fits = len(tokens) == len(construction) and all(
        slot.level != "word" or can_be_read_as(token, str(slot.value))
        for slot, token in zip(construction.slots, tokens, strict=True)
    )
    return construction if fits else None
