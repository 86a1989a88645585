"""A search tree's shape: depth runs to the right, and the result's branch along the top."""

from dataclasses import dataclass
from typing import NamedTuple

from .search_tree import Step

_WIDTH, _HEIGHT, _MARGIN = 520, 280, 10
_MIN_STEP, _MAX_STEP, _MIN_LANE, _MAX_LANE = 11, 30, 8, 18
# In a dense map, nodes of these statuses get no mark, since it would hide the rarer ones.
_COMMON = ("expanded", "duplicate", "open")


class Dot(NamedTuple):
    x: int
    y: float
    step: Step


@dataclass
class TreeMap:
    """A drawn tree. `main`, `forks` and `stubs` are SVG paths; a stub marks hidden nodes."""

    dots: list[Dot]
    main: str
    forks: str
    stubs: str
    width: int
    height: int
    is_dense: bool


def map_tree(main: list[Step]) -> TreeMap:
    """Give each branch the highest lane in which it runs below all that were placed before."""
    placed: list[tuple[list[Step], int, int, int]] = []
    lowest: dict[int, int] = {}

    def place(branch: list[Step], start: int, parent_lane: int) -> None:
        depths = range(start, start + len(branch) + bool(branch[-1].hidden))
        lane = 1 + max(parent_lane, *(lowest.get(depth, -1) for depth in depths))
        placed.append((branch, start, lane, parent_lane))
        for depth in (start - 1, *depths):
            lowest[depth] = max(lane, lowest.get(depth, -1))
        # The deepest forks come first, so that no line has to cross another.
        for offset in reversed(range(len(branch))):
            for fork in branch[offset].forks:
                place(fork, start + offset + 1, lane)

    place(main, 0, -1)
    depths, lanes = max(lowest) + 1, max(lowest.values()) + 1
    dx = min(max(_WIDTH // depths, _MIN_STEP), _MAX_STEP)
    dy = min(_HEIGHT / lanes, _MAX_LANE)
    is_dense = dy < _MIN_LANE
    dots, paths, stubs = [], [], []
    for branch, start, lane, parent_lane in placed:
        x, y = _MARGIN + start * dx, round(_MARGIN + lane * dy, 1)
        origin = f"M{x - dx} {_MARGIN + parent_lane * dy:.1f}V{y}" if start else f"M{x} {y}"
        paths.append(f"{origin}H{x + (len(branch) - 1) * dx}")
        own = [Dot(x + offset * dx, y, step) for offset, step in enumerate(branch)]
        stubs += [f"M{dot.x} {y}l{dx * 0.7:.0f} {dy / 2:.1f}" for dot in own if dot.step.hidden]
        dots += [d for d in own if not (is_dense and lane and d.step.node.status in _COMMON)]
    width, height = depths * dx + _MARGIN, round((lanes - 1) * dy) + 2 * _MARGIN
    return TreeMap(dots, paths[0], "".join(paths[1:]), "".join(stubs), width, height, is_dense)
