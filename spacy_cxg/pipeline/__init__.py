"""The spaCy components, their `._.` attributes and their scorers.

Start with `factories.py`, which names each component's module. Those are loaded on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
