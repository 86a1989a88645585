"""The search for a sequence of constructions that solves an input.

Start with `search.py`: it takes a task from `tasks.py`, and `outcomes.py` reads its result.
"""
