"""Learning a grammar from text. docs/induction.md describes the method.

Start with `learner.py`, which opens what the user gave (`resources.py`), runs the `stages.py` and
writes the `report.py`. The stages' work is in `text/`, `tagger/`, `classes/` and `constructions/`.
"""

from .constructions.code_length import DescriptionLength
from .constructions.description import description_length
from .learner import induce, learn_tagger
from .progress import Progress
from .settings import InductionSettings

__all__ = [
    "DescriptionLength",
    "InductionSettings",
    "Progress",
    "description_length",
    "induce",
    "learn_tagger",
]
