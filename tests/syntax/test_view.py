import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.strings import get_string_id
from spacy.tokens import Doc

from spacy_cxg.errors import AnnotationError
from spacy_cxg.syntax import universal

DUTCH = spacy.blank("nl").vocab


@st.composite
def forests(draw):
    """The heads of a few sentences. Their arcs may cross."""
    heads = []
    for length in draw(st.lists(st.integers(1, 9), min_size=1, max_size=3)):
        order = draw(st.permutations(range(len(heads), len(heads) + length)))
        heads += [0] * length
        for k, token in enumerate(order):
            heads[token] = order[draw(st.integers(0, max(k - 1, 0)))]
    return heads


def ancestors(heads, i):
    found = [i]
    while heads[found[-1]] != found[-1]:
        found.append(heads[found[-1]])
        assert len(found) <= len(heads)
    return found


@given(forests(), st.data())
def test_a_parse_in_ud_passes_through_and_has_its_phrases(heads, data):
    labels = st.sampled_from(["nsubj", "obl:arg", "nmod:poss", "case", "cc", "conj", "punct"])
    deps = ["ROOT" if head == i else data.draw(labels) for i, head in enumerate(heads)]
    pos = ["PUNCT" if dep == "punct" else "NOUN" for dep in deps]
    view = universal(Doc(DUTCH, ["w"] * len(heads), heads=heads, deps=deps, pos=pos))
    assert (view.heads, view.upos, view.converted) == (heads, pos, False)
    assert view.deps == [dep.lower() for dep in deps]
    assert view.dep_ids.tolist() == [*map(get_string_id, view.deps)]
    assert view.upos_ids.tolist() == [*map(get_string_id, pos)]
    for i in range(len(heads)):
        words = [k for k, dep in enumerate(deps) if dep != "punct" and i in ancestors(heads, k)]
        assert view.phrase(i) == (min([i, *words]), max([i, *words]) + 1)


def test_an_empty_doc_has_an_empty_view():
    view = universal(Doc(DUTCH))
    assert (view.heads, view.deps, view.upos, len(view)) == ([], [], [], 0)
    assert view.phrase_edges.shape == (0, 2)


def test_a_doc_with_no_parse_is_refused():
    with pytest.raises(AnnotationError, match=r"no dependency parse.*en_core_web_sm"):
        universal(Doc(DUTCH, ["Zij", "slaapt"]))
