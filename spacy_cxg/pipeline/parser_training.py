"""Training a parser's heuristics on utterances and their meanings."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model, to_numpy

from ..errors import AnnotationError, CxGWarning
from ..fcg import Grammar, Heuristics
from ..fcg.inventory import COMPREHENSION, DIRECTIONS, PRODUCTION
from ..fcg.learned.network import Network
from ..fcg.learned.priming import strengthen
from ..fcg.learned.sequences import Reading
from ..fcg.learned.traces import Lesson, replay, solve
from ..fcg.tasks import comprehension_task, production_task
from .parses import TRACES_KEY, get_meaning

MAX_VOCABULARY = 50_000
# Past this, a lesson is replayed each time: about 2 ms, against 5 KB to keep it.
_MAX_KEPT_LESSONS = 200_000


def untrained_heuristics(grammar: Grammar, model: Model, docs: Iterable[Doc]) -> Heuristics:
    """Make a network for each of the model's layers, with the words and predicates of the docs."""
    counts: dict[str, Counter[str]] = {direction: Counter() for direction in DIRECTIONS}
    for doc in docs:
        if (meaning := get_meaning(doc)) is not None:
            for task in (comprehension_task(doc.text, grammar.settings), production_task(meaning)):
                counts[task.direction].update(
                    Reading(task, grammar.inventory(task.direction)).tokens
                )
    if not counts[PRODUCTION]:
        raise AnnotationError(
            "no training example has a meaning. Set doc._.cxg_meaning on the reference docs, and "
            "store them with DocBin(store_user_data=True), or train from JSONL."
        )
    heuristics = Heuristics.empty(grammar)
    for layer in model.layers:
        strategy, direction = layer.attrs["strategy"], layer.attrs["direction"]
        heuristics.networks.setdefault(strategy, {})[direction] = Network.untrained(
            sorted(token for token, _ in counts[direction].most_common(MAX_VOCABULARY)),
            len(grammar),
            layer.attrs["width"],
            layer.attrs["hidden"],
            strategy == "neural_bindings",
            seed=np.random.randint(2**31),
        )
    heuristics.priming = {direction: {} for direction in DIRECTIONS}
    return heuristics


class Trainer:
    """Turns docs into lessons, and lessons into gradients.

    A doc with no stored trace is solved here. If that fails, each later epoch tries again with the
    networks as they then are: the spiral, one epoch a round.
    """

    def __init__(
        self, grammar: Grammar, heuristics: Heuristics, model: Model, limits: Mapping[str, Any]
    ) -> None:
        self.unsolved: dict[tuple[str, str, int], str] = {}
        self._grammar, self._model, self._limits = grammar, model, limits
        self._heuristics = Heuristics.from_bytes(heuristics.to_bytes())
        self._rows = {name: row for row, name in enumerate(heuristics.constructions)}
        self._lessons: dict[tuple[str, str, int], Lesson | None] = {}
        self._is_stale = False
        for layer in model.layers:
            layer.initialize(X=self._network(layer))

    @property
    def heuristics(self) -> Heuristics:
        """What has been learned so far."""
        for layer in self._model.layers if self._is_stale else ():
            weights = {name: to_numpy(layer.get_param(name)).copy() for name in layer.param_names}
            self._network(layer).weights = weights
        self._is_stale = False
        return self._heuristics

    def update(self, docs: list[Doc]) -> float:
        """Add to the gradients, and return the sum of the networks' losses."""
        lessons = {d: [x for doc in docs if (x := self._lesson(doc, d))] for d in DIRECTIONS}
        total = 0.0
        for layer in self._model.layers:
            batch = lessons[layer.attrs["direction"]]
            rows = [self._network(layer).rows(lesson.tokens) for lesson in batch]
            loss, backprop = layer.begin_update((rows, batch))
            backprop(1.0)
            total += loss
        return total

    def finish_update(self, optimizer: Any) -> None:
        self._model.finish_update(optimizer)
        self._is_stale = True

    def report_unsolved(self) -> list[dict[str, str]]:
        if self.unsolved:
            warnings.warn(
                f"{len(self.unsolved):,} training search(es) found no solution. They are listed in "
                "unsolved.jsonl, in the saved component's folder.",
                CxGWarning,
                stacklevel=1,
            )
        return [
            {"utterance": text, "direction": direction, "reason": reason}
            for (direction, text, _), reason in self.unsolved.items()
        ]

    def _network(self, layer: Model) -> Network:
        return self._heuristics.networks[layer.attrs["strategy"]][layer.attrs["direction"]]

    def _lesson(self, doc: Doc, direction: str) -> Lesson | None:
        if (meaning := get_meaning(doc)) is None:
            return None
        key = (direction, doc.text, hash(tuple(meaning)))
        if lesson := self._lessons.get(key):
            return lesson
        given = doc.text if direction == COMPREHENSION else meaning
        stored = doc.user_data.get(TRACES_KEY) or {}
        trace = (
            stored.get(direction) if stored.get("grammar") == self._grammar.fingerprint else None
        )
        lesson = replay(self._grammar, direction, given, trace, self._rows) if trace else None
        if lesson is None:
            guide = self.heuristics.strongest() if key in self.unsolved else None
            trace = solve(self._grammar, direction, doc.text, meaning, guide, None, self._limits)
            if isinstance(trace, str):
                self.unsolved[key] = trace
                return None
            self.unsolved.pop(key, None)
            lesson = replay(self._grammar, direction, given, trace, self._rows)
        if lesson is not None and key not in self._lessons:
            priming = self._heuristics.priming.setdefault(direction, {})
            strengthen(priming, lesson, self._heuristics.constructions)
        self._lessons[key] = lesson if len(self._lessons) < _MAX_KEPT_LESSONS else None
        return lesson
