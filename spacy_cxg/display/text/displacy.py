"""Constructions in displaCy's own span view."""

from typing import Any

from markupsafe import escape
from spacy import displacy
from spacy.tokens import Doc

from ...pipeline.extensions import SPANS_KEY


def to_displacy(doc: Doc, spans_key: str = SPANS_KEY) -> dict[str, Any]:
    """Return a doc for `displacy.render(..., style="span", manual=True)`.

    displaCy writes a label into its page as HTML, where `<num>` would vanish. So the labels
    are escaped here.
    """
    parsed = displacy.parse_spans(doc, {"spans_key": spans_key})
    for span in parsed["spans"]:
        span["label"] = str(escape(span["label"]))
    return parsed
