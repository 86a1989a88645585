"""Fluid Construction Grammar: parsing and producing with bidirectional constructions."""

from .construction import Construction
from .grammar import Grammar
from .heuristic import Heuristic
from .learned import Heuristics
from .loading import load_grammar, load_heuristic
from .meanings import same_meaning
from .notation import format_predicates, parse_predicates
from .penman_notation import from_penman, to_penman
from .results import Application, Result
from .settings import Settings

__all__ = [
    "Application",
    "Construction",
    "Grammar",
    "Heuristic",
    "Heuristics",
    "Result",
    "Settings",
    "format_predicates",
    "from_penman",
    "load_grammar",
    "load_heuristic",
    "parse_predicates",
    "same_meaning",
    "to_penman",
]
