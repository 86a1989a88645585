"""One view of a parse, in Universal Dependencies, whichever pipeline or treebank made it.

Start with `view.py`. `schemes.py` says which labels belong to which scheme.
"""

from .view import UniversalView, universal

__all__ = ["UniversalView", "universal"]
