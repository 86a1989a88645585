"""Fitting the learning rate's schedule and the evaluations to the length of a run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.util import registry, resolve_dot_names

from ..errors import SettingError
from ..pipeline.requirements import note_requirements


@registry.callbacks("spacy-cxg.fit_to_run.v1")
def make_fit_to_run(warmup_ratio: float = 0.06, evaluations: int = 8) -> Callable[[Language], None]:
    """Make a callback for [initialize.after_init] that writes step counts into the config.

    warmup_ratio: The share of the steps in which the learning rate rises.
    evaluations: How many there are after the first, where `training.eval_frequency` is 0.
    """
    if not 0 <= warmup_ratio <= 1 or evaluations < 1:
        raise SettingError("warmup_ratio must be from 0 to 1, and evaluations 1 or more.")
    return partial(fit_to_run, warmup_ratio=warmup_ratio, evaluations=evaluations)


def fit_to_run(nlp: Language, warmup_ratio: float, evaluations: int) -> None:
    """`spacy train` reads [training] again after initializing, and so finds the new values."""
    note_requirements(nlp)
    steps = _count_steps(nlp, nlp.config.interpolate())
    if steps is None:
        return
    training = nlp.config["training"]
    schedule = training["optimizer"].get("learn_rate")
    if isinstance(schedule, dict) and "total_steps" in schedule:
        schedule["total_steps"] = steps
        if "warmup_steps" in schedule:
            schedule["warmup_steps"] = round(warmup_ratio * steps)
    if not training["eval_frequency"]:
        # spaCy does not evaluate at the end, so the last multiple must fall just before it.
        training["eval_frequency"] = max((steps - 1) // evaluations, 1)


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
