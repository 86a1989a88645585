"""The page of a parse or a production: its meaning, steps, units and search tree.

Start with `view.py`.
"""
