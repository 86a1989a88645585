"""Helpers for `spacy train`, and experiments made of many runs."""
