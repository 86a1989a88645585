"""The page for exploring a constructicon.

Start with `view.py`.
"""
