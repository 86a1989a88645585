import pytest

from spacy_cxg.errors import InputError
from tests.datasets.labelled.views import aspects, labelled, skipped


def test_labels_of_any_plain_type(read):
    dataset = read('{"text": "a", "label": true}\n\n{"label": 2, "text": 7, "meta": {"x": [1]}}')
    assert labelled(dataset) == [("a", "true"), ("7", "2")]


def test_named_keys_of_a_scored_pair(read):
    columns = {"text": "p", "second_text": "q", "label": "y"}
    assert labelled(read('{"p": "a\\n\\nb", "q": "c", "y": 1.250}', columns=columns)) == [
        ("a\nb\n\nc", 1.25)
    ]


def test_bad_lines_are_reported(read):
    dataset = read(r"""{"text": "a", "label": "x"}
        {"text": "cut
        [1]
        {"text": "b"}
        {"text": "b", "label": NaN}
        {"text": "b", "label": ["x", "y"]}
        {"text": "\ud83d", "label": "x"}
        {"text": "\ud83d\ude00", "label": "y"}""")
    assert labelled(dataset) == [("a", "x"), ("😀", "y")]
    reasons = ["bad_json", "bad_json", "no_label", "no_label", "bad_value", "bad_value"]
    assert skipped(dataset) == list(enumerate(reasons, 2))


@pytest.mark.parametrize(
    "entry",
    [
        '{"term": "tea", "polarity": "positive"}',
        '{"start": 5, "end": 8, "label": "positive"}',
        '{"text": "tea", "from": 5, "to": 8, "label": "positive"}',
    ],
)
def test_a_list_of_aspects(read, entry):
    dataset = read(f'{{"text": "Good tea", "aspects": [{entry}]}}\n{{"text": "Hi", "aspects": []}}')
    assert aspects(dataset) == ["Good [tea] positive"]
    assert ([item.text for item in dataset.items], dataset.skipped) == (["Good tea", "Hi"], [])


def test_a_sentence_and_its_aspects_keep_their_own_labels(read):
    content = (
        '{"text": "a b", "sentiment": "pos", "aspects": [{"term": "a", "label": "neg"}, '
        '{"term": "b"}]}\n{"text": "c", "sentiment": "neg", "aspects": []}'
    )
    assert (aspects(read(content)), skipped(read(content))) == (
        ["[a] b negative"],
        [(1, "no_label")],
    )
    assert labelled(read(content, task="classes")) == [("a b", "pos"), ("c", "neg")]


def test_brackets_in_a_text_are_not_nesting(read):
    text = '\\"' + "[" * 200
    assert read(f'{{"text": "{text}", "score": 1}}').items[0].text == text[1:]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            '[\n{"text": "a", "label": 1},\n{"text": "b", "label": 0}\n]',
            "line 1: this is not JSONL",
        ),
        ('{\n  "text": "a",\n  "label": 1\n}', "line 1: this is not JSONL"),
        ('{"words": "a", "label": 1}', "line 1: no text column among 'words', 'label'"),
        ('{"text": ' + "[" * 100, "line 1: the JSON nests deeper than the limit of 100"),
    ],
    ids=range(4),
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
