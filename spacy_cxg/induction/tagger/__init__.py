"""Learning the rule tagger that fills a grammar's tag slots.

Start with `learning.py`; `treebanks.py` gives it tagged sentences.
"""
