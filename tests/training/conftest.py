import itertools
import json

import pytest
from spacy.cli import app
from spacy.util import load_config
from typer.testing import CliRunner

import spacy_cxg.cli  # noqa: F401  (adds the commands)
from spacy_cxg.datasets import convert

POLARITY = {"good": "positive", "bad": "negative"}


@pytest.fixture(scope="session")
def data(tmp_path_factory, toy):
    """A folder with the toy grammar, and one easy data set of each kind."""
    folder = tmp_path_factory.mktemp("data")
    toy.to_disk(folder / "toy")
    parts = itertools.product(["tea", "soup"], POLARITY, ["here", "there", "too hot to drink"])
    rows = [(noun, word, f"the {noun} is {word} and {end}") for noun, word, end in parts]
    kinds = {
        "aspects": [{"text": t, "aspect": n, "label": POLARITY[w]} for n, w, t in rows],
        "texts": [{"text": t, "label": w} for _, w, t in rows],
        "label_sets": [{"text": t, "labels": [n, w]} for n, w, t in rows],
        "pairs": [{"text1": n, "text2": t, "label": w} for n, w, t in rows],
        "scores": [{"text1": n, "text2": t, "score": len(w) + 0.5} for n, w, t in rows],
    }
    for kind, records in kinds.items():
        (folder / f"{kind}.jsonl").write_text("\n".join(map(json.dumps, records)))
        convert(folder / f"{kind}.jsonl", folder / f"{kind}.spacy")
    return folder


@pytest.fixture(scope="session")
def overrides(data):
    def make(kind, **more):
        paths = dict.fromkeys(["paths.train", "paths.dev"], str(data / f"{kind}.spacy"))
        return {**paths, "components.cxg_constructions.grammar": str(data / "toy"), **more}

    return make


@pytest.fixture(scope="session")
def cnn_config(root, overrides):
    def make(layers=1, **more):
        more["components.textcat.model.tok2vec.hypergraph.layers"] = layers
        return load_config(root / "configs/textcat_cnn.cfg", overrides("texts", **more))

    return make


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, settings=None, status=0):
        flags = [part for key, value in (settings or {}).items() for part in (f"--{key}", value)]
        result = CliRunner().invoke(app, [*map(str, [*arguments, *flags])], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
