"""Finding a grammar's constructions in docs, and choosing among them."""

from .counting import Counts, count_constructions
from .extractor import Extractor, Settings, TagSource
from .selection import Objective, Strategy, make_selector
from .statistics import Statistics
from .symbols import is_word

__all__ = [
    "Counts",
    "Extractor",
    "Objective",
    "Settings",
    "Statistics",
    "Strategy",
    "TagSource",
    "count_constructions",
    "is_word",
    "make_selector",
]
