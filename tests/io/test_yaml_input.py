import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cxg.errors import GrammarError, InputError
from spacy_cxg.io.yaml_input import parse_yaml

DOCUMENT = """\
# A comment.
name: 1.10
items:
  - true

  - [?a, no]
block: |
  one
  two
later:
  two
  lines
empty:
"""


def test_types_are_jsons():
    assert parse_yaml(DOCUMENT, "f.yml") == {
        "name": 1.1,
        "items": [True, ["?a", "no"]],
        "block": "one\ntwo\n",
        "later": "two lines",
        "empty": None,
    }


def test_every_part_knows_its_line():
    data = parse_yaml(DOCUMENT, "f.yml", as_written=True)
    assert data.lines == {"name": 2, "items": 3, "block": 7, "later": 10, "empty": 13}
    assert (data.line, data["items"].line, data["items"].lines) == (2, 4, [4, 6])
    scalars = [data["name"], data["items"][0], data["block"], data["later"]]
    assert [(text, text.line, text.is_block) for text in scalars] == [
        ("1.10", 2, False),
        ("true", 4, False),
        ("one\ntwo\n", 8, True),
        ("two lines", 11, False),
    ]
    assert data["empty"] is None


def test_merged_keys_have_a_line_and_give_way():
    data = parse_yaml("a: &a {x: 1, y: 1}\nb:\n  <<: *a\n  y: 2", "f.yml")["b"]
    assert (data, data.lines) == ({"x": 1, "y": 2}, {"x": 3, "y": 4})


@given(st.lists(st.text("?a\ue03f\U000f003f\U000f0040 :,", max_size=4), max_size=4))
def test_private_use_characters_stay_apart_from_question_marks(texts):
    assert parse_yaml(json.dumps(texts, ensure_ascii=False), "f.yml") == texts


def test_an_escaped_private_use_character_is_no_question_mark():
    assert parse_yaml(r'["\U000F003F", ?]', "f.yml") == ["\U000f003f", "?"]


LONG = "x" * 10_000


@pytest.mark.parametrize(
    "text",
    [
        f"a: &a {LONG}\nb: [{'*a, ' * 2_000}]",
        f"a: &a [[{LONG}]]\nb: &b [{'*a, ' * 50}]\nc: [{'*b, ' * 50}]",
        f"a: &a {{k: {LONG}}}\nb: [{'{<<: *a}, ' * 2_000}]",
        f"a: &a {LONG}\nb: [{'{*a : 1}, ' * 2_000}]",
    ],
    ids=["text", "lists", "merges", "keys"],
)
def test_aliases_that_repeat_too_much_text(text):
    with pytest.raises(GrammarError, match=r"f.yml, line \d: under '[bc]'.*10,000,000 characters"):
        parse_yaml(text, "f.yml", GrammarError)


def test_aliases_count_towards_nesting():
    def nested(levels):
        return f"- &a {'[' * 30}{']' * 30}\n- {'[' * (levels - 31)}*a{']' * (levels - 31)}"

    assert len(parse_yaml(nested(64), "f.yml")) == 2
    with pytest.raises(InputError, match="line 2: values are nested more than 64 levels deep"):
        parse_yaml(nested(65), "f.yml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\na: 2", "line 2: 'a' stands on line 1 already"),
        ("[a]: 1", "line 1: a key must be a name"),
        ("a:\n  <<: 1", "line 2: under 'a' > '<<': only mappings can be merged"),
        ("a: {b:c}", "line 1: under 'a' > 'b:c': this key has no value"),
    ],
)
def test_what_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_yaml(text, "f.yml")
