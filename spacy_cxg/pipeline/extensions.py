"""The `._.` attributes. All are getters over `doc.spans`, so they survive whatever it does."""

from bisect import bisect_left
from operator import attrgetter

from spacy.tokens import Doc, Span, Token

from ..errors import PatternError
from ..extraction import is_word
from ..grammar import MAX_SLOTS, Construction

SPANS_KEY = "cxg"

_SCAN_WHOLE_GROUP_UP_TO = 64


def register_extensions() -> None:
    """Add the attributes, leaving alone any of the same name that another package set."""
    if not Doc.has_extension("constructions"):
        Doc.set_extension("constructions", getter=doc_constructions)
    if not Token.has_extension("constructions"):
        Token.set_extension("constructions", getter=token_constructions)
    if not Span.has_extension("construction"):
        Span.set_extension("construction", getter=span_construction)


def doc_constructions(doc: Doc) -> list[Span]:
    """Return the selected spans in text order. Unlike a group, a list keeps the doc alive."""
    return sorted(doc.spans.get(SPANS_KEY, ()), key=attrgetter("start", "end"))


def token_constructions(token: Token) -> list[Span]:
    """Return the selected spans over a token."""
    group = token.doc.spans.get(SPANS_KEY, ())
    first, last = 0, len(group)
    if last > _SCAN_WHOLE_GROUP_UP_TO:
        # Scanning the group for each token of a long doc would take quadratic time.
        first = bisect_left(group, _earliest_start(token), key=attrgetter("start"))
        last = bisect_left(group, token.i + 1, lo=first, key=attrgetter("start"))
    nearby = (group[i] for i in range(first, last))
    return [span for span in nearby if span.start <= token.i < span.end]


def _earliest_start(token: Token) -> int:
    """A span has at most MAX_SLOTS words, and any number of whitespace tokens."""
    start, words = token.i, 0
    while start > 0 and words < MAX_SLOTS:
        start -= 1
        words += is_word(token.doc[start])
    return start


def span_construction(span: Span) -> Construction | None:
    """Return the construction that the span's label spells, or None for any other span."""
    try:
        construction = Construction.parse(span.label_)
    except PatternError:
        return None
    return construction if len(construction) == sum(map(is_word, span)) else None
