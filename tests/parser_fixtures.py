"""Fixtures for the tests of the parser, its heuristics and its commands."""

import json
import runpy

import pytest
from spacy.util import load_config

from spacy_cxg import fcg
from spacy_cxg.training.experiments.runs import train_best

SMALL = {
    f"components.cxg_parser.model.{direction}_{size}_width": 24
    for direction in ("comprehension", "production")
    for size in ("embedding", "hidden")
}


@pytest.fixture(scope="session")
def arithmetic_path(root):
    return root / "examples/arithmetic.yml"


@pytest.fixture(scope="session")
def arithmetic(arithmetic_path):
    return fcg.load_grammar(arithmetic_path)


@pytest.fixture(scope="session")
def sums(root):
    """Return `count` random examples for the arithmetic grammar."""
    examples = runpy.run_path(str(root / "examples/arithmetic.py"))["examples"]
    return lambda count, seed=0: list(examples(count, seed))


@pytest.fixture(scope="session")
def write_jsonl():
    def write(path, rows):
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def small_settings(arithmetic_path, sums, write_jsonl, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sums")
    return {
        **SMALL,
        "vars.grammar": str(arithmetic_path),
        "vars.steps": 60,
        "paths.train": str(write_jsonl(folder / "train.jsonl", sums(300))),
        "paths.dev": str(write_jsonl(folder / "dev.jsonl", sums(5, 1))),
        "training.eval_frequency": 30,
        "training.batcher.size": 16,
        "training.optimizer.learn_rate.initial_rate": 0.03,
        "training.optimizer.learn_rate.warmup_steps": 2,
    }


@pytest.fixture(scope="session")
def small_config(root, small_settings):
    def make(**changes):
        return load_config(root / "configs/parser.cfg", {**small_settings, **changes})

    return make


@pytest.fixture(scope="session")
def trained(small_config, tmp_path_factory):
    """The folder of a pipeline whose heuristics were trained for the arithmetic grammar."""
    folder = tmp_path_factory.mktemp("trained")
    train_best(small_config(), folder)
    return folder / "model-last"


@pytest.fixture(scope="session")
def weights(trained):
    return fcg.Heuristics.from_disk(trained)
