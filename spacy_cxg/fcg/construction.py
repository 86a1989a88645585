"""A bidirectional construction, as the exchange format describes it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import GrammarError
from .formats.documents import plain_copy
from .meanings.terms import TermError, is_nothing, shown, symbol

DEFAULT_SCORE = 0.5
DEFAULT_SET = "cxn"


@dataclass(frozen=True)
class Construction:
    """A form paired with a meaning.

    conditional_pole: For each unit, its name, its formulation lock and its comprehension lock.
    contributing_pole: For each unit, its name and the features that both directions add.
    attributes: `score`, `label` (its construction sets), hash keys and anything else.
    feature_types: Rows of a feature's name and its type, which override the grammar's.
    """

    name: str
    conditional_pole: Sequence[Any]
    contributing_pole: Sequence[Any] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict)
    feature_types: Sequence[Any] = ()

    def __post_init__(self) -> None:
        try:
            symbol(self.name)
            for part in ("conditional_pole", "contributing_pole", "feature_types"):
                value = plain_copy(getattr(self, part))
                if not is_nothing(value) and not isinstance(value, list):
                    raise TermError(f"{part.replace('_', '-')} must be a list, not {shown(value)}")
                object.__setattr__(self, part, [] if is_nothing(value) else value)
            object.__setattr__(self, "attributes", _read_attributes(self.attributes))
        except TermError as error:
            raise GrammarError(f"construction {shown(self.name)}: {error}.") from None

    @property
    def score(self) -> float:
        """Of two constructions, the one with the higher score is tried first."""
        return self.attributes["score"]

    @property
    def sets(self) -> tuple[str, ...]:
        """The construction sets that it belongs to."""
        return _labels(self.attributes["label"])


def _labels(label: Any) -> tuple[str, ...]:
    labels = label if isinstance(label, list) else [label]
    return tuple(symbol(name).lstrip(":") for name in labels)


def _read_attributes(attributes: Any) -> dict[str, Any]:
    attributes = {} if is_nothing(attributes) else plain_copy(attributes)
    if not isinstance(attributes, dict):
        raise TermError(f"attributes must be a mapping, not {shown(attributes)}")
    attributes = {symbol(key).lstrip(":"): value for key, value in attributes.items()}
    score = attributes.setdefault("score", DEFAULT_SCORE)
    if type(score) not in (int, float) or not -1e100 < score < 1e100 or math.isnan(score):
        raise TermError(f"the score must be a number, not {shown(score)}")
    if is_nothing(attributes.get("label")):
        attributes["label"] = DEFAULT_SET
    try:
        _labels(attributes["label"])
    except TermError as error:
        raise TermError(f"label: {error}") from None
    return attributes
