"""How a model that reads constructions learns which grammar they come from."""

from collections.abc import Iterator
from typing import Any, Protocol

from thinc.api import Model

from ...grammar import Grammar

LINK_ATTR = "cxg_grammar_link"


class GrammarSource(Protocol):
    name: str

    @property
    def grammar(self) -> Grammar: ...


class GrammarLink:
    """Kept in a layer's attrs. The component that writes `doc.spans[spans_key]` fills it in."""

    def __init__(self, spans_key: str) -> None:
        self.spans_key = spans_key
        self.source: GrammarSource | None = None


def linked_layers(component: Any) -> Iterator[Model]:
    """Yield the layers of a pipeline component that read constructions."""
    model = getattr(component, "model", None)
    if isinstance(model, Model):
        yield from (layer for layer in model.walk() if LINK_ATTR in layer.attrs)
