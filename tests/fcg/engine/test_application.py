"""Match and merge, on one unit that a first construction has made."""

import pytest

from spacy_cxg import fcg
from tests.fcg.grammars import exchanged, spelled, word, written

TYPES = [
    ["tags", "set"],
    ["facts", "set-of-predicates"],
    ["args", "sequence"],
    ["steps", "sequence-of-predicates"],
    ["pairs", "set-of-feature-value-pairs"],
    ["repeats", "set-of-features"],
]
TOKENS = {"de-render-mode": ":de-render-string-meets"}


def outcomes(unit, lock=(), passive=(), adds=(), types=(), network=None, mode="neighbours"):
    """Return the unit's features after each way of applying the test construction."""
    seed = [["?w", {}, {"#form": [["string", "?w", '"w"']]}]], [["?w", {"is": "seed", **unit}]]
    test = [["?u", dict(passive), {"is": "seed", **dict(lock)}]], [["?u", dict(adds)]]
    data = exchanged({"seed": seed, "test": test}, configuration=TOKENS)
    data["cxns"]["test"]["feature-types"] = list(types)
    grammar = fcg.Grammar.from_ofef({**data, "feature-types": TYPES, "categorial-network": network})
    grammar.configure(category_links=mode)
    results = grammar.comprehend_all("w")
    assert results
    return [
        {k: v for k, v in result.units["w-0"].items() if k not in ("is", "form", "footprints")}
        for result in results
        if "test" in result.applied
    ]


@pytest.mark.parametrize(
    ("unit", "lock", "ways"),
    [
        ({"n": "SG"}, {"N": "sg"}, 1),
        ({"n": "sg"}, {"n": "pl"}, 0),
        ({"n": '"Sg"'}, {"n": '"sg"'}, 0),
        ({"n": '"sg"'}, {"n": "sg"}, 0),
        ({"n": 3}, {"n": 3.0}, 1),
        ({}, {"n": "sg"}, 0),
        ({}, {"n": "?v"}, 1),
        ({"m": "sg"}, {"n": "?v", "m": "?v"}, 0),
        ({"syn": {"a": 1, "b": {"c": 2, "d": 3}}}, {"syn": {"b": {"d": 3}}}, 1),
        ({"syn": {"a": 1}}, {"syn": {"b": "?v"}}, 0),
        ({"syn": {"tags": ["a", "b"]}}, {"syn": {"tags": ["b"]}}, 1),
        ({"tags": ["a", "b", "c"]}, {"tags": ["c", "a"]}, 1),
        ({"tags": ["a"]}, {"tags": ["a", "?v"]}, 0),
        ({"facts": [["r", "a", "b"]]}, {"facts": [["r", "?v", "?v"]]}, 0),
        ({"facts": [["r", "a"], ["s", "a"]]}, {"facts": [["s", "?v"], ["r", "?v"]]}, 1),
        ({"args": ["a", "b"]}, {"args": ["b", "a"]}, 0),
        ({"args": ["a", "b"]}, {"args": ["a"]}, 0),
        ({"steps": [["r", 1], ["s", 2]]}, {"steps": [["r", "?v"], ["s", 2]]}, 1),
        ({"steps": [["r", 1], ["s", 2]]}, {"steps": [["s", 2], ["r", 1]]}, 0),
        ({"pairs": {"a": 1, "b": 2}}, {"pairs": [["b", 2]]}, 1),
        ({"repeats": [["a", 1], ["a", 2]]}, {"repeats": {"a": 2}}, 1),
        ({"repeats": [["a", {"b": 1, "c": 2}]]}, {"repeats": [["a", {"c": 2}]]}, 1),
        ({}, {"tags": False}, 1),
        ({"tags": None}, {"tags": []}, 1),
        ({"tags": ["a"]}, {"tags": "nil"}, 0),
        ({"tags": ["a"]}, {"tags": ["not", "b", "c"]}, 1),
        ({"tags": ["a", "c"]}, {"tags": ["not", "b", "c"]}, 0),
        ({}, {"tags": ["not", "b"]}, 1),
        ({"tags": ["?v"]}, {"tags": ["not", "b"]}, 0),
        ({"tags": ["a", "b"]}, {"tags": ["a", ["NOT", "b"]]}, 0),
        ({"facts": [["r", 1]]}, {"facts": [["not", ["r", "?v"]]]}, 0),
        ({"facts": [["r", 1]], "n": 2}, {"facts": [["not", ["r", "?v"]]], "n": "?v"}, 1),
        ({"syn": {"a": 1}}, {"syn": {"not": ["a", 1]}}, 0),
        ({"syn": {"a": 1}}, {"syn": {"not": ["a", 2]}}, 1),
        ({"n": "sg"}, {"n": ["not", "sg"]}, 0),
    ],
)
def test_match(unit, lock, ways):
    assert len(outcomes(unit, lock)) == ways


@pytest.mark.parametrize("pole", ["passive", "adds"])
@pytest.mark.parametrize(
    ("unit", "merged", "expected"),
    [
        ({}, {"n": "sg"}, [{"n": "sg"}]),
        ({"n": "sg"}, {"n": "pl"}, []),
        ({"n": "?v", "m": "?v"}, {"n": "pl"}, [{"n": "pl", "m": "pl"}]),
        ({"syn": {"a": 1}}, {"syn": {"b": 2}}, [{"syn": {"a": 1, "b": 2}}]),
        ({"syn": {"a": 1}}, {"syn": {"b": 2, "a": 3}}, []),
        ({"tags": ["a"]}, {"tags": ["b", "a"]}, [{"tags": ("a", "b")}]),
        ({"tags": False}, {"tags": ["a"]}, [{"tags": ("a",)}]),
        ({"tags": ["a"]}, {"tags": False}, [{"tags": ("a",)}]),
        ({"tags": ["a"]}, {"tags": ["not", "a"]}, []),
        ({"args": ["a"]}, {"args": ["a", "b"]}, [{"args": ("a", "b")}]),
        ({"args": ["a"]}, {"args": ["b", "a"]}, []),
        (
            {"facts": [["r", 1], ["r", 2]]},
            {"facts": [["r", "?v"]], "n": "?v"},
            [{"facts": (("r", 1), ("r", 2)), "n": n} for n in (1, 2)],
        ),
    ],
)
def test_merge(unit, merged, expected, pole):
    found = outcomes(unit, **{pole: merged})
    assert sorted(found, key=lambda features: str(features.get("n"))) == expected


def test_a_variable_branches_over_a_set():
    found = outcomes({"tags": ["a", "b"]}, {"tags": ["?v"]}, adds={"n": "?v"})
    assert sorted(features["n"] for features in found) == ["a", "b"]


def test_a_lock_binds_the_structures_variable():
    assert outcomes({"n": "?v", "m": "?v"}, {"n": "sg"}) == [{"n": "sg", "m": "sg"}]


@pytest.mark.parametrize("order", [("absent", "n"), ("n", "absent")])
def test_a_missing_feature_binds_nothing_in_the_structure(order):
    [found] = outcomes({"n": "?v", "m": "?v"}, dict.fromkeys(order, "?x"), adds={"copy": "?x"})
    assert found["n"] == found["m"] == found["copy"] and found["n"][0] == "?"


def test_a_construction_overrides_a_feature_type():
    unit, lock = {"args": ["a", "b"]}, {"args": ["b"]}
    assert outcomes(unit, lock, types=[["args", "set"]]) and not outcomes(unit, lock)


def test_a_passive_negation_ignores_the_mark_that_is_being_added():
    assert outcomes({}, passive={"tags": ["not", "m"]}, adds={"tags": ["m"]}) == [{"tags": ("m",)}]


@pytest.mark.parametrize(
    ("mode", "reached"),
    [
        ("neighbours", "abz"),
        ("path", "abcz"),
        ("positive_neighbours", "ab"),
        ("positive_path", "abc"),
        ("any", "abcdz"),
    ],
)
def test_the_categorial_network(mode, reached):
    network = {"nodes": list("abcdz"), "edges": [["b", "a"], ["b", "c"], ["a", "z", False, 0]]}
    unifies = [c for c in "abcdez" if outcomes({"c": "a"}, {"c": c}, network=network, mode=mode)]
    assert "".join(unifies) == reached


def test_two_units_of_a_construction_need_two_units():
    pair = {"?a": {"has": {"cat": "n"}}, "?b": {"has": {"cat": "n"}}}
    grammar = written(
        {"n": word("n", cat="n"), "pair": pair}, comprehension_goals="nothing_applies"
    )
    assert grammar.comprehend("n").applied == ["n"]
    assert grammar.comprehend("n n").applied == ["n", "n", "pair"]


def test_hashed_features_move_from_the_root_once():
    result = written({"a": word("a")}, comprehension_goals="nothing_applies").comprehend("a b")
    assert result.units["a-0"]["form"] == (("string", "a-0", '"a"'),)
    assert result.units["root"]["form"] == (("string", "b-1", '"b"'), ("meets", "a-0", "b-1"))


def test_a_mark_on_the_root_allows_one_application_an_utterance():
    once = {
        "root": {"has": {"footprints": ["not", "done"]}, "adds": {"footprints": ["done"]}},
        "?u": {"has": {"cat": "n"}},
    }
    grammar = written(
        {"n": word("n", cat="n"), "once": once}, comprehension_goals="nothing_applies"
    )
    assert grammar.comprehend("n n n").applied.count("once") == 1


@pytest.mark.parametrize(("mood", "applies"), [("question", False), ("order", True)])
def test_a_nested_negation_in_the_root(mood, applies):
    marker = {**word("a", cat="n"), "root": {"adds": {"syn": {"mood": mood}}}}
    test = {"?u": {"has": {"cat": "n"}}, "root": {"has": {"syn": {"not": {"mood": "question"}}}}}
    assert ("test" in written({"a": marker, "test": test}).comprehend("a").applied) == applies


def test_long_input_is_matched_like_short_input():
    """Beyond two dozen units or predicates, the kernel uses indexes."""
    linked = {
        "?a": {"has": {"cat": "slot", "ref": "?x"}},
        "?b": {"has": {"cat": "end", "ref": "?x"}},
        "?p": {"form": "?a ?b", "adds": {"cat": "end", "ref": "?x"}},
    }
    words = {text: word(text, cat=cat, ref="?x") for text, cat in [("a", "filler"), ("z", "end")]}
    grammar = written({**words, "linked": linked})
    grammar.add_link("filler", "slot")
    for size in (3, 60):
        result = grammar.comprehend("a " * size + "z")
        assert fcg.same_meaning(result.meaning, "a(?x), z(?x)")
        assert result.nodes_created == 2 * size + 2


@pytest.mark.parametrize(
    ("pattern", "text", "spans"),
    [
        ("at", "cat hat", [(1, 3), (5, 7)]),
        ("Cat", "cat", []),
        ("(a+b)*?", "(a+b)*?", [(0, 7)]),
        ("[0-9]{1,9}", "a 120 b 7", [(2, 5), (8, 9)]),
        ("a[?]", "a?", [(0, 2)]),
        (r"a\.", "ab a.", [(3, 5)]),
        ("é😀", "xé😀", [(1, 3)]),
    ],
)
def test_a_pattern_binds_its_offsets(pattern, text, spans):
    grammar = fcg.Grammar.from_ofef(exchanged({"p": spelled(pattern)}))
    result = grammar.comprehend(text, comprehension_goals="nothing_applies")
    assert sorted(predicate[1:] for predicate in result.meaning) == spans


def test_the_text_around_a_pattern_stays():
    result = fcg.Grammar.from_ofef(exchanged({"p": spelled("b")})).comprehend("a b c")
    assert (result.ok, result.leftover) == (False, ["a ", " c"])


def test_the_patterns_of_one_lock_do_not_overlap():
    form = [["sequence", '"ab"', "?a", "?b"], ["sequence", '"bc"', "?c", "?d"]]
    grammar = fcg.Grammar.from_ofef(exchanged({"p": ([["?w", {}, {"#form": form}]],)}))
    assert grammar.comprehend("abbc").ok and not grammar.comprehend("abc").applied


def test_precedes_allows_a_gap():
    pair = {
        "?a": {"has": {"cat": "a"}},
        "?b": {"has": {"cat": "b"}},
        "?p": {"form": ["precedes(?a, ?b)"], "meaning": "pair(?x)"},
    }
    words = {text: word(text, cat=text) for text in "bca"}
    goals = {"comprehension_goals": "nothing_applies", "production_goals": "nothing_applies"}
    grammar = written({**words, "pair": pair}, form="ordered_tokens", **goals)
    assert "pair" in grammar.comprehend("a c b").applied
    assert "pair" not in grammar.comprehend("b c a").applied
    assert grammar.formulate("b(y), a(x), pair(z)").utterance == "a b"


def test_contradictory_order_gives_no_utterance():
    form = 'string(?a, "a"), string(?b, "b"), meets(?a, ?b), meets(?b, ?a)'
    result = written({"w": {"?w": {"form": [form], "meaning": "m(?x)"}}}).formulate("m(x)")
    assert not result.ok and result.reason.endswith("no word order meets the constraints")
