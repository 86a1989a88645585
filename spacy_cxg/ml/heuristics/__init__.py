"""Training the search heuristics in torch. `fcg/heuristics/` runs them in NumPy.

Start with `layers.py`.
"""
