"""Results recorded from Babel, the reference implementation."""

import json
from pathlib import Path

import pytest

from spacy_cxg import fcg

PATH = Path(__file__).parents[3] / "shared" / "data" / "ofef" / "conformance.json"
CASES = json.loads(PATH.read_text(encoding="utf-8")) if PATH.is_file() else {}

pytestmark = pytest.mark.skipif(not CASES, reason="the recorded results are not here")


@pytest.mark.parametrize("strategy", [None, "depth_first", "breadth_first"])
@pytest.mark.parametrize("name", CASES or ["absent"])
def test_the_solutions_are_babels(name, strategy):
    case = CASES[name]
    grammar = fcg.Grammar.from_ofef(case["grammar"])
    for grammar in [grammar, fcg.Grammar.from_ofef(grammar.to_ofef())]:  # noqa: B020
        for run in case["comprehend_all"]:
            results = grammar.comprehend_all(run["input"], strategy)
            assert len(results) == len(run["solutions"])
            assert grammar.comprehend(run["input"], strategy).ok == bool(results)
            for solution in run["solutions"]:
                assert any(
                    fcg.same_meaning(result.meaning, solution["meaning"])
                    and sorted(result.applied) == sorted(solution["applied"])
                    for result in results
                )
        for run in case["formulate_all"]:
            results = grammar.formulate_all(run["input"], strategy)
            assert sorted((result.words, sorted(result.applied)) for result in results) == sorted(
                (solution["pieces"], sorted(solution["applied"])) for solution in run["solutions"]
            )
