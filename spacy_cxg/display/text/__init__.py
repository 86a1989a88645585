"""The page of constructions over a text, with a trained model's attention.

Start with `view.py`.
"""
