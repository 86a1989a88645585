"""Slot grammars: constructions, word classes, a rule tagger, and their files."""

from .classes import WordClasses
from .construction import MAX_SLOTS, TAGS, Construction, Slot
from .grammar import Grammar
from .loading import default_grammar, load_grammar
from .spelling import Spelling
from .tagger import Rule, RuleTagger
from .usage import Usage

__all__ = [
    "MAX_SLOTS",
    "TAGS",
    "Construction",
    "Grammar",
    "Rule",
    "RuleTagger",
    "Slot",
    "Spelling",
    "Usage",
    "WordClasses",
    "default_grammar",
    "load_grammar",
]
