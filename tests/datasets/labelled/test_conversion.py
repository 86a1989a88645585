import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_cxg.datasets import Dataset, FileFormat, Item, Mark, Task, convert
from spacy_cxg.datasets.labelled.docs import make_doc
from spacy_cxg.datasets.labelled.splitting import split_dev
from spacy_cxg.errors import InputError, OutputError, SettingError


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture
def run(nlp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, output="out.spacy", **settings):
        (tmp_path / "in.spacy").write_text(content, encoding="utf-8")
        convert("in.spacy", output, **{"lang": nlp, **settings})
        return load(output)

    return run


def load(path):
    return list(DocBin().from_disk(path).get_docs(Vocab()))


def test_aspects_survive_storage(run):
    first, second = run(
        "text,term,label\n😀 Cupcakes!,cake,pos\n😀 Cupcakes!,cake,neg\nNothing here,,\n"
    )
    assert [token.text for token in first] == ["😀", "Cup", "cake", "s", "!"]
    spans = [(span.text, span.label_) for span in first.spans["aspects"]]
    assert spans == [("cake", "positive"), ("cake", "negative")]
    assert (first.text, list(second.spans["aspects"])) == ("😀 Cupcakes!", [])
    assert not first.has_annotation("DEP")


@given(text=st.text("an't.😀 \n\xa0", min_size=1, max_size=12), data=st.data())
def test_any_stretch_becomes_an_exact_span(nlp, text, data):
    text += "a"
    letters = st.sampled_from([i for i, character in enumerate(text) if not character.isspace()])
    places = data.draw(st.lists(st.tuples(letters, letters), max_size=3))
    marks = [Mark(min(place), max(place) + 1, "x") for place in places]
    doc = make_doc(nlp, Item(text, 1, marks=marks), Task.aspects, [])
    assert doc.text == text
    assert [(span.start_char, span.end_char, "x") for span in doc.spans["aspects"]] == marks
    edges = {edge for mark in marks for edge in mark[:2]}
    assert {t.idx for t in doc} - edges == {t.idx for t in nlp(text)} - edges


def test_both_files_know_every_class(run):
    docs = run("text,label\na,X\nb,y\nc,z", dev_output="dev.spacy")
    assert len(docs) == 2
    assert {doc.text: doc.cats for doc in docs + load("dev.spacy")} == {
        "a": {"x": 1, "y": 0, "z": 0},
        "b": {"x": 0, "y": 1, "z": 0},
        "c": {"x": 0, "y": 0, "z": 1},
    }


def test_a_scored_pair(run):
    [doc] = run("text1,text2,score\nHi,Ho,0")
    assert (doc.text, doc.cats) == ("Hi\n\nHo", {"score": 0.0})


def dataset_of(texts):
    return Dataset("file", FileFormat.csv, items=[Item(t, i) for i, t in enumerate(texts)])


@given(st.lists(st.sampled_from(["a b", "A  b!", "c", "d", "?"])), st.floats(0.01, 0.99))
def test_the_split_loses_nothing_and_parts_no_text(texts, fraction):
    dataset = dataset_of([*texts, "c", "d"])
    train, dev = split_dev(dataset, fraction, 0)
    assert train and dev and sorted(train + dev, key=lambda item: item.line) == dataset.items
    assert not {item.text[0].lower() for item in train} & {item.text[0].lower() for item in dev}


def test_the_split_depends_on_the_seed_and_not_on_the_order():
    def dev(texts, seed):
        return {item.text for item in split_dev(dataset_of(texts), 0.2, seed)[1]}

    texts = list(map(str, range(100)))
    assert len(dev(texts, 0)) == 20
    assert dev(texts, 0) == dev(texts[::-1], 0) != dev(texts, 1)


def test_a_failure_leaves_both_files_as_they_were(run, tmp_path):
    run("text,score\nold,1")
    with pytest.raises(OutputError, match=r"dev\.spacy: cannot write"):
        run("text,score\na,1\nb,2", dev_output="in.spacy/dev.spacy")
    assert [doc.text for doc in load("out.spacy")] == ["old"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.spacy", "out.spacy"]


def test_a_tokenizer_may_not_shift_offsets(run):
    lossy = spacy.blank("xx")
    lossy.tokenizer = lambda text: Doc(lossy.vocab, text.split())
    with pytest.raises(SettingError, match="line 1: the tokenizer of 'xx' changes the text"):
        run("Good  $T$\ntea\n1", lang=lossy)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"output": "in.spacy"}, "would replace another file"),
        ({"dev_output": "./out.spacy"}, "would replace another file"),
        ({"output": "."}, "this is a folder"),
        ({"output": "out.csv"}, r"end in \.spacy"),
        ({"dev_fraction": 1}, "between 0 and 1"),
        ({"dev_output": "dev.spacy"}, "one text cannot be split"),
        ({"lang": "qqq"}, "no language 'qqq'"),
    ],
)
def test_bad_settings(run, settings, message):
    with pytest.raises((SettingError, InputError), match=message):
        run("text,score\na,1", **settings)
