"""Users' files: text, JSON, tables, atomic output and format versions.

Start with `text.py` for reading and `output.py` for writing.
"""
