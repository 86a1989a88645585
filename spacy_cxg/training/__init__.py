"""What `spacy train` needs beside the components, and experiments made of many runs.

`schedule.py` and `augmenters.py` have the functions that the shipped configs name. Start with
`experiments/` for baselines and ensembles, or `heuristics/` for training the parser's search.
"""
