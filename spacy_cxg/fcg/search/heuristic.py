"""What guides a best-first search."""

from collections.abc import Sequence
from typing import Any

from ..engine.inventory import Inventory
from ..engine.kernel._kernel import Kind, Match, Program, Structure
from .tasks import Task


class Heuristic:
    """Subclass this, define one of the two `score_` methods, and pass it as `heuristic`.

    A child's value is its parent's plus a gain, and the search takes the highest value next. A
    heuristic holds nothing about one search: that goes into a state, which each node keeps.
    """

    # Whether a search that has wasted half of its limit starts over, depth first, with the rest.
    falls_back = False

    def check(self, fingerprint: str) -> None:
        """Raise if the grammar with this fingerprint is not one that it can guide."""

    def start(self, task: Task, inventory: Inventory) -> Any:
        """Return the first node's state."""
        return None

    def advance(self, state: Any, match: Match) -> Any:
        """Return the state of the child that a match has led to."""
        return state

    def score_constructions(
        self, state: Any, structure: Structure, constructions: list[Program]
    ) -> Sequence[float] | None:
        """Return each construction's gain. They have a `.name`, and are matched only as needed."""
        return None

    def score_matches(
        self, state: Any, structure: Structure, matches: list[Match]
    ) -> Sequence[float]:
        """Return the gain of each match of each construction. They are merged only as needed."""
        return [0.0] * len(matches)


class StaticHeuristic(Heuristic):
    """Sums what a construction brings wherever it applies: its score, its units, or one step."""

    def __init__(self, names: Sequence[str], weight: float = 1.0) -> None:
        self._names = names
        self._weight = weight

    def start(self, task: Task, inventory: Inventory) -> tuple[Inventory, dict[int, float]]:
        return inventory, {}

    def score_constructions(
        self, state: Any, structure: Structure, constructions: list[Program]
    ) -> Sequence[float]:
        inventory, gains = state
        for program in constructions:
            if program.index not in gains:
                values = {
                    "score": inventory.constructions[program.index].score,
                    "units_matched": sum(step.kind == Kind.SEEK for step in program.match),
                    "depth": 1,
                }
                gains[program.index] = self._weight * sum(values[name] for name in self._names)
        return [gains[program.index] for program in constructions]
