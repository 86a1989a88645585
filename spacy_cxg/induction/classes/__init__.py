"""The word classes that fill a grammar's class slots.

`clustering.py` learns them from `vectors.py`'s vectors, and `files.py` reads a user's own.
"""
