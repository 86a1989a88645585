"""Finding a grammar's constructions in docs, and choosing among them."""

from .extractor import Extractor, Settings, TagSource
from .selection import Objective, Strategy, make_selector
from .statistics import Statistics
from .symbols import is_word

__all__ = [
    "Extractor",
    "Objective",
    "Settings",
    "Statistics",
    "Strategy",
    "TagSource",
    "is_word",
    "make_selector",
]
