"""The constructicon: links between a grammar's constructions (Xu et al. 2023, appendix J)."""

from .concordance import Concordance, Line
from .constructicon import Constructicon
from .records import KINDS, Link, Neighbour

__all__ = ["KINDS", "Concordance", "Constructicon", "Line", "Link", "Neighbour"]
