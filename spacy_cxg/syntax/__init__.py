"""One view of a parse in Universal Dependencies. It converts no other scheme.

Start with `view.py`. `schemes.py` says which labels belong to which scheme.
"""

from .view import UniversalView, universal

__all__ = ["UniversalView", "universal"]
