"""Finding a grammar's constructions in docs, and choosing among them.

Start with `extractor.py`. `matching/` finds every match, `selection/` chooses among those that
overlap, and `_kernel.pyx` runs both on a doc. `counting.py` and `coverage.py` sum up a corpus.
"""

from .counting import Counts, count_constructions
from .coverage import Statistics
from .extractor import ExtractionSettings, Extractor
from .matching.symbols import is_word
from .selection.strategies import Objective, make_selector

__all__ = [
    "Counts",
    "ExtractionSettings",
    "Extractor",
    "Objective",
    "Statistics",
    "count_constructions",
    "is_word",
    "make_selector",
]
