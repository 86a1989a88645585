import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cxg.errors import GrammarError
from spacy_cxg.grammar import WordClasses

WORDS = st.text("abé😀 ", min_size=1, max_size=4)


@given(st.dictionaries(WORDS, st.integers(0, 4), max_size=100), st.lists(st.text("abé\t\n")))
def test_lookup_agrees_with_a_dict(numbers, others):
    members = [[word for word in numbers if numbers[word] == number] for number in range(5)]
    classes = WordClasses(members)
    for word in [*numbers, *others]:
        assert classes.class_of(word) == numbers.get(word)
    assert [classes.words(number, None) for number in range(5)] == members
    assert [classes.words(number, 2) for number in range(5)] == [words[:2] for words in members]


@given(st.binary(max_size=40).map(lambda data: bytes(b"ab\t\n\0\xff"[b % 6] for b in data)))
def test_any_table_is_read_or_refused(table):
    words = table.replace(b"\t", b"\n").split()
    if len(set(words)) == len(words) and table[-1:] in (b"", b"\n"):
        assert len(WordClasses.from_table(table, ["X"])) == table.count(b"\n")
    else:
        with pytest.raises(GrammarError):
            WordClasses.from_table(table, ["X"])


@pytest.mark.parametrize("members", [["Paris"], ["a\tb"], ["a\nb"], [""], "word"])
def test_bad_members(members):
    with pytest.raises(GrammarError, match="class 1 is not a list of lower-case words"):
        WordClasses([["fine"], members])


def test_other_errors():
    with pytest.raises(GrammarError, match="'a' is listed twice"):
        WordClasses([["a"], ["b", "a", "c"]])
    with pytest.raises(GrammarError, match="unknown tag 'NN'"):
        WordClasses([["a"]], tags=["NN"])
    with pytest.raises(GrammarError, match="no word class <1>"):
        WordClasses([["a"]]).words(1)
