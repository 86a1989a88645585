"""Counts and measures over plain arrays, with no knowledge of docs or grammars.

`association.py` relates two events, and `agreement.py` compares predictions with gold values.
"""
