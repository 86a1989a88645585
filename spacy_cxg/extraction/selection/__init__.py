"""Choosing among overlapping matches: Cond-MC (Xu et al. 2023) and other strategies.

Start with `strategies.py`. `_exact` finds the optimum, and `_annealing` is the paper's method.
"""
