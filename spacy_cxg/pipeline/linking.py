"""Handing the extractor's grammar to the models after it in the pipeline."""

from collections.abc import Sequence
from typing import Any

from thinc.api import Model

from ..ml.hypergraph.link import LINK_ATTR, linked_layers


class GrammarProvider:
    """Implements `spacy.ty.ListenedToComponent`, the one hook that links components.

    spaCy calls it whenever the pipeline changes or is loaded, also for the frozen and sourced
    components that it never initializes. No weights are shared, so no listener is listed.
    """

    spans_key: str
    model: Any = None
    listeners: Sequence[Model] = ()
    listening_components: Sequence[str] = ()
    listener_map: Any = None
    # The last component that was given the grammar.
    read_by: str | None = None

    def find_listeners(self, component: Any) -> None:
        for layer in linked_layers(component):
            self.add_listener(layer, component.name)

    def add_listener(self, listener: Model, component_name: str) -> None:
        if listener.attrs[LINK_ATTR].spans_key == self.spans_key:
            listener.attrs[LINK_ATTR].source = self
            self.read_by = component_name

    def remove_listener(self, listener: Model, component_name: str) -> bool:
        link = listener.attrs.get(LINK_ATTR)
        if link is None or link.source is not self:
            return False
        link.source = None
        return True
