"""A meaning as a network: a box for each predicate, and a line for each variable that it shares."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ...fcg.meanings.graphs import connected_parts
from ...fcg.meanings.terms import Predicate
from .layering import Edge, lay_out
from .terms import CUT, Piece, pieces_of, shortened

MAX_PREDICATES = 100
_MAX_BOX_PIECES, _MAX_TERM_CHARS = 24, 32
# The text is stretched to this width for each character, so the lines meet it in any font.
_CHAR, _PADDING, _HEIGHT, _ROW, _MARGIN = 7.2, 9, 26, 56, 4


class Box(NamedTuple):
    x: float
    y: float
    width: float
    pieces: list[Piece]
    links: list[str]
    label: str
    is_left_over: bool


class Line(NamedTuple):
    path: str
    link: str


@dataclass
class Network:
    """A drawn meaning. `parts` counts the unconnected groups of its boxes."""

    boxes: list[Box]
    lines: list[Line]
    width: float
    height: float
    parts: int
    is_abridged: bool
    box_height: int = _HEIGHT
    padding: int = _PADDING


def draw_network(meaning: Sequence[Predicate], leftover: Sequence[Predicate] = ()) -> Network:
    """Lay out the first `MAX_PREDICATES` of a meaning."""
    meaning = meaning[:MAX_PREDICATES]
    whole = _with_referents([pieces_of(predicate, is_predicate=True) for predicate in meaning])
    shown = [_abridged(pieces) for pieces in whole]
    widths = [sum(_width(piece.text) for piece in pieces) + 2 * _PADDING for pieces in shown]
    ports = list(map(_ports, whole, shown, widths))
    linked = list(_edges(ports))
    layout = lay_out(widths, [edge for edge, _ in linked])
    parts = connected_parts(range(len(meaning)), [edge[:2] for edge, _ in linked])
    left = {_label(pieces_of(predicate, is_predicate=True)) for predicate in leftover}
    boxes = [
        Box(
            round(layout.centres[k] - widths[k] / 2 + _MARGIN, 1),
            layout.layers[k] * _ROW + _MARGIN,
            round(widths[k], 1),
            shown[k],
            list(ports[k]),
            _label(whole[k]),
            _label(whole[k]).lower() in map(str.lower, left),
        )
        for k in range(len(meaning))
    ]
    return Network(
        boxes,
        [Line(_path(route), link) for route, (_, link) in zip(layout.routes, linked, strict=True)],
        round(layout.width + 2 * _MARGIN),
        max(layout.layers, default=0) * _ROW + _HEIGHT + 2 * _MARGIN,
        len({id(part) for part in parts.values()}),
        shown != whole or any(CUT in pieces for pieces in whole),
    )


def _label(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _with_referents(predicates: list[list[Piece]]) -> list[list[Piece]]:
    """A meaning to produce may have no variables. Then first arguments name its referents."""
    if any(piece.kind == "variable" for pieces in predicates for piece in pieces):
        return predicates
    referents = {next((p for p in pieces if p.kind == "symbol"), None) for pieces in predicates}
    return [
        [Piece(piece.text, "variable") if piece in referents else piece for piece in pieces]
        for pieces in predicates
    ]


def _abridged(pieces: list[Piece]) -> list[Piece]:
    kept = [Piece(shortened(text, _MAX_TERM_CHARS), kind) for text, kind in pieces]
    return kept if len(kept) <= _MAX_BOX_PIECES else [*kept[:_MAX_BOX_PIECES], CUT]


def _width(text: str) -> float:
    spacing = (char for char in text if not unicodedata.combining(char))
    return _CHAR * sum(1.7 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


def _ports(whole: list[Piece], shown: list[Piece], width: float) -> dict[str, float]:
    """Return how far each variable first stands from the box's centre."""
    ports: dict[str, float] = {}
    x = _PADDING - width / 2
    for piece, seen in zip(whole, shown, strict=False):
        if seen.kind == "variable":
            ports.setdefault(piece.text.lower(), x + _width(seen.text) / 2)
        x += _width(seen.text)
    return ports


def _edges(ports: list[dict[str, float]]) -> Iterator[tuple[Edge, str]]:
    """Join each use of a variable to the predicate that introduces it.

    That is the one with the fewest variables of those that have it first. It hangs below those that
    take the variable as an argument, and above the others that have it first: `arg0(?e, ?x)` lies
    between `want(?e)` and `boy(?x)`.
    """
    homes: dict[str, tuple[bool, int, int]] = {}
    for node, own in enumerate(ports):
        for place, link in enumerate(own):
            claim = (place > 0, len(own), node)
            homes[link] = min(claim, homes.get(link, claim))
    for node, own in enumerate(ports):
        for place, link in enumerate(own):
            if (home := homes[link][-1]) != node:
                edge = Edge(node, home, own[link], ports[home][link])
                yield (edge if place else edge.reversed()), link


def _path(route: list[tuple[float, int]]) -> str:
    path = [f"M{route[0][0] + _MARGIN:.1f} {route[0][1] * _ROW + _HEIGHT + _MARGIN}"]
    for place, ((start, _), (end, layer)) in enumerate(pairwise(route)):
        start, end, top = start + _MARGIN, end + _MARGIN, layer * _ROW + _MARGIN
        if place:
            path.append(f"v{_HEIGHT}")
        middle = top - (_ROW - _HEIGHT) // 2
        path.append(f"C{start:.1f} {middle} {end:.1f} {middle} {end:.1f} {top}")
    return "".join(path)
