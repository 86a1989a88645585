from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_cxg.fcg import same_meaning

VARIABLES = ["?a", "?b", "?c", "?d"]
TERMS = st.sampled_from([*VARIABLES, "k"])
PREDICATES = st.tuples(st.sampled_from("ppq"), TERMS, TERMS) | st.tuples(st.just("u"), TERMS)


def renamed(meaning, names):
    new = dict(zip(VARIABLES, names, strict=True))
    return [tuple(new.get(term, term) for term in predicate) for predicate in meaning]


@settings(max_examples=200)
@given(st.lists(PREDICATES, min_size=1, max_size=6), st.permutations(VARIABLES), st.data())
def test_against_brute_force(meaning, names, data):
    other = data.draw(st.permutations(renamed(meaning, names)))
    assert same_meaning(meaning, other)
    other[0] = (*other[0][:-1], data.draw(TERMS))
    expected = any(set(renamed(meaning, p)) == set(other) for p in permutations(VARIABLES))
    assert same_meaning(meaning, other) == expected


def rings(*sizes):
    return [
        ("next", f"?{ring}-{k}", f"?{ring}-{(k + 1) % size}")
        for ring, size in enumerate(sizes)
        for k in range(size)
    ]


def test_meanings_whose_variables_all_look_alike():
    assert same_meaning(rings(3, 4, 5), rings(5, 3, 4)[::-1])
    assert not same_meaning(rings(6), rings(3, 3))


def test_interchangeable_variables_need_no_guess_each():
    meaning = [("top", "?t"), *[("part", "?t", f"?x{k}") for k in range(12_000)]]
    assert same_meaning(meaning, meaning[::-1])


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("CAT(?X), on(?x, Mat)", "cat(?y), on(?y, mat)", True),
        ('named(?x, "Sam")', 'named(?x, "sam")', False),
        ('named(?x, "sam")', "named(?x, sam)", False),
        ("cat(?x)", "cat(x)", False),
        ("f(g(?x), ?x)", "f(g(?y), ?z)", False),
        ([("n", 2, None, True)], "n(2.0, nil, t)", True),
    ],
)
def test_terms_compare_as_they_unify(first, second, same):
    assert same_meaning(first, second) == same
