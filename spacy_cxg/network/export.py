"""The network for other programs: NetworkX, and GraphML for Gephi, Cytoscape or igraph."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from ..errors import SettingError
from ..grammar import Grammar
from ..io.output import atomic_write
from ..io.text import StrPath
from .records import Link

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="slots" for="node" attr.name="slots" attr.type="int"/>
<key id="kind" for="edge" attr.name="kind" attr.type="string"/>
<key id="direct" for="edge" attr.name="direct" attr.type="boolean"/>
<graph edgedefault="directed">
"""


def to_networkx(grammar: Grammar, links: Iterable[Link]) -> Any:
    """Two constructions have at most one link, so the graph needs no parallel edges."""
    try:
        import networkx
    except ImportError:
        raise SettingError(
            "to_networkx needs NetworkX. Install it (pip install networkx), or use to_graphml."
        ) from None
    graph = networkx.DiGraph()
    for construction in grammar:
        label = grammar.explain(construction)
        graph.add_node(construction.pattern, label=label, slots=len(construction))
    for link in links:
        graph.add_edge(link.source, link.target, kind=link.kind, direct=link.direct)
    return graph


def write_graphml(path: StrPath, grammar: Grammar, links: Iterable[Link]) -> None:
    """Stream the graph that `to_networkx` makes."""
    with atomic_write(path) as stream:
        stream.writelines(line.encode() for line in _graphml_lines(grammar, links))


def _graphml_lines(grammar: Grammar, links: Iterable[Link]) -> Iterator[str]:
    ids = {pattern: quoteattr(_spell_out_controls(pattern)) for pattern in grammar.patterns}
    yield _HEAD
    for construction in grammar:
        label = escape(_spell_out_controls(grammar.explain(construction)))
        yield (
            f'<node id={ids[construction.pattern]}><data key="label">{label}</data>'
            f'<data key="slots">{len(construction)}</data></node>\n'
        )
    for kind, source, target, direct in links:
        yield (
            f'<edge source={ids[source]} target={ids[target]}><data key="kind">{kind}</data>'
            f'<data key="direct">{str(direct).lower()}</data></edge>\n'
        )
    yield "</graph>\n</graphml>\n"


def _spell_out_controls(text: str) -> str:
    """XML cannot hold these, even escaped. No word has a capital, so patterns stay distinct."""
    return _NOT_IN_XML.sub(lambda found: f"U+{ord(found[0]):04X}", text)
