"""How the constructions of a learned grammar were used in its corpus."""

from typing import NamedTuple


class Usage(NamedTuple):
    """A construction's number of matches, and some of the commonest, in the grammar's spelling."""

    frequency: int
    examples: tuple[str, ...]
