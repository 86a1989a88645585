"""Data for the search heuristics, and measuring them (Van Eecke et al. 2022).

`spiral.py` solves the training examples, and `search_costs.py` compares strategies.
"""
