"""The six grammars published in the c2xg 1.0 wheel (Dunn 2019).

Start with `cache.py`, which installs one on first use: `wheels.py` downloads the data, and
`convert.py` turns it into a Grammar.
"""

from .cache import NAMES, install, load, location

__all__ = ["NAMES", "install", "load", "location"]
