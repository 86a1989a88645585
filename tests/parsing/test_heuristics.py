import io
import json
from statistics import fmean

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_cxg import fcg
from spacy_cxg.errors import AnnotationError, CxGWarning, ModelError
from spacy_cxg.fcg import clevr
from spacy_cxg.fcg.examples import Pairing
from spacy_cxg.fcg.learned import LEARNED_STRATEGIES
from spacy_cxg.fcg.learned.priming import by_uses, strengthen
from spacy_cxg.fcg.learned.sequences import Reading, reverse_polish
from spacy_cxg.fcg.learned.traces import Lesson, replay, solve
from spacy_cxg.fcg.tasks import production_task
from spacy_cxg.ml.search import step_losses
from spacy_cxg.training.corpus import as_example
from spacy_cxg.training.runs import train_best

DIRECTIONS = ["comprehension", "production"]


def mean_size(grammar, rows, heuristic):
    results = [grammar.comprehend(row["utterance"], heuristic=heuristic) for row in rows]
    assert all(map(fcg.same_meaning, (r.meaning for r in results), (r["meaning"] for r in rows)))
    return fmean(result.search_space_size for result in results)


def test_training_cuts_the_search_on_new_examples(arithmetic, weights, sums):
    rows = sums(40, seed=2)
    learned = mean_size(arithmetic, rows, weights.heuristic("neural_bindings"))
    untrained = mean_size(arithmetic, rows, weights.untrained().heuristic("neural_bindings"))
    assert learned - 1 < 0.3 * (min(untrained, mean_size(arithmetic, rows, None)) - 1)


@pytest.mark.parametrize("strategy", LEARNED_STRATEGIES)
def test_a_bad_heuristic_loses_no_solution(arithmetic, weights, strategy):
    bad, text = weights.untrained().heuristic(strategy), "what is one minus two times minus three"
    (expected,) = arithmetic.comprehend_all(text)
    (found,) = arithmetic.comprehend_all(text, heuristic=bad)
    assert fcg.same_meaning(found.meaning, expected.meaning)
    wordings = [
        {result.utterance for result in arithmetic.formulate_all(found.meaning, heuristic=guide)}
        for guide in (None, bad)
    ]
    assert wordings[0] == wordings[1] and len(wordings[0]) > 1


@pytest.mark.parametrize("strategy", ["neural", "neural_bindings"])
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_numpy_gives_the_probabilities_that_torch_trains(
    arithmetic, weights, sums, strategy, direction
):
    """One input at a time, through the search's own calls, against a padded batch."""
    control = weights.untrained()
    network, guide = control.networks[strategy][direction], control.heuristic(strategy)
    rows = {name: row for row, name in enumerate(control.constructions)}
    lessons, expected = [], []
    for row in sums(4):
        source = row["utterance" if direction == "comprehension" else "meaning"]
        trace = solve(arithmetic, direction, row["utterance"], row["meaning"], None, None, {})
        lessons.append(replay(arithmetic, direction, source, trace, rows))
        search = arithmetic.search(direction, source)
        state = guide.start(search.task, arithmetic.inventory(direction))
        structure = search.nodes[0].structure
        for name, which, result in trace:
            matches = search.applier.all_matches(structure, search.stages[0].programs)
            match = [match for match in matches if match.program.name == name][which]
            gains = guide.score_constructions(state, structure, [match.program])
            gains = gains or [guide.score_matches(state, structure, matches)[matches.index(match)]]
            expected.append(-np.log(gains[0]))
            structure = search.applier.merge(structure, match)[result]
            state = guide.advance(state, match)
    tensors = {name: torch.from_numpy(values) for name, values in network.weights.items()}
    losses = step_losses(tensors, [network.rows(x.tokens) for x in lessons], lessons, 0.0)
    assert losses.tolist() == pytest.approx(expected, abs=1e-4)


def test_a_child_is_worth_its_parent_and_the_priming_share(arithmetic, weights):
    result = arithmetic.comprehend("what is one plus two", heuristic=weights.heuristic("priming"))
    for parent, name, _, value in result.tree[1:]:
        uses, chances = weights.priming["comprehension"][result.tree[parent].construction][name]
        assert value == pytest.approx(result.tree[parent].value + uses / chances)
    assert result.ok and result.tree[result.node].value > 0


def test_a_priming_link_counts_uses_and_chances():
    # Step, construction: b matches twice at the start, and is passed over for a.
    choices = np.array([[0, 0], [0, 1], [0, 1], [1, 1], [1, 0]])
    priming = {}
    for chosen in ([0, 3], [0, 4]):
        strengthen(priming, Lesson([], choices, np.array(chosen)), ["a", "b"])
    assert priming == {None: {"a": [2, 2], "b": [0, 2]}, "a": {"a": [1, 2], "b": [1, 2]}}
    assert by_uses({"a": {"a": [1, 9], "b": [3, 3]}}) == {"a": {"a": [1, 4], "b": [3, 4]}}


def test_clevr_meanings_are_read_in_reverse_polish():
    grammar = clevr.grammar()
    task = production_task(grammar.comprehend("What size is the red cube?").meaning)
    assert Reading(task, grammar.inventory("production")).tokens == [
        *("get-context", "filter[color,red]", "filter[shape,cube]", "unique"),
        *("query[attribute,size]", "ask"),
    ]


@settings(max_examples=100)
@given(st.lists(st.lists(st.sampled_from(["?a", "?b", "?c", "red"]), max_size=3), max_size=6))
def test_any_meaning_has_a_linearisation(arguments):
    items = production_task([(f"p{k}", *terms) for k, terms in enumerate(arguments)]).items
    tokens, places = reverse_polish(items, {"red"})
    assert set(places) == set(range(len(tokens))) and len(places) == len(items)
    assert reverse_polish(items[::-1], {"red"}) == (tokens, places[::-1])


@pytest.mark.parametrize("strategy", LEARNED_STRATEGIES)
def test_unknown_words_and_predicates_are_reported(strategy):
    grammar = clevr.grammar()
    guide = fcg.load_heuristic(strategy, grammar)
    assert grammar.comprehend("Is there a red zebra?", heuristic=guide).leftover == ["zebra"]
    assert "bark" in grammar.formulate([("bark", "?x", ("loud", 3))], heuristic=guide).reason
    assert "empty" in grammar.formulate([], heuristic=guide).reason


def test_the_packaged_weights_are_small_and_hold_no_pickle():
    path = clevr.FOLDER / "heuristics.npz"
    with np.load(path, allow_pickle=False) as arrays:
        assert {arrays[name].dtype.kind for name in arrays} == {"f", "u"}
    assert path.stat().st_size < 8_000_000


def changed(weights, **arrays):
    stream = io.BytesIO()
    np.savez(stream, **{**np.load(io.BytesIO(weights.to_bytes())), **arrays})
    return stream.getvalue()


def test_damaged_and_newer_files_are_refused(weights):
    query = "neural.production.query"
    newer = np.frombuffer(json.dumps({"format_version": 2}).encode(), np.uint8)
    for data, message in [
        (weights.to_bytes()[:5000], "damaged"),
        (changed(weights, **{query: np.zeros((24, 3))}), "wrong shape"),
        (changed(weights, **{query: np.full((24, 24), np.nan)}), "not finite"),
        (changed(weights, **{query: np.array([{}])}), "allow_pickle"),
        (changed(weights, header=newer), "Upgrade"),
    ]:
        with pytest.raises(ModelError, match=message):
            fcg.Heuristics.from_bytes(data)


def test_the_same_seed_gives_the_same_weights_from_jsonl_and_from_docs(
    small_config, sums, write_jsonl, tmp_path
):
    rows, nlp = sums(8), spacy.blank("en")
    pairings = [Pairing(row["utterance"], row["meaning"], row, 0) for row in rows]
    docs = [as_example(nlp, pairing).reference for pairing in pairings]
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "train.spacy")
    files = [write_jsonl(tmp_path / "train.jsonl", rows), tmp_path / "train.spacy"]
    results = []
    for file, seed in [(files[0], 0), (files[1], 0), (files[0], 1)]:
        changes = {"paths.train": str(file), "vars.steps": 3, "system.seed": seed}
        train_best(small_config(**changes), tmp_path / "out")
        results.append(fcg.Heuristics.from_disk(tmp_path / "out/model-last").to_bytes())
    assert results[0] == results[1] != results[2]


def test_training_counts_and_lists_what_it_cannot_solve(small_config, sums, write_jsonl, tmp_path):
    bad = {**sums(1)[0], "utterance": "What is ten?"}
    file = write_jsonl(tmp_path / "train.jsonl", [*sums(3, 1), bad])
    with pytest.warns(CxGWarning, match="1 training search"):
        train_best(small_config(**{"paths.train": str(file), "vars.steps": 3}), tmp_path)
    listed = json.loads((tmp_path / "model-last/cxg_parser/unsolved.jsonl").read_text())
    assert listed["direction"] == "comprehension" and "'ten'" in listed["reason"]


def test_docs_without_meanings_are_refused(small_config, tmp_path):
    DocBin(docs=[spacy.blank("en")("What is one?")]).to_disk(tmp_path / "train.spacy")
    with pytest.raises(AnnotationError, match="store_user_data=True"):
        init_nlp(small_config(**{"paths.train": str(tmp_path / "train.spacy")}))


def test_the_papers_config_has_its_sizes_and_learns(root, small_settings):
    kept = {key: small_settings[key] for key in ("vars.grammar", "paths.train", "paths.dev")}
    config = load_config(root / "configs/parser_paper.cfg", {**kept, "corpora.train.limit": 2})
    nlp = init_nlp(config)
    networks = nlp.get_pipe("cxg_parser").heuristics.networks["neural"]
    sizes = [(n.weights["words"].shape[1], len(n.weights["query"])) for n in networks.values()]
    assert sizes == [(100, 512), (300, 256)]
    examples = list(spacy.registry.resolve(config.interpolate()["corpora"])["train"](nlp))
    optimizer = nlp.create_optimizer()
    losses = [nlp.update(examples, sgd=optimizer)["cxg_parser"] for _ in range(3)]
    assert losses[2] < losses[0]
