from .aspects import AspectClassifier as AspectClassifier
from .constructions import ConstructionFinder as ConstructionFinder
from .parsing.parser import ConstructionParser as ConstructionParser
from .regressor import Regressor as Regressor
