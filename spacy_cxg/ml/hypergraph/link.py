"""What a pipeline sees of a hypergraph layer, without importing torch."""

from typing import Any

from thinc.api import Model


class GrammarReader:
    """The base of a shim that needs the grammar behind `doc.spans[spans_key]`.

    source: The `cxg_constructions` that writes those spans. `pipeline/linking.py` sets it.
    """

    spans_key: str
    source: Any = None


def grammar_readers(component: Any) -> list[GrammarReader]:
    """Return the shims of a pipeline component's hypergraph layers."""
    model = getattr(component, "model", None)
    layers = model.walk() if isinstance(model, Model) else ()
    return [shim for layer in layers for shim in layer.shims if isinstance(shim, GrammarReader)]
