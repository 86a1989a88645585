"""Fitting the learning rate's schedule and the evaluations to the length of a run."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.util import registry, resolve_dot_names

from ..errors import CxGWarning, SettingError
from ..pipeline.requirements import note_requirements

# A section of the config in which `fit_to_run` keeps what `forget_run` will put back.
_REPLACED = "replaced_by_fit_to_run"


@registry.callbacks("spacy-cxg.fit_to_run.v1")
def make_fit_to_run(
    learn_rate: float | None = None, warmup_ratio: float = 0.06, evaluations: int = 8
) -> Callable[[Language], None]:
    """Make a callback for [initialize.before_init] that writes the run's plan into the config.

    learn_rate: The schedule's peak. It is written in as a number, because outside `spacy train`
        spaCy makes its optimizer without looking up the config's variables.
    warmup_ratio: The share of the steps in which the learning rate rises.
    evaluations: How many there are after the first, where `training.eval_frequency` is 0.
    """
    if not 0 <= warmup_ratio <= 1 or evaluations < 1:
        raise SettingError("warmup_ratio must be from 0 to 1, and evaluations 1 or more.")
    return partial(_fit, learn_rate=learn_rate, warmup_ratio=warmup_ratio, evaluations=evaluations)


@registry.callbacks("spacy-cxg.set_total_steps.v1")
def make_set_total_steps(total_steps: int) -> Callable[[Language], None]:
    """Make a callback for [initialize.before_init] that sets the schedule's `total_steps`.

    A variable there would not do: outside `spacy train`, spaCy's optimizer does not look it up.
    """
    return partial(_set_schedule, total_steps=total_steps)


@registry.callbacks("spacy-cxg.forget_run.v1")
def make_forget_run() -> Callable[[Language], Language]:
    """Make a callback for [training.before_to_disk], so that the saved config suits any run."""
    return _forget


def _fit(nlp: Language, learn_rate: float | None, warmup_ratio: float, evaluations: int) -> None:
    """`spacy train` reads [training] again after initializing, and so finds the new values."""
    note_requirements(nlp)
    if learn_rate is not None:
        _set_schedule(nlp, initial_rate=learn_rate)
    config = nlp.config.interpolate()
    steps = _count_steps(nlp, config)
    if steps is None:
        return
    _set_schedule(nlp, total_steps=steps, warmup_steps=round(warmup_ratio * steps))
    # spaCy does not evaluate when a run ends, so an evaluation must fall just before the end.
    last = max(steps - 1, 1)
    frequency = config["training"]["eval_frequency"] or max(last // evaluations, 1)
    if frequency > last:
        warnings.warn(
            f"training.eval_frequency is {frequency}, but the run has {steps} steps, so the best "
            f"model would be the untrained one. Using {last}.",
            CxGWarning,
            stacklevel=1,
        )
    nlp.config.setdefault(_REPLACED, {"eval_frequency": nlp.config["training"]["eval_frequency"]})
    nlp.config["training"]["eval_frequency"] = min(frequency, last)


def _forget(nlp: Language) -> Language:
    if _REPLACED in nlp.config:
        nlp.config["training"].update(nlp.config.pop(_REPLACED))
        # `nlp.update` does not step a schedule, and would stay at a warm-up's first rate of 0.
        _set_schedule(nlp, warmup_steps=0)
    return nlp


def _set_schedule(nlp: Language, **values: float) -> None:
    schedule = nlp.config["training"]["optimizer"].get("learn_rate")
    if isinstance(schedule, dict):
        schedule.update({key: value for key, value in values.items() if key in schedule})


def _count_steps(nlp: Language, config: Any) -> int | None:
    training = config["training"]
    limits = [training["max_steps"] + 1] if training["max_steps"] else []
    if training["max_epochs"] > 0:
        if config.get("paths", {}).get("train", "") is None:
            return None  # Initialized from Python, with data that the config does not know.
        (corpus,) = resolve_dot_names(config, [training["train_corpus"]])
        batcher = registry.resolve({"batcher": training["batcher"]})["batcher"]
        limits.append(training["max_epochs"] * sum(1 for _ in batcher(corpus(nlp))))
    if not limits:
        raise SettingError(
            "the run has no end for the learning rate to fall towards. Set training.max_epochs "
            "or training.max_steps to 1 or more."
        )
    return min(limits)
