"""Search heuristics that are learned from solved searches. They run in NumPy."""

from .weights import LEARNED_STRATEGIES, Heuristics

__all__ = ["LEARNED_STRATEGIES", "Heuristics"]
