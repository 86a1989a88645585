"""HTML views, for notebooks and as single files that work offline."""

from .explorer.view import explore
from .page import Page
from .parse.view import render_parse
from .text.displacy import to_displacy
from .text.view import render

__all__ = ["Page", "explore", "render", "render_parse", "to_displacy"]
