"""Search heuristics that are learned from solved searches (Van Eecke et al. 2022), in NumPy.

Start with `guides.py`. `weights.py` stores what was learned, and `traces.py` makes training data.
"""

from .weights import LEARNED_STRATEGIES, Heuristics

__all__ = ["LEARNED_STRATEGIES", "Heuristics"]
