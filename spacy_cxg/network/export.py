"""The network for other programs: NetworkX, and GraphML for Gephi, Cytoscape or igraph."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from ..grammar import Grammar
from ..io.output import atomic_write
from ..io.text import StrPath
from .records import Link

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_networkx(grammar: Grammar, links: Iterable[Link], spell: Callable[[str], str] = str) -> Any:
    """Return a DiGraph. Two constructions have at most one link, so it needs no parallel edges."""
    import networkx  # Slow to import, and seldom needed.

    graph = networkx.DiGraph()
    for construction in grammar:
        label = spell(grammar.explain(construction))
        graph.add_node(spell(construction.pattern), label=label, slots=len(construction))
    for link in links:
        graph.add_edge(spell(link.source), spell(link.target), kind=link.kind, direct=link.direct)
    return graph


def write_graphml(path: StrPath, grammar: Grammar, links: Iterable[Link]) -> None:
    """Write the graph that `to_networkx` makes, atomically."""
    import networkx

    graph = to_networkx(grammar, links, _spell_out_controls)
    with atomic_write(path) as stream:
        networkx.write_graphml(graph, stream, named_key_ids=True)


def _spell_out_controls(text: str) -> str:
    """XML cannot hold these, even escaped. No word has a capital, so patterns stay distinct."""
    return _NOT_IN_XML.sub(lambda found: f"U+{ord(found[0]):04X}", text)
