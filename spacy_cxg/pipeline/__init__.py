"""spaCy components and extensions."""

from .aspects import AspectClassifier
from .constructions import ConstructionFinder
from .parser import ConstructionParser
from .regressor import Regressor

__all__ = ["AspectClassifier", "ConstructionFinder", "ConstructionParser", "Regressor"]
