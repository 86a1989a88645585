import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cxg import fcg
from spacy_cxg.errors import InputError
from spacy_cxg.fcg import clevr

AWKWARD = 'aB1 ,()|\\"?é.-'
SYMBOLS = st.text(AWKWARD, min_size=1, max_size=4).filter(str.strip)
STRINGS = st.text(AWKWARD, max_size=4).map('"{}"'.format)
NUMBERS = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
TERMS = st.recursive(SYMBOLS | STRINGS | NUMBERS, lambda t: st.lists(t, max_size=2).map(tuple))


def meanings(heads, terms, least):
    arguments = st.lists(terms, min_size=least, max_size=3)
    return st.lists(st.builds(lambda h, a: (h, *a), heads, arguments), min_size=least, max_size=6)


@given(meanings(SYMBOLS, TERMS, 0), st.sampled_from(["\n", ", "]))
def test_predicates_read_back_as_they_were(meaning, separator):
    assert fcg.parse_predicates(fcg.format_predicates(meaning, separator)) == meaning


@pytest.mark.parametrize(
    "text", ['a(?x, "b c")\nd(-2)', 'a(?x "b c"), d(-2)', '((a ?x "b c") (d -2))']
)
def test_ways_to_write_predicates(text):
    assert fcg.parse_predicates(text) == [("a", "?x", '"b c"'), ("d", -2)]


def test_lisps_spellings():
    meaning = [("in", "New York", "12", None, True)]
    assert fcg.format_predicates(meaning) == "in(|New York|, |12|, nil, t)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a(?x", "a bracket is not closed"),
        ("a(?x))", "a closing bracket has no opening one"),
        ('a("x)', "a string has no closing quotation mark"),
        ("a (?x)", "'a' is not a predicate"),
        (None, "read from a str"),
    ],
)
def test_malformed_predicates(text, message):
    with pytest.raises(InputError, match=message):
        fcg.parse_predicates(text)


HEADS = st.sampled_from(["a", "b", "mod", "consist", "left-of", "instance", "equal?"])
ARGUMENTS = (
    st.sampled_from(["?x", "?y", "?Y", "?z", "?1", "?p1", "x", "p1", "-", 2, -0.5]) | STRINGS
)


@given(meanings(HEADS, ARGUMENTS, 1), st.sampled_from([None, -1, 2]))
def test_penman_reads_back_as_it_was(meaning, indent):
    meaning.append(("a", "?x"))
    assert fcg.same_meaning(fcg.from_penman(fcg.to_penman(meaning, indent)), meaning)


def test_a_clevr_meaning_in_penman():
    meaning = clevr.grammar().comprehend("Are there more red cubes than balls?").meaning
    read = fcg.from_penman(fcg.to_penman(meaning))
    assert clevr.to_program(read) == clevr.to_program(meaning)


def test_amr():
    text = (
        '# ::snt (sic\n(w / want-01 :ARG0 (b / boy :mod "x") :ARG1 (g / go-02 :ARG0 b :polarity -))'
    )
    meaning = fcg.from_penman(text, role_prefix=":")
    expected = (
        'want-01(?w) :arg0(?w ?b) boy(?b) :mod(?b "x") :arg1(?w ?g) go-02(?g) :arg0(?g ?b) '
        ":polarity(?g -)"
    )
    assert meaning == fcg.parse_predicates(expected)
    assert fcg.to_penman(meaning, None) == text.splitlines()[1].lower()


def test_inverted_roles():
    text = "(b / boy :ARG0-of (r / run) :consist-of flesh)"
    assert fcg.from_penman(text)[1::2] == [("arg0", "?r", "?b"), ("consist-of", "?b", "flesh")]
    kept = fcg.from_penman(text, ":", keep_inverted=True)
    assert kept[1] == (":arg0-of", "?b", "?r") and fcg.to_penman(kept, None) == text.lower()


def test_an_instantiated_meaning_has_its_referents_for_nodes():
    meaning = [["want", "w"], [":arg0", "w", "b"], ["boy", "b"], [":polarity", "w", "-"]]
    assert fcg.to_penman(meaning, None) == "(w / want :arg0 (b / boy) :polarity -)"


@pytest.mark.parametrize("text", ["a()", "a(f(?x))", "a(?x, |b c|)", "a(?x, |1|)", 'a(?x, "b\nc")'])
def test_what_penman_cannot_hold(text):
    with pytest.raises(InputError, match=re.escape(f"{text} cannot be written in Penman")):
        fcg.to_penman(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is not a graph"),
        ("()", "it is not a graph"),
        ("(a / b", "a bracket is not closed"),
        ("(a / b) and (c / d)", "'and' stands outside a graph"),
        ("(a / b))", r"'\)' stands outside a graph"),
        ("(a / b :c)", "a role has no value"),
        ("(a :2 b)", "the node a has arguments but no concept"),
        ("(a / b c)", "Expected"),
        (None, "read from a str"),
    ],
)
def test_malformed_penman(text, message):
    with pytest.raises(InputError, match=message):
        fcg.from_penman(text)
