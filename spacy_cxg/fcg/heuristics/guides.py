"""The three learned strategies, as heuristics for the search."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import ModelError
from ..engine.inventory import Inventory
from ..engine.kernel._kernel import Match, Program, Structure
from ..search.heuristic import Heuristic
from ..search.tasks import Task
from .network import Array, Encoding, Network, softmax
from .priming import Priming, strength
from .sequences import Reading


class LearnedHeuristic(Heuristic):
    """`models` has a model for each direction, with a row for each construction in `names`."""

    # Input unlike any in training can lead it astray where plain search has no trouble.
    falls_back = True

    def __init__(
        self, models: Mapping[str, Any], names: Sequence[str], check: Callable[[str], None]
    ) -> None:
        self._models = models
        self._rows = {name: row for row, name in enumerate(names)}
        self._check = check

    def check(self, fingerprint: str) -> None:
        self._check(fingerprint)

    def _model(self, task: Task) -> Any:
        if task.direction not in self._models:
            raise ModelError(f"this heuristic was not trained for {task.direction}.")
        return self._models[task.direction]


class PrimingHeuristic(LearnedHeuristic):
    """The gain is the strength of the link from the last construction to this one."""

    def start(self, task: Task, inventory: Inventory) -> tuple[Priming, str | None]:
        return self._model(task), None

    def advance(self, state: Any, match: Match) -> tuple[Priming, str | None]:
        return state[0], match.program.name

    def score_constructions(
        self, state: Any, structure: Structure, constructions: list[Program]
    ) -> list[float]:
        links = state[0].get(state[1], {})
        return [strength(links.get(program.name)) for program in constructions]


class _Decoding(NamedTuple):
    network: Network
    reading: Reading
    encoding: Encoding
    state: Array
    summary: Array


class NeuralHeuristic(LearnedHeuristic):
    """The gain is the predicted probability of the construction, wherever it applies."""

    def start(self, task: Task, inventory: Inventory) -> _Decoding:
        network, reading = self._model(task), Reading(task, inventory)
        encoding = network.encode(reading.tokens)
        step = network.step(encoding, encoding.first_state, network.weights["applied"][-1])
        return _Decoding(network, reading, encoding, *step)

    def advance(self, state: _Decoding, match: Match) -> _Decoding:
        network, reading, encoding = state[:3]
        applied = network.weights["applied"][self._rows[match.program.name]]
        if encoding.sites is not None:
            applied = applied + network.site_vectors(encoding, reading.site(match))
        return _Decoding(network, reading, encoding, *network.step(encoding, state.state, applied))

    def score_constructions(
        self, state: _Decoding, structure: Structure, constructions: list[Program]
    ) -> list[float] | None:
        probabilities = softmax(state.network.construction_scores(state.summary)).tolist()
        return [probabilities[self._rows[program.name]] for program in constructions]


class BindingsHeuristic(NeuralHeuristic):
    """The gain is the predicted probability of the match, among all that the node has."""

    def score_constructions(
        self, state: _Decoding, structure: Structure, constructions: list[Program]
    ) -> None:
        return None

    def score_matches(
        self, state: _Decoding, structure: Structure, matches: list[Match]
    ) -> list[float]:
        if len(matches) == 1:
            return [1.0]
        network, reading, encoding, _, summary = state
        rows = np.array([self._rows[match.program.name] for match in matches])
        sites = network.site_vectors(encoding, np.array([reading.site(m) for m in matches]))
        return softmax(network.match_scores(summary, rows, sites)).tolist()
