"""Learning the constructions themselves.

In order: `association.py` finds likely edges, `candidates.py` proposes patterns, and `selection.py`
keeps those that give held-out text its shortest description.
"""
