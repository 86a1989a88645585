import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cxg.datasets.pairs import pair, pair_boundary

SPACES = " \t\n\r\v\f\x1c\x85\xa0\u2028\u2029"
TEXTS = st.text("ab" + SPACES, max_size=12)


@pytest.fixture(scope="module")
def nlp(make_nlp):
    return make_nlp(["a b"])


@given(TEXTS, TEXTS)
def test_the_boundary_lies_between_the_two_texts(first, second):
    text = pair(first, second)
    end, start = pair_boundary(text)
    assert text[end:start] == "\n\n"
    assert (text[:end].split(), text[start:].split()) == (first.split(), second.split())
    assert pair_boundary(text[start:]) is None


@given(space=st.text(SPACES, min_size=1, max_size=5))
def test_a_boundary_is_where_the_extractor_ends_a_match(nlp, space):
    text = f"a{space}b"
    assert pair_boundary(text) == (None if nlp(text).spans["cxg"] else (1, len(text) - 1))


def test_single_line_breaks_are_kept():
    assert pair(" a\r\nb ", "c\n \nd\u2029e") == "a\r\nb\n\nc\nd\ne"
