"""Keeping each aspect's probabilities on its doc.

They are stored twice. `Doc.from_docs` drops a group's attrs, but moves the `._.` values of spans.
A `DocBin` does the opposite, unless it is told to store user data.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

ASPECTS_KEY = "aspects"


def register_scores(spans_key: str = ASPECTS_KEY) -> None:
    """Add `span._.aspect_scores`, or `span._.KEY_scores` for another group."""
    if not Span.has_extension(_attribute(spans_key)):
        Span.set_extension(_attribute(spans_key), getter=partial(get_scores, spans_key=spans_key))


def set_scores(doc: Doc, spans_key: str, labels: Sequence[str], scores: Any) -> None:
    """Store an array that has a row for each span of the group, and a column for each label."""
    group = doc.spans[spans_key]
    group.attrs.update(scores=scores.copy(), labels=list(labels))
    # The places tell which row is a span's, even after the group has been edited.
    group.attrs["places"] = [[span.start_char, span.end_char] for span in group]
    entries: dict[Any, Any] = doc.user_data
    for key in [key for key in entries if _is_entry(key, spans_key)]:
        del entries[key]
    for place, row in zip(group.attrs["places"], scores.tolist(), strict=True):
        entries[("._.", _attribute(spans_key), *place)] = dict(zip(labels, row, strict=True))


def get_scores(span: Span, spans_key: str = ASPECTS_KEY) -> dict[str, float] | None:
    """Return each polarity's probability, or None for a span that was not classified."""
    doc, place = span.doc, (span.start_char, span.end_char)
    entries: dict[Any, Any] = doc.user_data
    if stored := entries.get(("._.", _attribute(spans_key), *place)):
        return dict(stored)
    if spans_key not in doc.spans:
        return None
    group = doc.spans[spans_key]
    labels, rows = group.attrs.get("labels", ()), group.attrs.get("scores", ())
    places = group.attrs.get("places")
    if places is None:  # The first release stored none.
        places = [(s.start_char, s.end_char) for s in group] if len(rows) == len(group) else []
    for own, row in zip(places, rows, strict=False):
        if tuple(own) == place:
            return dict(zip(labels, map(float, row), strict=False))
    return None


def _attribute(spans_key: str) -> str:
    return "aspect_scores" if spans_key == ASPECTS_KEY else f"{spans_key}_scores"


def _is_entry(key: object, spans_key: str) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", _attribute(spans_key))
