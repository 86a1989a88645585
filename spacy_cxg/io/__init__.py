"""Users' files: text, JSON, YAML, tables, atomic output and format versions.

Start with `text.py` for reading and `output.py` for writing.
"""
