"""The six grammars published in the c2xg 1.0 wheel (Dunn 2019)."""

from .cache import NAMES, install, load, location

__all__ = ["NAMES", "install", "load", "location"]
