"""Fluid Construction Grammar: parsing and producing with bidirectional constructions."""

from .construction import Construction
from .grammar import Grammar
from .heuristics import Heuristics
from .loading import load_grammar, load_heuristic
from .meanings.comparison import same_meaning
from .meanings.notation import format_predicates, parse_predicates
from .meanings.penman_notation import from_penman, to_penman
from .search.heuristic import Heuristic
from .search.results import Application, Result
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
