"""Learning the constructions themselves.

In order: `association.py` finds where they may start and end, `candidates.py` proposes patterns,
and `selection.py` keeps those that give held-out text its shortest description.
"""
