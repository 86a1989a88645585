"""The grammars that come with the package. projects/induce/ rebuilds them.

A name always means the same grammar, since training configs refer to it by name. A grammar
that is learned anew gets the next number.
"""

from pathlib import Path

NAMES = ("core/en-1", "core/nl-1", "core/tr-1")
DEFAULTS = {"en": "core/en-1", "nl": "core/nl-1", "tr": "core/tr-1"}


def location(name: str) -> Path:
    """Return the file of one of NAMES."""
    return Path(__file__).with_name(f"{name.removeprefix('core/')}.cxg")
