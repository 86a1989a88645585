import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_cxg.errors import GrammarError
from spacy_cxg.grammar import Rule, RuleTagger
from spacy_cxg.grammar._rule_tree import FEATURES
from tests import reference

LEXICON = {"a": "DET", "cat": "NOUN", "cats": "NOUN", "chats": "VERB"}
TAGS = st.sampled_from(["DET", "NOUN", "VERB"])
VALUES = {
    "tag": TAGS | st.just(""),
    "wor": st.sampled_from([*LEXICON, ""]),
    "suf": st.sampled_from(["ts", "at", "ats", "cats", "hats", ""]),
}


@st.composite
def rule_trees(draw):
    rules = []
    for number in range(draw(st.integers(0, 20))):
        features = draw(st.lists(st.sampled_from(FEATURES), min_size=1, max_size=3))
        conditions = {feature: draw(VALUES[feature[:3]]) for feature in features}
        rules.append(Rule(draw(st.integers(-1, number - 1)), conditions, draw(TAGS)))
    return rules


@settings(max_examples=300)
@given(rule_trees(), st.lists(st.sampled_from(list(LEXICON)), max_size=12))
def test_compiled_rules_agree_with_the_reference(rules, words):
    expected = reference.rule_tags(words, [LEXICON[word] for word in words], rules)
    assert RuleTagger(LEXICON, rules=rules)(words) == expected


def test_first_guesses():
    suffixes = {"ed": "VERB", "ated": "ADJ", "ing": "VERB"}
    tagger = RuleTagger({"2nd": "ADJ", "''": "PUNCT"}, suffixes, [], "X", {"“": "''"})
    guesses = {
        **{"2nd": "ADJ", "b52ed": "NUM", "“": "PUNCT", "zzz": "X"},
        **{"rated": "ADJ", "ated": "VERB", "bed": "X", "ring": "VERB", "ing": "X"},
    }
    assert tagger(list(guesses)) == list(guesses.values())


def test_no_rule_changes_a_number():
    tagger = RuleTagger({}, rules=[Rule(-1, {"word+1": ""}, "VERB")])
    assert tagger(["go"]) + tagger(["1,000"]) == ["VERB", "NUM"]


def test_a_deep_tree_needs_no_recursion():
    rules = [Rule(depth - 1, {"word": "a"}, "ADJ") for depth in range(20_000)]
    assert RuleTagger({}, rules=[*rules, Rule(19_999, {"word": "a"}, "X")])(["a"]) == ["X"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Rule(0, {"word": "a"}, "X"), "rule 0 does not come after its parent"),
        (Rule(-2, {"word": "a"}, "X"), "rule 0 does not come after its parent"),
        (Rule(-1, {}, "X"), "no valid condition"),
        (Rule(-1, {"word+3": "a"}, "X"), "unknown feature"),
        (Rule(-1, {"tag": "NN"}, "X"), "unknown tag 'NN'"),
        (Rule(-1, {"word": "a"}, "NN"), "unknown tag 'NN'"),
    ],
)
def test_bad_rules(rule, message):
    with pytest.raises(GrammarError, match=message):
        RuleTagger({}, rules=[rule])
