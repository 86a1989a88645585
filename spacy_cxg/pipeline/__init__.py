"""spaCy components and extensions."""

from .constructions import ConstructionFinder

__all__ = ["ConstructionFinder"]
