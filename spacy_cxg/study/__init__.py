"""Studying the use of constructions in a corpus.

`count_tables.py` writes documents by constructions as CSV, Parquet or a sparse matrix.
"""
