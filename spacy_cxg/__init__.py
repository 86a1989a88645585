"""Construction Grammar for spaCy."""

from .about import __version__
from .datasets.pairs import pair
from .errors import CxGError
from .grammar import Construction, Grammar, Slot, load_grammar
from .ml import read_attention
from .pipeline import AspectClassifier, ConstructionFinder, Regressor

__all__ = [
    "AspectClassifier",
    "Construction",
    "ConstructionFinder",
    "CxGError",
    "Grammar",
    "Regressor",
    "Slot",
    "__version__",
    "load_grammar",
    "pair",
    "read_attention",
]
