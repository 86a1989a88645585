import gzip
import json
from itertools import islice

import pytest
from hypothesis import given, settings

from spacy_cxg import fcg
from spacy_cxg.errors import InputError
from spacy_cxg.fcg import clevr
from tests.fcg.clevr.programs import flatten, programs

SCENE = {
    "objects": [
        {"size": size, "color": color, "material": material, "shape": shape, "3d_coords": [x, y, 0]}
        for size, color, material, shape, x, y in [
            ("large", "red", "metal", "cube", 0, 0),
            ("small", "red", "rubber", "sphere", 1, 2),
            ("small", "blue", "metal", "cylinder", 2, 1),
            ("large", "green", "rubber", "cube", 2.1, 3),
        ]
    ],
    "directions": {
        "left": [-1, 0, 0],
        "right": [1, 0, 0],
        "front": [0, -1, 0],
        "behind": [0, 1, 0],
    },
}
ALL = ("scene", None)


@pytest.fixture(scope="module")
def grammar():
    return clevr.grammar()


def things(shape, source=ALL):
    return ("filter_shape", shape, source)


def place(relation, shape, source=ALL):
    return ("relate", relation, ("unique", None, things(shape, source)))


def program_of(grammar, question, **options):
    result = grammar.comprehend(question, **options)
    assert result.ok, (question, result.reason)
    return clevr.to_program(result.meaning)


def test_the_grammar_is_small_and_each_caller_has_its_own(grammar):
    clevr.grammar().remove("cube-cxn")
    assert "cube-cxn" in clevr.grammar() and len(grammar) <= 200


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many things are there?", 4),
        ("What color is the big shiny block?", "red"),
        ("What is the tiny ball made of?", "rubber"),
        ("How big is the cylinder?", "small"),
        ("There is a thing left of the ball; what shape is it?", "cube"),
        ("How many objects are right of the cylinder?", 0),  # The cube is within the margin.
        ("How many things are both behind the red cube and in front of the green cube?", 2),
        ("What number of things are either cubes or red objects?", 3),
        ("How many other things have the same material as the ball?", 1),
        ("Are there any yellow things?", False),
        ("Is there anything else that has the same color as the sphere?", True),
        ("Are there more cubes than spheres?", True),
        ("Are there fewer cubes than red things?", False),
        ("Is the number of cubes the same as the number of red things?", True),
        ("Is the ball the same size as the cylinder?", True),
        ("Do the ball and the cylinder have the same color?", False),
    ],
)
def test_answers(question, answer):
    found = clevr.answer(question, SCENE)
    assert found == answer and type(found) is type(answer)


def test_listed_relationships_take_precedence():
    scene = {**SCENE, "relationships": {"right": [[], [], [3], []]}}
    assert clevr.answer("How many objects are right of the cylinder?", scene) == 1
    assert clevr.execute(flatten(things("cube")), scene) == [0, 3]


@pytest.mark.parametrize(
    ("question", "scene", "message"),
    [
        ("What color is the cube?", SCENE, "needs exactly one object, and 2 fit"),
        (
            "What color is the cone?",
            SCENE,
            "cannot parse the question: no construction takes 'cone'",
        ),
        ("What color is the ball?", {"things": []}, "the scene is not in CLEVR's format"),
    ],
)
def test_no_answer(question, scene, message):
    with pytest.raises(InputError, match=message):
        clevr.answer(question, scene)


@pytest.mark.parametrize(
    ("phrase", "tree"),
    [
        (
            "cubes left of the ball behind the cylinder",
            things("cube", place("left", "sphere", place("behind", "cylinder"))),
        ),
        (
            "cubes that are left of the ball and behind the cylinder",
            things(
                "cube", ("intersect", None, place("behind", "cylinder"), place("left", "sphere"))
            ),
        ),
        (
            "things that are cubes or balls that are behind the cylinder",
            ("union", None, things("cube"), things("sphere", place("behind", "cylinder"))),
        ),
        (
            "things that are cubes behind the cylinder or balls",
            ("union", None, things("cube", place("behind", "cylinder")), things("sphere")),
        ),
    ],
)
def test_attachment(grammar, phrase, tree):
    assert program_of(grammar, f"Are there any {phrase}?") == flatten(("exist", None, tree))


@pytest.mark.parametrize(
    "question",
    [
        "THERE IS A BALL; WHAT COLOR IS IT?",
        "there is a ball ; what color is it",
        "  There  is a\tball;what color is\xa0it ?\n",
        "There is a ball; what color is it??",
    ],
)
def test_case_spaces_and_the_question_mark_make_no_difference(grammar, question):
    assert program_of(grammar, question) == flatten(
        ("query_color", None, ("unique", None, things("sphere")))
    )


@settings(max_examples=80)
@given(programs(depth=3))
def test_what_is_produced_parses_back(grammar, program):
    meaning = clevr.from_program(program)
    assert clevr.to_program(meaning) == program
    result = grammar.formulate(meaning)
    assert result.ok, result.reason
    parse = grammar.comprehend(result.utterance)
    assert fcg.same_meaning(parse.meaning, meaning) and clevr.to_program(parse.meaning) == program


@pytest.mark.parametrize("strategy", ["sets", "depth_first"])
def test_a_deep_chain_needs_no_backtracking(grammar, strategy):
    tree = ALL
    for _ in range(30):
        tree = place("behind", "sphere", tree)
    program = flatten(("count", None, things("cube", tree)))
    result = grammar.formulate(clevr.from_program(program), strategy)
    parse = grammar.comprehend(result.utterance, strategy)
    assert result.utterance.count("behind the sphere") == 30
    assert clevr.to_program(parse.meaning) == program
    assert result.search_space_size == parse.search_space_size == 1


@pytest.mark.parametrize(
    "source",
    [
        (
            "intersect",
            None,
            ("intersect", None, *[place("left", "cube")] * 2),
            place("left", "cube"),
        ),
        ("intersect", None, things("cube"), things("sphere")),
        things("cube", things("sphere")),
    ],
)
def test_a_program_with_no_unambiguous_wording(grammar, source):
    result = grammar.formulate(clevr.from_program(flatten(("count", None, source))))
    assert (result.ok, result.utterance, result.limit) == (False, "", None)
    assert result.reason.startswith("the grammar has no wording for this meaning; left over: ")


def test_a_long_ungrammatical_question_fails_without_a_search(grammar):
    question = "What color the cube" + " that is behind the small red metal ball" * 5
    result = grammar.comprehend(question)
    assert (result.reason, result.meaning) == ("left over: 'what', '?'", [])
    assert result.nodes_created < 2 * len(result.words)


def test_babels_capitals_and_the_generators_keys():
    program = clevr.to_program("((ASK ?Q ?N) (COUNT ?n ?C) (GET-CONTEXT ?C))")
    generated = [{"type": "scene", "inputs": []}, {"type": "count", "inputs": [0]}]
    assert clevr.same_program(program, generated)
    assert not clevr.same_program(program, flatten(("exist", None, ALL)))


@pytest.mark.parametrize(
    ("meaning", "message"),
    [
        ([], "the meaning is empty"),
        ("get-context(?c)", "has one `ask` predicate, and this has 0"),
        ("ask(?q, ?a), fly(?a)", r"fly\(\?a\) is not a predicate of CLEVR's"),
        ("ask(?q, ?a)", r"no function in the meaning gives \?a"),
        ("ask(?q, ?a), count(?a, ?b), count(?b, ?a)", "depends on itself"),
        ("ask(?q, ?a), get-context(?a), get-context(?b)", "is no part of what the meaning asks"),
        ("ask(?q, ?a), get-context(?a), count(?a, ?b)", "two predicates of the meaning give"),
    ],
)
def test_a_meaning_that_is_no_program(meaning, message):
    with pytest.raises(InputError, match=message):
        clevr.to_program(meaning)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ([], "a program must be a list of 1 to 5,000 functions"),
        ([{"function": "fly"}], "node 0 of the program: CLEVR has no function 'fly'"),
        ([{"function": "count", "inputs": [0]}], "numbers of earlier nodes"),
        (flatten(("query_size", None, ALL)), r"query_size takes \(object\), not \(set\)"),
        (flatten(things("cone")), "takes one of cube, sphere, cylinder, not 'cone'"),
        (
            [{"function": "scene"}, *[{"function": "union", "inputs": [k, k]} for k in range(60)]],
            "as a tree, the program has more than 5,000 functions",
        ),
    ],
)
def test_a_malformed_program(program, message):
    with pytest.raises(InputError, match=message):
        clevr.from_program(program)


def test_a_sample_of_the_development_set(grammar, shared_data):
    with gzip.open(shared_data / "clevr" / "dev.jsonl.gz", "rt") as lines:
        rows = [json.loads(line) for line in islice(lines, 0, None, 15)]
    wanted = {row["scene"] for row in rows}
    with gzip.open(shared_data / "clevr" / "scenes.jsonl.gz", "rt") as lines:
        scenes = {scene["id"]: scene for scene in map(json.loads, lines) if scene["id"] in wanted}
    assert len(rows) == 200
    for row in rows:
        program = program_of(grammar, row["question"])
        assert clevr.same_program(program, row["program"])
        assert clevr.execute(program, scenes[row["scene"]]) == row["answer"]
        wording = grammar.formulate(clevr.from_program(row["program"])).utterance
        assert program_of(grammar, wording) == program


@pytest.mark.parametrize("strategy", ["sets", "depth_first"])
def test_a_chain_of_participles_wastes_no_step(strategy):
    question = "What color is the cube" + " made of the same material as the ball" * 9
    result = clevr.grammar().comprehend(question, strategy)
    assert result.ok and result.search_space_size == 1


def test_a_scenes_values_are_read_in_any_case_or_refused():
    assert clevr.answer("How many red things are there?", {"objects": [{"color": " Red"}]}) == 1
    with pytest.raises(InputError, match="no color 'crimson'"):
        clevr.answer("How many red things are there?", {"objects": [{"color": "crimson"}]})
