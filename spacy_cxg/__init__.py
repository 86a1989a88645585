"""Construction Grammar for spaCy."""

from .about import __version__
from .errors import CxGError
from .grammar import Construction, Grammar, Slot, load_grammar
from .pipeline import ConstructionFinder

__all__ = [
    "Construction",
    "ConstructionFinder",
    "CxGError",
    "Grammar",
    "Slot",
    "__version__",
    "load_grammar",
]
