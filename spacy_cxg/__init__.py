"""Construction Grammar for spaCy. docs/development.md has a map of the folders.

spaCy imports this package for every pipeline, so its names are loaded when they are first used.
"""

import lazy_loader

from .pipeline import factories as _factories  # noqa: F401 (registers the components)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
