import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cxg import Construction, Grammar, Slot
from spacy_cxg.errors import PatternError


def test_slots_know_their_level_and_value():
    construction = Construction(r" too  ADJ <514> <num> \# \<5> \... \\ c# <3 ")
    assert [(slot.level, slot.value) for slot in construction.slots] == [
        ("word", "too"),
        ("tag", "ADJ"),
        ("class", 514),
        *(("word", word) for word in ["<num>", "#", "<5>", "...", "\\", "c#", "<3"]),
    ]
    assert construction.pattern == r"too ADJ <514> <num> \# \<5> \... \\ c# <3"


@pytest.mark.parametrize(
    ("written", "pattern"),
    [(r"\too", "too"), ("<007>", "<7>"), ("n’t", "n't"), ("cafe\u0301", "café"), ("a\xa0b", "a b")],
)
def test_a_construction_has_one_spelling(written, pattern):
    assert Construction(written).pattern == pattern


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("too ADJJ", "unknown tag 'ADJJ'.* one of ADJ ADP"),
        ("too Adj", "Did you mean ADJ"),
        ("CONJ", "CCONJ or SCONJ"),
        ("I VERB", r"lower case \(i\)"),
        ("UNK", "unknown tag"),
        ("the ... the", "reserved for gaps"),
        ("<number>", "neither a word class"),
        ("#tag", "start of a comment"),
        ("a \\", "backslash"),
        ("a\udcff", "not valid Unicode"),
        (" ", "empty"),
        ("a " * 101, "limit of 100 slots"),
    ],
)
def test_bad_patterns(pattern, message):
    with pytest.raises(PatternError, match=message):
        Construction(pattern)
    with pytest.raises(PatternError, match=message):
        Grammar([pattern])


@given(st.text("a<>#\\.5num", min_size=1, max_size=6))
def test_any_word_can_be_written(word):
    (slot,) = Grammar.from_patterns([Slot.for_word(word)])[0].slots
    assert (slot.level, slot.value) == ("word", word)


@given(st.text("aAX<>#\\.05 \t’\u200b\u0301\u0338", max_size=8))
def test_a_parsed_pattern_parses_to_itself(text):
    try:
        construction = Construction(text)
    except PatternError:
        return
    assert Construction(construction.pattern) == construction
