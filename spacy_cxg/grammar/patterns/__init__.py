"""Patterns that people write, such as `too ADJ to VERB`, and their files.

Start with `reading.py`.
"""
