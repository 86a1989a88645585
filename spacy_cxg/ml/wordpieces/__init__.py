"""Models over a pretrained encoder's wordpieces, for aspects, pairs and scores.

Start with `heads.py`.
"""
