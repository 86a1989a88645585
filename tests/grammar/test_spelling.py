import pytest

from spacy_cxg.grammar import Spelling

SPLIT = Spelling(split_apostrophes=True, mask_digits=True)


@pytest.mark.parametrize(
    ("tokens", "words"),
    [
        ("I do n't", "i don t"),
        ("CA N’T wo n't 've", "can t won t ve"),
        ("n't , n't", "t , t"),
        ("it 's it ’s", "it s it s"),
        ("L' été jusqu’ à aujourd’hui", "l été jusqu à aujourd'hui"),
        ("' '' ’ \"", "' '' ’ \""),
        ("Cafe\u0301 Straße hy\xadphen", "café straße hyphen"),
    ],
)
def test_published_spelling(tokens, words):
    assert SPLIT.words(tokens.split(), "en") == words.split()


def test_plain_spelling_keeps_contractions():
    assert Spelling().words(["Do", "n’t", "'s"], "en") == ["do", "n't", "'s"]


def test_lower_casing_follows_the_language():
    assert Spelling().words(["ISPARTA", "İzmir", "I\u0307z"], "tr") == ["ısparta", "izmir", "iz"]
    assert Spelling().word("IS", "en") == "is"


@pytest.mark.parametrize("number", ["7", "25.50", "1,000", "10:30", "-3", ".5", "1/2", "٤٢"])
def test_numbers(number):
    assert SPLIT.mask(number) == Spelling().mask(number) == "<num>"


def test_other_words_with_digits():
    assert [SPLIT.mask(word) for word in ["19th", "0th", "five", "."]] == ["00th", None, None, None]
    assert Spelling().mask("19th") is None
