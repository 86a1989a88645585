"""Applying one construction to a transient structure: matching and merging.

Start with `compiling.py`, which turns a construction into the steps that `kernel/` runs.
"""
