"""Drawing a directed graph in layers, so that edges run downwards and seldom cross."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

_SWEEPS = 7
_GAP = 16.0


class Edge(NamedTuple):
    """An edge between two nodes. A port is its distance from the node's centre."""

    upper: int
    lower: int
    upper_port: float = 0.0
    lower_port: float = 0.0

    def reversed(self) -> "Edge":
        return Edge(self.lower, self.upper, self.lower_port, self.upper_port)


class Layout(NamedTuple):
    """Each node's centre and layer, and each edge's points from its top down."""

    centres: list[float]
    layers: list[int]
    routes: list[list[tuple[float, int]]]
    width: float


# For each node: a neighbour, that one's port, and its own.
_Pulls = list[list[tuple[int, float, float]]]


def lay_out(widths: Sequence[float], edges: Sequence[Edge]) -> Layout:
    """Place nodes of the given widths. An edge that closes a cycle is turned round."""
    order = _depth_first(len(widths), edges)
    place = {node: k for k, node in enumerate(order)}
    edges = [edge if place[edge.upper] > place[edge.lower] else edge.reversed() for edge in edges]
    layers, sizes = _layers(len(widths), edges), list(widths)
    # An edge gets a node of no width in each layer that it passes, which keeps its way clear.
    chains = []
    for edge in edges:
        passed = range(layers[edge.upper] + 1, layers[edge.lower])
        waypoints = [(len(layers) + k, 0.0) for k in range(len(passed))]
        layers += passed
        sizes += [0.0] * len(passed)
        chains.append([(edge.upper, edge.upper_port), *waypoints, (edge.lower, edge.lower_port)])
    above: _Pulls = [[] for _ in layers]
    below: _Pulls = [[] for _ in layers]
    for chain in chains:
        for (upper, upper_port), (lower, lower_port) in pairwise(chain):
            above[lower].append((upper, upper_port, lower_port))
            below[upper].append((lower, lower_port, upper_port))
    rows: list[list[int]] = [[] for _ in range(max(layers, default=-1) + 1)]
    for node in [*reversed(order), *range(len(widths), len(layers))]:
        rows[layers[node]].append(node)
    centres = _centres(rows, sizes, above, below)
    return Layout(
        centres[: len(widths)],
        layers[: len(widths)],
        [[(centres[node] + port, layers[node]) for node, port in chain] for chain in chains],
        max((centre + size / 2 for centre, size in zip(centres, sizes, strict=True)), default=0.0),
    )


def _depth_first(size: int, edges: Sequence[Edge]) -> list[int]:
    """Return the nodes in the order in which a walk from the topmost ones finishes them."""
    children: list[list[int]] = [[] for _ in range(size)]
    for edge in edges:
        children[edge.upper].append(edge.lower)
    has_parent = {edge.lower for edge in edges}
    starts = sorted(range(size), key=lambda node: (node in has_parent, -node))
    finished, seen, stack = [], set(), [(-1, iter(starts))]
    while stack:
        child = next(stack[-1][1], None)
        if child is None:
            finished.append(stack.pop()[0])
        elif child not in seen:
            seen.add(child)
            stack.append((child, reversed(children[child])))
    return finished[:-1]


def _layers(size: int, edges: Sequence[Edge]) -> list[int]:
    parents: dict[int, list[int]] = {node: [] for node in range(size)}
    children: dict[int, list[int]] = {node: [] for node in range(size)}
    for edge in edges:
        parents[edge.lower].append(edge.upper)
        children[edge.upper].append(edge.lower)
    layers, order = [0] * size, list(TopologicalSorter(parents).static_order())
    for node in order:
        layers[node] = max((layers[parent] + 1 for parent in parents[node]), default=0)
    for node in reversed(order):
        if len(children[node]) > len(parents[node]):  # Then moving down shortens its edges.
            layers[node] = min(layers[child] for child in children[node]) - 1
    return layers


def _centres(
    rows: list[list[int]], sizes: list[float], above: _Pulls, below: _Pulls
) -> list[float]:
    """Sweep down and up, moving each node towards its neighbours in the row just settled."""
    centres = [0.0] * len(sizes)

    def settle(row: list[int], pulls: _Pulls) -> None:
        anchors = {node: centres[node] for node in row}
        wanted = dict(anchors)
        for node in row:
            if pulls[node]:
                anchors[node] = fmean([centres[other] + port for other, port, _ in pulls[node]])
                wanted[node] = anchors[node] - fmean([own for _, _, own in pulls[node]])
        row.sort(key=anchors.__getitem__)
        packed = _packed([wanted[node] for node in row], [sizes[node] for node in row])
        for node, centre in zip(row, packed, strict=True):
            centres[node] = centre

    for sweep in range(_SWEEPS):
        for row in reversed(rows) if sweep % 2 else rows:
            settle(row, below if sweep % 2 else above)
    left = min((centre - size / 2 for centre, size in zip(centres, sizes, strict=True)), default=0)
    return [centre - left for centre in centres]


def _packed(wanted: list[float], sizes: list[float]) -> list[float]:
    """Return the centres nearest to those wanted at which nothing overlaps.

    This is isotonic regression: with the room of the nodes before it taken off, no centre may lie
    left of the one before. Neighbours that do are pooled, and share their mean.
    """
    rooms, taken = [], 0.0
    pools: list[tuple[float, int]] = []
    for centre, size in zip(wanted, sizes, strict=True):
        rooms.append(taken + size / 2)
        taken += size + _GAP
        total, members = centre - rooms[-1], 1
        while pools and pools[-1][0] / pools[-1][1] > total / members:
            last_total, last_members = pools.pop()
            total, members = total + last_total, members + last_members
        pools.append((total, members))
    shifts = [total / members for total, members in pools for _ in range(members)]
    return [room + shift for room, shift in zip(rooms, shifts, strict=True)]
