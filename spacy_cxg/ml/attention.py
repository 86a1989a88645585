"""Reading out the attention weights."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import SettingError
from ..extraction.link import linked_layers
from .graph import Graph, Offsets


@dataclass(frozen=True)
class Attention:
    """The weights of one construction in one R-HGAT layer.

    span: The construction in the doc.
    offsets: The characters of each member, which is a token or a wordpiece.
    alpha: Each member's share in the construction. These sum to one.
    beta: The construction's share in each member. A member's constructions sum to one.
    aspect: The aspect's characters, where the model reads the text once for each aspect.
    """

    span: Span
    layer: int
    offsets: tuple[Offsets, ...]
    alpha: tuple[float, ...]
    beta: tuple[float, ...]
    aspect: Offsets | None = None

    @property
    def members(self) -> tuple[str, ...]:
        """The text of each member."""
        text, shift = self.span.text, self.span.start_char
        return tuple(text[max(start - shift, 0) : end - shift] for start, end in self.offsets)


recording: ContextVar[list[Attention] | None] = ContextVar("recording", default=None)


def read_attention(nlp: Language, doc: Doc, component: str | None = None) -> list[Attention]:
    """Return the weights that a component gives to the constructions of a processed doc.

    component: Its name. It may be left out if only one component has an R-HGAT layer.
    """
    names = [name for name, pipe in nlp.pipeline if any(linked_layers(pipe))]
    if component not in names and (component is not None or len(names) != 1):
        raise SettingError(
            f"name one of the components that have an R-HGAT layer: {', '.join(names)}."
            if names
            else "no component of this pipeline has an R-HGAT layer."
        )
    found: list[Attention] = []
    token = recording.set(found)
    try:
        nlp.get_pipe(component or names[0]).predict([doc])  # type: ignore[attr-defined]
    finally:
        recording.reset(token)
    return sorted(found, key=lambda a: (a.aspect or (0, 0), a.layer, a.span.start, a.span.end))


def describe(
    graph: Graph, layer: int, alpha: Sequence[float], beta: Sequence[float]
) -> list[Attention]:
    """Divide a layer's weights among the graph's edges."""
    offsets, found, start = graph.offsets(), [], 0
    for span, rows, aspect in graph.edges:
        own = slice(start, start + len(rows))
        members = tuple(offsets[row] for row in rows)
        found.append(Attention(span, layer, members, tuple(alpha[own]), tuple(beta[own]), aspect))
        start = own.stop
    return found
