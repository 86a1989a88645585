"""The links and neighbours that a constructicon returns."""

from typing import Literal, NamedTuple, get_args

Kind = Literal["instance", "subpart", "polysemy"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Link(NamedTuple):
    """A link between two constructions, given by their patterns.

    kind: "instance", "subpart" or "polysemy".
    source: The more general or the shorter one. For polysemy, the first in the grammar.
    target: The other one.
    direct: False if an instance or subpart link follows from two others of its kind.
    """

    kind: Kind
    source: str
    target: str
    direct: bool = True


class Neighbour(NamedTuple):
    """A construction, and how far it is from another.

    distance: gamma * semantic + edits (equation 12).
    semantic: The cosine distance, from 0 to 2 (equation 11).
    edits: The multi-level edit distance (algorithm 2).
    """

    pattern: str
    distance: float
    semantic: float
    edits: int
