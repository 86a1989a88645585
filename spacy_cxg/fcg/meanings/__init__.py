"""Meanings as lists of predicates: reading, writing and comparing them.

Start with `terms.py`.
"""
