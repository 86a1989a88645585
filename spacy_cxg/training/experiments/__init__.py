"""Experiments made of many runs of `spacy train`.

Start with `comparison.py` for baselines and ablations, or `folds.py` for ensembles.
"""
