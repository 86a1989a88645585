"""Labelled data sets, turned into training docs by `convert`.

Start with `reading.py`, which tells the format and calls its reader; `records.py` has the result.
"""
