import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_cxg.errors import InputError
from spacy_cxg.training.experiments import folds

NLP = spacy.blank("en")


def labelled(text, label):
    doc = NLP(text)
    doc.cats = {"y": float(label == "y"), "n": float(label == "n")}
    return doc


@given(st.lists(st.integers(0, 40), min_size=30, max_size=60), st.integers(0, 9))
def test_folds_hold_each_doc_once_and_balance_the_classes(numbers, seed):
    docs = [labelled(f"text {n}", "y" if n % 4 else "n") for n in [*numbers, 41, 42, 43]]
    parts = folds.split_folds(docs, 3, seed)
    assert sorted(id(doc) for part in parts for doc in part) == sorted(map(id, docs))
    texts = [{doc.text for doc in part} for part in parts]
    assert sum(map(len, texts)) == len(set.union(*texts))
    rare = [len({doc.text for doc in part if doc.cats["n"]}) for part in parts]
    assert max(rare) - min(rare) <= 1


def test_too_few_texts():
    with pytest.raises(InputError, match="1 distinct texts for 2 folds"):
        folds.split_folds([labelled("a", "y"), labelled("A!", "y")], 2, 0)


def test_pseudo_labels_need_agreement_and_confidence():
    votes = {"sure": [0.9, 0.8, 1.0], "split": [1.0, 1.0, 0.45], "weak": [0.6, 0.6, 0.6]}
    docs = [labelled(text, "n") for text in votes]
    predictions = [[{"y": p, "n": 1 - p} for p in ps] for ps in votes.values()]
    (doc,) = folds.pseudo_label(docs, predictions, 0.8)
    assert (doc.text, doc.cats, docs[0].cats["n"]) == ("sure", {"y": 1, "n": 0}, 1)


def test_the_test_labels_never_reach_training(root, overrides, cli, data, tmp_path):
    """With every test label wrong, a model that saw none of them gets every one wrong."""
    docs = folds.read_docs(data / "texts.spacy")
    for doc in docs:
        doc.cats = {label: 1 - value for label, value in doc.cats.items()}
    DocBin(docs=docs).to_disk(tmp_path / "test.spacy")
    settings = overrides("texts", **{"training.max_epochs": 30, "vars.learn_rate": 0.005})
    settings["initialize.before_init.evaluations"] = 1
    command = ["cxg", "crossvalidate", root / "configs/textcat_cnn.cfg", "-o", tmp_path]
    command += ["--test", tmp_path / "test.spacy", "--folds", 3, "--pseudo-rounds", 1]
    first = cli(*command, settings=settings)
    cells = [cell.strip() for cell in first.stdout.splitlines()[5].split("|")]
    assert cells[1] == "ensemble" and int(cells[2]) > 6 and cells[3] == "0.00"
    again = cli(*command, settings=settings)
    assert again.stdout == first.stdout and "Pipeline" not in again.stderr


def test_data_without_classes(root, overrides, cli, data, tmp_path):
    command = ["cxg", "crossvalidate", root / "configs/textcat_cnn.cfg", "-o", tmp_path]
    result = cli(*command, "--test", data / "scores.spacy", settings=overrides("texts"), status=1)
    assert "exactly one class" in result.stderr
