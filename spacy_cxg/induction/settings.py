"""What decides an induced grammar, beside its corpus, tagger and word classes."""

from dataclasses import dataclass

import numpy

from ..errors import SettingError

_RANGES = {
    "max_constructions": (1, 1_000_000),
    "max_slots": (3, 12),
    "min_count": (2, 10**9),
    "min_association": (0, 1),
    "min_sources": (1, 10**9),
    "min_quoted": (1, 1000),
    "n_classes": (0, 10_000),
    "held_out_words": (1000, 500_000_000),
    "seed": (0, 2**32 - 1),
    "shard_chars": (1000, 100_000_000),
}


@dataclass(frozen=True)
class InductionSettings:
    """The settings of `induce`. docs/induction.md explains them.

    max_constructions: The most constructions that the grammar may have.
    max_slots: The most slots that a construction may have. The fewest is three.
    min_count: The fewest matches of a candidate in one part of the search.
    min_association: The least ΔP between a pattern and a slot that extends it.
    min_sources: How many of the corpus's files must use a construction regularly: twice or more,
        and at no less than a quarter of its overall rate.
    min_quoted: How often the corpus must have an example, or a word of a learned tagger, for the
        grammar to keep it. Grammars are shared, and what is rare may be private.
    n_classes: The number of word classes; None fits it to the vocabulary, and 0 means none.
    held_out_words: Half of the corpus is held out for selection, but no more than this.
    seed: Draws the held-out text, the vectors and the classes.
    shard_chars: The characters in one worker's task. The search takes a few shards at a time.
    """

    max_constructions: int = 20_000
    max_slots: int = 7
    min_count: int = 3
    min_association: float = 0.05
    min_sources: int = 1
    min_quoted: int = 3
    n_classes: int | None = None
    held_out_words: int = 5_000_000
    seed: int = 0
    shard_chars: int = 1_000_000

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is None and name == "n_classes":
                continue
            if isinstance(value, numpy.number):  # JSON cannot hold NumPy's numbers.
                object.__setattr__(self, name, value := value.item())
            kind = int | float if name == "min_association" else int
            if not (isinstance(value, kind) and least <= value <= most):
                raise SettingError(f"{name} is {value!r}. Use a number from {least:,} to {most:,}.")
