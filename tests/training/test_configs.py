"""Each shipped config trains, is evaluated, is packaged, and runs as a package."""

import json
import re
import shutil

import pytest
import spacy
from spacy.tokens import Span
from spacy.training.initialize import init_nlp
from spacy.util import load_config, load_model_from_config

from spacy_cxg import pair, read_attention
from spacy_cxg.datasets import ReadOptions, convert
from spacy_cxg.errors import AnnotationError, CxGWarning, GrammarError, SettingError
from spacy_cxg.training.augmenters import make_single_aspects
from spacy_cxg.training.experiments.runs import train_best
from spacy_cxg.training.experiments.variants import make_variant
from tests.models import aspect_example, cats_example, save_bert

CASES = {
    "aspects": ("aspects", "aspect_acc", "SPAN F"),
    "reviews": ("aspects", "aspect_joint_f", "NER F"),
    "textcat": ("texts", "cats_acc", "TEXTCAT (macro F)"),
    "textcat_cnn": ("texts", "cats_mcc", "TEXTCAT (macro F)"),
    "pairs": ("pairs", "cats_acc", "TEXTCAT (macro F)"),
    "multilabel": ("label_sets", "cats_macro_f", "TEXTCAT (macro AUC)"),
    "regression": ("scores", "pearson", "TEXTCAT (Pearson)"),
}
NAMED = {"textcat_named": "texts", "pairs_named": "pairs"}


def answer(name, nlp, word):
    text = f"the soup is {word} and here"
    doc = nlp.make_doc(pair("soup", text) if name in ("pairs", "regression") else text)
    if name == "aspects":
        doc.spans["aspects"] = [Span(doc, 1, 2)]
    doc = nlp(doc)
    if "aspects" in doc.spans:
        return {"positive": "good", "negative": "bad"}[doc.spans["aspects"][0].label_]
    if name == "regression":
        return "good" if doc.cats["score"] > 4 else "bad"
    return max(("good", "bad"), key=doc.cats.get)


def test_every_config_has_a_case(root):
    tested_elsewhere = {"parser", "parser_paper", "frames", *NAMED}
    assert {path.stem for path in root.glob("configs/*.cfg")} == {*CASES, *tested_elsewhere}


# `spacy package` leaves its files for the garbage collector to close.
@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("name", CASES)
def test_from_training_to_a_package(name, root, overrides, cli, bert, tmp_path, monkeypatch):
    if "spacy-transformers" in (root / f"configs/{name}.cfg").read_text():
        pytest.importorskip("spacy_transformers", reason="It needs Python 3.11.")
    kind, metric, printed = CASES[name]
    settings = overrides(kind, **{"vars.learn_rate": 0.005, "training.max_epochs": 50})
    settings["initialize.before_init.evaluations"] = 1
    if name != "textcat_cnn":
        settings["vars.encoder"] = shutil.copytree(bert, tmp_path / "encoder")
    cli("train", root / f"configs/{name}.cfg", "--output", tmp_path, settings=settings)
    shutil.rmtree(tmp_path / "encoder", ignore_errors=True)

    best, scores = tmp_path / "model-best", tmp_path / "scores.json"
    table = cli("evaluate", best, settings["paths.dev"], "--output", scores).output
    assert re.search(rf"{re.escape(printed)} +\d", table) and not re.search(r" - *\n", table)
    assert json.loads(scores.read_text())[metric] > 0.95

    cli("package", best, tmp_path, "--name", name, "--version", "1.0", "--build", "none")
    package = tmp_path / f"en_{name}-1.0"
    shutil.copy(package / "meta.json", package / f"en_{name}")  # Its setup.py would.
    monkeypatch.syspath_prepend(package)
    nlp = spacy.util.load_model_from_package(f"en_{name}")
    assert "spacy_cxg[transformers]" in nlp.meta["requirements"]
    layers = {
        layer
        for _, pipe in nlp.pipeline
        if pipe.name != "cxg_constructions"
        for layer in pipe.model.walk()
    }
    encoders = [layer for layer in layers if layer.name in ("wordpiece_encoder", "transformer")]
    assert len(encoders) == (name != "textcat_cnn")
    assert [answer(name, nlp, word) for word in ("good", "bad")] == ["good", "bad"]


@pytest.mark.parametrize(("name", "kind"), NAMED.items())
def test_named_configs_read_constructions_and_frames(
    name, kind, web_sm, root, overrides, bert, tmp_path
):
    changes = {"components.cxg_constructions.grammar": "named/en-1", "training.max_epochs": 30}
    changes["initialize.before_init.evaluations"] = 1
    if kind == "pairs":
        changes |= {"vars.encoder": bert, "vars.learn_rate": 0.005, "training.max_epochs": 50}
    nlp = train_best(
        load_config(root / f"configs/{name}.cfg", overrides(kind, **changes)), tmp_path
    )
    found = read_attention(nlp, nlp("She handed the driver her keys."))
    assert {attention.span.label_ for attention in found} == {"Ditransitive", "hand.01"}
    assert [answer(kind, nlp, word) for word in ("good", "bad")] == ["good", "bad"]
    weights = nlp.config["training"]["score_weights"]
    assert {name: weight for name, weight in weights.items() if weight} == {"cats_acc": 1.0}


def test_pairs_named_is_the_variant_that_was_measured(web_sm, root):
    _, variant = make_variant(load_config(root / "configs/pairs.cfg"), "named")
    shipped = load_config(root / "configs/pairs_named.cfg")
    first, second = (load_model_from_config(own, auto_fill=True) for own in (variant, shipped))
    assert first.pipe_names == second.pipe_names
    assert first.config["components"] == second.config["components"]


def test_training_without_annotating_components(root, overrides, cli):
    settings = overrides("texts", **{"training.annotating_components": "[]"})
    settings["components.textcat.model.tok2vec.hypergraph.layers"] = 1
    with pytest.raises(AnnotationError, match="annotating_components"):
        cli("train", root / "configs/textcat_cnn.cfg", settings=settings)


@pytest.mark.parametrize(
    ("changes", "total", "warmup", "frequency"),
    [
        ({"max_epochs": 50}, 150, 9, 18),
        ({"max_epochs": 1}, 3, 0, 1),
        ({"max_epochs": 50, "max_steps": 32, "eval_frequency": 5}, 33, 2, 5),
        ({"max_epochs": 0, "max_steps": 99}, 100, 6, 12),
    ],
)
def test_the_schedule_follows_the_run(cnn_config, changes, total, warmup, frequency):
    changes = {f"training.{key}": value for key, value in {"batcher.size": 5, **changes}.items()}
    training = init_nlp(cnn_config(**changes)).config["training"]
    schedule = training["optimizer"]["learn_rate"]
    found = schedule["total_steps"], schedule["warmup_steps"], training["eval_frequency"]
    assert found == (total, warmup, frequency)


def test_an_evaluation_always_follows_the_last_step(cnn_config):
    with pytest.warns(CxGWarning, match="eval_frequency is 200, but the run has 4 steps"):
        nlp = init_nlp(cnn_config(**{"training.eval_frequency": 200}))
    assert nlp.config["training"]["eval_frequency"] == 3


def test_a_saved_pipeline_trains_on_and_its_config_suits_another_run(cnn_config, tmp_path):
    nlp = train_best(cnn_config(**{"training.max_epochs": 20, "vars.learn_rate": 0.003}), tmp_path)
    optimizer, before = nlp.resume_training(), nlp("tea").cats
    example = cats_example(nlp, "tea", "good", ["good", "bad"])
    nlp.update([example], sgd=optimizer, annotates=["cxg_constructions"])
    assert optimizer.learn_rate == 0.003 and nlp("tea").cats["good"] > before["good"]
    assert set(nlp.config) == {*cnn_config(), "pretraining"}
    changes = {"training.max_epochs": 2, "vars.learn_rate": 0.5}
    again = init_nlp(load_config(tmp_path / "model-best/config.cfg", changes)).config["training"]
    assert (again["eval_frequency"], again["optimizer"]["learn_rate"]["initial_rate"]) == (1, 0.5)


def test_an_example_for_each_aspect():
    nlp = spacy.blank("en")
    example = aspect_example(nlp, "good tea bad soup", (1, 2, "positive"), (3, 4, "negative"))
    made = list(make_single_aspects()(nlp, example))
    found = [[(s.text, s.label_) for s in own.reference.spans["aspects"]] for own in made]
    assert found == [[("tea", "positive")], [("soup", "negative")]]
    assert len(example.reference.spans["aspects"]) == 2


def test_debug_data(root, overrides, cli):
    config = root / "configs/textcat_cnn.cfg"
    # Twelve docs are too few, which is the one error.
    assert "1 error" in cli("debug", "data", config, settings=overrides("texts"), status=1).output


@pytest.fixture
def wide_bert(tmp_path):
    return save_bert(tmp_path / "wide", hidden_size=256, num_hidden_layers=1)


def test_spacys_own_config_is_refused_early_and_names_init(overrides, cli, wide_bert, tmp_path):
    config, settings = tmp_path / "stock.cfg", overrides("aspects")
    cli("init", "config", config, "--pipeline", "cxg_constructions,cxg_aspects")
    remedy = "python -m spacy cxg init aspects config.cfg"
    name = "components.cxg_aspects.model.encoder.name"
    with pytest.raises(AnnotationError, match=f"annotating_components.*{remedy}"):
        cli("train", config, settings={**settings, name: tmp_path / "never opened"})
    settings |= {name: wide_bert, "training.annotating_components": '["cxg_constructions"]'}
    with pytest.raises(SettingError, match=f"learn_rate is 0.001.*{remedy}"):
        cli("train", config, settings=settings)


def test_initializing_reports_the_aspects(root, overrides, bert, tmp_path, capsys):
    records = [("too hot to drink", 4, 7, "good"), ("a teapot", 2, 5, "bad"), ("a b", 0, 1, "bad")]
    lines = [f"{text},{start},{end},{label}" for text, start, end, label in records]
    (tmp_path / "own.csv").write_text("\n".join(["text,start,end,label", *lines]))
    options = ReadOptions(task="aspects", label_map={"good": "pos", "bad": "neg"})
    convert(tmp_path / "own.csv", tmp_path / "own.spacy", options)
    changes = {"vars.encoder": bert, "paths.train": str(tmp_path / "own.spacy")}
    init_nlp(load_config(root / "configs/aspects.cfg", overrides("aspects", **changes)))
    assert capsys.readouterr().err.splitlines()[-3:] == [
        "cxg_aspects trains on these aspects: 1 positive, 0 neutral, 2 negative.",
        "1 aspect(s) are misaligned: they begin or end inside a token, as 'tea' in 'teapot'. "
        "Their polarity is learned, but ner and spancat cannot find them.",
        "Constructions cover 33% of the aspects.",
    ]


def test_a_grammar_of_another_language(cnn_config):
    with pytest.raises(GrammarError, match="the pipeline's language is 'de'"):
        init_nlp(cnn_config(**{"nlp.lang": "de"}))


def test_a_run_with_no_end(cnn_config):
    with pytest.raises(SettingError, match="no end"):
        init_nlp(cnn_config(**{"training.max_epochs": 0}))
