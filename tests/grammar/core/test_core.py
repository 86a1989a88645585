"""The grammars that come with the package."""

import runpy
import shutil
import sys

import pytest
import spacy
import srsly

from spacy_cxg import load_grammar
from spacy_cxg.datasets import Corpus
from spacy_cxg.grammar import core, default_grammar
from spacy_cxg.induction.tagger.learning import accuracy
from spacy_cxg.induction.tagger.treebanks import read_treebank
from tests import planted

# Trained models store these, so a name must never come to mean another grammar.
FINGERPRINTS = {
    "core/en-1": "9bd1124d56238877",
    "core/nl-1": "fcb8b72bada25066",
    "core/tr-1": "3d98f4e43a74e5b2",
}


@pytest.mark.parametrize("name", core.NAMES)
def test_each_is_a_credited_grammar_and_no_word_list(name, root):
    grammar = load_grammar(name)
    recipe = srsly.read_yaml(root / "projects/induce/languages.yml")[grammar.lang]
    assert grammar.fingerprint.startswith(FINGERPRINTS[name])
    assert core.location(name).stat().st_size <= 5_000_000 and len(grammar) <= 20_000
    assert min(map(len, grammar)) >= 3
    assert sum(len({s.level for s in each.slots}) > 1 for each in grammar) >= len(grammar) / 2
    assert all(frequency and examples for frequency, examples in grammar.usage.values())
    assert (grammar.meta["name"], grammar.meta["license"]) == (name, "CC BY-SA 4.0")
    assert set(grammar.meta["sources"]) == set(recipe["sources"].values())
    assert grammar.meta["tagger"]["sources"] == recipe["tagger"]["sources"]


@pytest.mark.parametrize(
    ("lang", "text", "found"),
    [
        ("en", "They try too hard to make fancy food.", "too ADJ to VERB"),
        ("nl", "Met betrekking tot het eten heb ik geen klachten.", "met betrekking tot"),
        ("tr", "Çok güzel bir yer.", "ADJ bir NOUN"),
    ],
)
def test_the_defaults_need_no_download(offline, lang, text, found):
    nlp = spacy.blank(lang)
    nlp.add_pipe("cxg_constructions", config={"candidates_key": "all"})
    doc = nlp(text)
    assert found in [span.label_ for span in doc.spans["all"]]
    assert not offline.exists()


def test_the_english_taggers_accuracy(shared_data):
    sentences = read_treebank(Corpus(shared_data / "ud/en_ewt-ud-test.conllu.xz").files)
    right, total = accuracy(default_grammar("en").tagger, sentences, "en")
    assert total == 25_094 and right / total >= 0.91


def test_the_project_builds_a_grammar_from_a_local_folder(root, tmp_path, monkeypatch, capsys):
    shutil.copy(root / "projects/induce/languages.yml", tmp_path)
    recipe = srsly.read_yaml(tmp_path / "languages.yml")["tr"]
    for k, name in enumerate(recipe["sources"]):
        planted.write(tmp_path / f"my data/corpus/tr/{name}.txt", planted.SENTENCES[k:1100:5])
    rows = (f"1\t{word}\t_\t{tag}" + "\t_" * 6 for word, tag in planted.TAGGER.lexicon.items())
    (tmp_path / "my data/ud").mkdir()
    treebank = "\n\n".join(rows)
    for name in [*recipe["treebank"], recipe["test"]]:
        (tmp_path / f"my data/ud/{name}.conllu").write_text(treebank)
    monkeypatch.chdir(tmp_path)
    for step in ("tagger", "grammar", "check"):
        monkeypatch.setattr(sys, "argv", ["", step, "tr", "--local=my data", "--n-process=1"])
        runpy.run_path(str(root / "projects/induce/build.py"), run_name="__main__")
    assert "differs from core/tr-1" in capsys.readouterr().out
    built, shipped = load_grammar("training/tr"), load_grammar("core/tr-1")
    assert built.meta | {"induction": None} == shipped.meta | {"induction": None}
    # The shipped grammars quote public text freely, and do not record that setting.
    settings = shipped.meta["induction"]["settings"] | {"min_quoted": 1}
    assert built.meta["induction"]["settings"] == settings
