"""Finding every match of a grammar's constructions.

`symbols.py` numbers the slots, `_reader` turns a doc into those numbers, and `_trie` matches them.
"""
