"""Finding a grammar's constructions in docs, and choosing among them."""

from .counting import Counts, count_constructions
from .coverage import Statistics
from .extractor import Extractor, Settings, TagSource
from .matching.symbols import is_word
from .selection.strategies import Objective, Strategy, make_selector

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
