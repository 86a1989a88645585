"""Showing an object in a notebook, with the view that `display/` registers for it."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry


def html_view(name: str) -> Callable[[Any], str]:
    """Return a `_repr_html_` method. spaCy loads the view's entry point when it is first used."""
    return lambda self: registry.misc.get(name)(self)._repr_html_()
