"""Construction Grammar for spaCy."""

from .about import __version__
from .datasets.pairs import pair
from .errors import CxGError
from .grammar import Construction, Grammar, Slot, load_grammar
from .ml import read_attention, read_embeddings
from .pipeline import AspectClassifier, ConstructionFinder, ConstructionParser, Regressor

__all__ = [
    "AspectClassifier",
    "Construction",
    "ConstructionFinder",
    "ConstructionParser",
    "CxGError",
    "Grammar",
    "Regressor",
    "Slot",
    "__version__",
    "load_grammar",
    "pair",
    "read_attention",
    "read_embeddings",
]
