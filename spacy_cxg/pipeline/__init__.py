"""spaCy components and extensions."""

from .aspects import AspectClassifier
from .constructions import ConstructionFinder
from .regressor import Regressor

__all__ = ["AspectClassifier", "ConstructionFinder", "Regressor"]
