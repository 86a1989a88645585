from pathlib import Path

import pytest
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_cxg import read_attention
from spacy_cxg.errors import SettingError
from spacy_cxg.statistics.intervals import critical_t, paired_interval
from spacy_cxg.training.experiments.comparison import Comparison
from spacy_cxg.training.experiments.runs import RunKeys, train_best
from spacy_cxg.training.experiments.variants import PRESETS, make_variant


@pytest.mark.parametrize(
    ("freedom", "tabled"),
    [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (9, 2.262), (30, 2.042), (1000, 1.962)],
)
def test_critical_values(freedom, tabled):
    assert critical_t(freedom) == pytest.approx(tabled, abs=5e-4)


def test_the_interval_is_of_the_paired_differences():
    assert paired_interval([11, 52, 93], [10, 50, 90]) == pytest.approx((-0.484, 4.484), abs=1e-3)
    assert paired_interval([1], [2]) is None
    assert critical_t(4, comparisons=5) == pytest.approx(4.604, abs=5e-4)


def test_the_table():
    runs = {"baseline": [0.10, 0.50, 0.90], "hycxg": [0.11, 0.52, 0.93]}
    scores = {name: [{"acc": v, "by": {"x": 1.0}} for v in values] for name, values in runs.items()}
    comparison = Comparison(scores, "test", ["acc"])
    assert comparison.table(["acc", "by.x"]).splitlines()[2:4] == [
        "| baseline | 50.00 ± 40.00 | 100.00 ± 0.00 |       |                |",
        "| hycxg    | 52.00 ± 41.00 | 100.00 ± 0.00 | +2.00 | -0.48 to +4.48 |",
    ]
    with pytest.raises(SettingError, match=r"no score 'f'\. Use one of acc"):
        comparison.table(["f"])


def test_each_preset_is_another_config(root):
    config = load_config(root / "configs/aspects.cfg")
    before = config.to_str()
    assert len({make_variant(config, name)[1].to_str() for name in PRESETS}) == len(PRESETS)
    assert config.to_str() == before


def test_the_named_variant_trains_a_pipeline_that_parses(web_sm, cnn_config, tmp_path):
    _, config = make_variant(cnn_config(**{"training.max_epochs": 1}), "named")
    nlp = train_best(config, tmp_path)
    found = read_attention(nlp, nlp("She handed the driver her keys."))
    assert {attention.span.label_ for attention in found} == {"Ditransitive", "hand.01"}
    assert nlp.meta["performance"]["cats_acc"] > 0


def test_the_report_on_aspects_runs_the_frozen_parser(web_sm, root, overrides, bert, capsys):
    config = load_config(
        root / "configs/aspects.cfg", overrides("aspects", **{"vars.encoder": bert})
    )
    init_nlp(make_variant(config, "named")[1])
    assert "Constructions cover 100% of the aspects" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("written", "layers"),
    [("baseline", 0), ("hycxg", 1), ("select_all", 1), ("named", 1), ("own:nlp.batch_size=3", 0)],
)
def test_presets_switch_on_a_layer_that_the_config_has_off(cnn_config, written, layers):
    _, config = make_variant(cnn_config(layers=0), written)
    assert config["components"]["textcat"]["model"]["tok2vec"]["hypergraph"]["layers"] == layers


def test_a_variant_of_ones_own(cnn_config):
    name, config = make_variant(cnn_config(), "slow:vars.learn_rate=1e-4,nlp.lang=de")
    rate = config.interpolate()["training"]["optimizer"]["learn_rate"]["initial_rate"]
    assert (name, rate, config["nlp"]["lang"]) == ("slow", 1e-4, "de")


def test_the_baseline_of_a_config_that_leaves_the_hypergraph_to_its_defaults(cnn_config):
    config = cnn_config()
    del config["components"]["textcat"]["model"]["tok2vec"]["hypergraph"]
    _, baseline = make_variant(config, "baseline")
    assert baseline["components"]["textcat"]["model"]["tok2vec"]["hypergraph"]["layers"] == 0


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("best", "there is no variant"),
        ("../x:a.b=1", "only letters"),
        ("x:nowhere.key=1", "is not section.key=value"),
        ("x:vars.learning_rate=1", "has no 'learning_rate'"),
        ("one_more_layer", "which this config lacks"),
    ],
)
def test_bad_variants(cnn_config, written, message):
    with pytest.raises(SettingError, match=message):
        make_variant(cnn_config(), written)


def test_a_runs_digest_follows_its_grammar_and_code(cnn_config, tmp_path):
    grammar, code = tmp_path / "patterns.txt", tmp_path / "code.py"
    config = cnn_config(**{"components.cxg_constructions.grammar": str(grammar)})
    digests = set()
    for patterns, source in [("a b", ""), ("a c", ""), ("a c", "x = 1"), ("a b", "")]:
        grammar.write_text(patterns)
        code.write_text(source)
        digests.add(RunKeys(code).make(config))
    assert len(digests) == 3


def test_a_command_reads_each_file_once_for_its_keys(cnn_config, data, monkeypatch):
    read, read_bytes = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or read_bytes(path))
    keys, config, texts = RunKeys(None), cnn_config(), data / "texts.spacy"
    assert len({keys.make(config, texts, texts, fold=fold) for fold in range(3)}) == 3
    assert texts in read and len(read) == len(set(read))


def test_compare_resumes_and_notices_changes(root, overrides, cli, tmp_path):
    settings = overrides("texts", **{"training.max_epochs": 2})
    command = ["cxg", "compare", root / "configs/textcat_cnn.cfg", "-o", tmp_path, "--seeds", 2]
    command += ["--test", settings["paths.dev"]]
    first = cli(*command, settings=settings)
    assert first.stdout == (tmp_path / "table.md").read_text(encoding="utf-8")
    assert [line.split()[1] for line in first.stdout.splitlines()[2:4]] == ["baseline", "hycxg"]
    (tmp_path / "runs/hycxg-1.json").write_text("{")
    again = cli(*command, settings=settings)
    assert (again.stdout, again.stderr.count("already done")) == (first.stdout, 3)
    changed = cli(*command, "--variants", "baseline", settings={**settings, "vars.learn_rate": 0.1})
    assert "already done" not in changed.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Add --paths.train FILE"),
        (
            ["--paths.train", "none.spacy", "--paths.dev", "none.spacy"],
            "none.spacy: no .spacy file",
        ),
        (["--variants", "hycxg hycxg"], "distinct names"),
    ],
)
def test_compare_with_bad_arguments(root, cli, tmp_path, arguments, message):
    config = root / "configs/textcat_cnn.cfg"
    assert message in cli("cxg", "compare", config, "-o", tmp_path, *arguments, status=1).stderr
