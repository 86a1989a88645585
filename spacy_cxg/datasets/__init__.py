"""Readers of corpora."""

from .texts import Text, TextReader, Unit

__all__ = ["Text", "TextReader", "Unit"]
