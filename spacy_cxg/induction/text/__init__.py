"""A corpus as arrays of numbers, tokenized once for all stages of a run.

Start with `shards.py`.
"""
