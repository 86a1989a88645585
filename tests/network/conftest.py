import pytest

from spacy_cxg import Grammar


@pytest.fixture(scope="session")
def like_toy(toy):
    """Makes a grammar of some patterns, with the toy grammar's tagger and classes."""
    return lambda *patterns: Grammar.from_patterns(patterns, base=toy)
