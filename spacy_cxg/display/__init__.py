"""HTML views, for notebooks and as single files that work offline."""

from .displacy import to_displacy
from .explorer import explore
from .page import Page
from .parse import render_parse
from .text import render

__all__ = ["Page", "explore", "render", "render_parse", "to_displacy"]
