"""The objective of Cond-MC, and the strategies that choose among overlapping candidates."""

import math
from dataclasses import asdict, dataclass
from typing import Literal, get_args

from ...errors import SettingError
from ._annealing import AnnealingSelector
from ._exact import ExactSelector
from ._selectors import Selector

Strategy = Literal["cond_mc", "annealing", "no_overlap", "all"]

ANNEALING_STEPS = 2000
MAX_ANNEALING_STEPS = 10_000_000
MAX_WEIGHT = 1e9


@dataclass(frozen=True)
class Objective:
    """The weights of equations 1 and 2 in Xu et al. (2023). A selection from n candidates scores

        coverage_weight * tokens covered
        - overlap_weight * tokens covered twice or more
        + concreteness_weight * summed concreteness / n

    where a construction's concreteness is the mean score of its slots.
    """

    coverage_weight: float = 1.0
    overlap_weight: float = 0.4
    concreteness_weight: float = 0.3
    tag_score: float = 1.0
    class_score: float = 1.2
    word_score: float = 1.5

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if math.isnan(value) or not 0 <= value <= MAX_WEIGHT:
                raise SettingError(f"{name} is {value}. Use a number from 0 to {MAX_WEIGHT:g}.")


def make_selector(
    strategy: Strategy = "cond_mc",
    objective: Objective | None = None,
    annealing_steps: int = ANNEALING_STEPS,
    seed: int = 0,
) -> Selector:
    """Return a strategy's compiled selector.

    Called on (start, end, concreteness) triples sorted by start, it returns the chosen positions.
    """
    if strategy not in get_args(Strategy):
        raise SettingError(
            f"unknown selection {strategy!r}. Use one of {', '.join(get_args(Strategy))}."
        )
    if not 1 <= annealing_steps <= MAX_ANNEALING_STEPS:
        raise SettingError(
            f"annealing_steps is {annealing_steps}. Use 1 to {MAX_ANNEALING_STEPS:,}."
        )
    objective = objective or Objective()
    weights = objective.coverage_weight, objective.overlap_weight, objective.concreteness_weight
    if strategy == "all":
        return Selector(*weights)
    if strategy == "annealing":
        return AnnealingSelector(*weights, annealing_steps, seed % 2**64)
    return ExactSelector(*weights, allow_overlap=strategy == "cond_mc")
