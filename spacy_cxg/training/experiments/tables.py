"""Scores as Markdown tables."""

import statistics
from collections.abc import Sequence

from thinc.api import Config

from ...errors import SettingError
from .runs import Scores

# All other scores are fractions, and are shown in percent.
_NOT_SHARES = ("mse", "speed")


def weighed(config: Config, scores: Scores) -> list[str]:
    """Return the scores that the config gives a weight, heaviest first."""
    weights = config["training"].get("score_weights") or dict.fromkeys(scores, 0)
    named = [k for k, w in weights.items() if w is not None and isinstance(scores.get(k), float)]
    return sorted(named, key=lambda name: -weights[name])


def percentages(runs: Sequence[Scores], metric: str) -> list[float]:
    """Return one score of each run. A dotted name picks a nested one: `cats_f_per_type.1.f`."""
    values = []
    for scores in runs:
        found: object = scores
        for key in metric.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        if not isinstance(found, int | float):
            known = [name for name, value in scores.items() if isinstance(value, int | float)]
            raise SettingError(f"the runs have no score {metric!r}. Use one of {', '.join(known)}.")
        values.append(found if metric in _NOT_SHARES else 100 * found)
    return values


def spread(values: Sequence[float]) -> str:
    """Return the mean, and the standard deviation if there is one."""
    deviation = f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else ""
    return f"{statistics.fmean(values):.2f}{deviation}"
