import hashlib
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.util import load_config
from weasel.util import load_project_config

from spacy_cxg.cli.options import unquoted
from spacy_cxg.training.experiments.folds import read_docs

PROJECTS = Path(__file__).parents[2] / "projects"
NAMES = sorted(file.parent.name for file in PROJECTS.glob("*/project.yml"))
DATASETS = [
    (file.parent.name, name, dataset)
    for file in sorted(PROJECTS.glob("*/datasets.yml"))
    for name, dataset in srsly.read_yaml(file)["datasets"].items()
]


@pytest.fixture
def checkout(root, tmp_path):
    """A copy whose path has a space, with nothing that an earlier run left."""
    target = tmp_path / "my checkout"
    shutil.copytree(root / "configs", target / "configs")
    for file in [PROJECTS / "prepare.py", *PROJECTS.glob("*/*.yml")]:
        (target / file.parent.relative_to(root)).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target / file.relative_to(root))
    return target


@pytest.fixture
def prepare(checkout, monkeypatch):
    def run(project, *arguments):
        monkeypatch.chdir(checkout / "projects" / project)
        monkeypatch.setattr(sys, "argv", ["prepare.py", *map(str, arguments)])
        runpy.run_path("../prepare.py", run_name="__main__")
        return Path("corpus", arguments[1])

    return run


def table(n_rows):
    return "sentence\tlabel\n" + "".join(f"text {k}\t{k % 2}\n" for k in range(n_rows))


@pytest.mark.parametrize(("project", "name", "dataset"), DATASETS, ids=[d[1] for d in DATASETS])
def test_each_data_set_has_its_assets_and_a_valid_config(prepare, project, name, dataset):
    assets = {a["dest"] for a in srsly.read_yaml(PROJECTS / project / "project.yml")["assets"]}
    files = [dataset[split] for split in ("train", "dev", "test") if split in dataset]
    assert {f"assets/{dataset.get('archive', file)}" for file in files} <= assets
    corpus = prepare(project, "configure", name, "--grammar=mine", "--epochs", 7, "--encoder=")
    if "spacy-transformers" in (corpus / "config.cfg").read_text():
        pytest.importorskip("spacy_transformers", reason="It needs Python 3.11.")
    nlp = spacy.util.load_model_from_config(load_config(corpus / "config.cfg"), auto_fill=True)
    assert (nlp.lang, nlp.config["training"]["max_epochs"]) == (dataset.get("lang", "en"), 7)
    assert nlp.config["vars"]["encoder"].endswith(("-base", "cased"))


@pytest.mark.parametrize("project", sorted({project for project, _, _ in DATASETS}))
def test_each_workflow_names_commands_whose_variables_exist(checkout, project):
    config = load_project_config(checkout / "projects" / project)
    commands = {command["name"]: command["script"] for command in config["commands"]}
    scripts = [commands[step] for steps in config["workflows"].values() for step in steps]
    assert {"all", "compare"} <= set(config["workflows"]) and "${" not in str(scripts)


def test_an_archive_is_fetched_and_unpacked(prepare, checkout, tmp_path):
    with zipfile.ZipFile(tmp_path / "source.zip", "w") as archive:
        archive.writestr("SST-2/train.tsv", table(20))
        archive.writestr("SST-2/dev.tsv", table(4))
    file = checkout / "projects/glue/project.yml"
    url = "https://dl.fbaipublicfiles.com/glue/data/SST-2.zip"
    assert url in file.read_text()
    file.write_text(file.read_text().replace(url, str(tmp_path / "source.zip")))
    corpus = prepare("glue", "convert", "sst2")
    assert [len(read_docs(corpus / f"{s}.spacy")) for s in ("train", "dev", "test")] == [18, 2, 4]


@pytest.mark.parametrize("project", NAMES)
def test_no_asset_is_trusted(project):
    for asset in srsly.read_yaml(PROJECTS / project / "project.yml").get("assets", ()):
        if "github" in asset["url"]:
            assert re.search(r"/[0-9a-f]{40}(/|\.zip$)", asset["url"])
            # GitHub packs a commit's archive anew, so its bytes may change.
            assert "/archive/" in asset["url"] or re.fullmatch("[0-9a-f]{32}", asset["checksum"])
        else:
            assert asset["url"].endswith((".zip", ".xml"))


@pytest.mark.parametrize("project", NAMES)
def test_each_file_that_a_command_reads_is_among_its_deps(project):
    for command in load_project_config(PROJECTS / project)["commands"]:
        words = [word for script in command["script"] for word in shlex.split(script)]
        named = {word for word in words if re.search(r"\.(cfg|spacy|jsonl|csv)$|/model-", word)}
        if {"train", "compare"} & set(words):
            configs = [Path(word) for word in named if word.endswith("/config.cfg")]
            splits = ("train.spacy", "dev.spacy")
            named |= {file.with_name(name).as_posix() for file in configs for name in splits}
        written = command.get("outputs_no_cache", ())
        assert named <= {*command.get("deps", ()), *written}, command["name"]
        # A command with outputs is skipped while its deps are the same.
        assert named or "outputs" not in command


@pytest.mark.parametrize("project", NAMES)
@pytest.mark.parametrize("value", ["", "a", "a b", "C:/Ann's data/x"])
def test_windows_reads_the_commands_as_other_systems_do(project, value):
    known = srsly.read_yaml(PROJECTS / project / "project.yml")["vars"]
    free = {"local", "encoder", "grammar", "overrides", "variants", "metrics", "strategies"}
    changes = {f"vars.{name}": value for name in free & known.keys()}
    for command in load_project_config(PROJECTS / project, overrides=changes)["commands"]:
        for script in command["script"]:
            assert list(map(unquoted, shlex.split(script, posix=False))) == shlex.split(script)


def test_a_changed_grammar_changes_the_deps_of_training(prepare, tmp_path):
    def inputs(pattern):
        (tmp_path / "my patterns").write_text(pattern)
        grammar = f'"{tmp_path / "my patterns"}"'
        corpus = prepare("glue", "configure", "rte", "--grammar", grammar, "--encoder", '""')
        return (corpus / "inputs.txt").read_text()

    assert inputs("a b") == inputs("a b") != inputs("a c")


def test_a_cut_download_is_neither_used_nor_kept(prepare, checkout, tmp_path):
    project, whole, source = checkout / "projects/glue", table(20).encode(), tmp_path / "served"
    config = srsly.read_yaml(project / "project.yml")
    for asset in config["assets"]:
        asset.update(url=str(source), checksum=hashlib.md5(whole).hexdigest())
    srsly.write_yaml(project / "project.yml", config)
    with pytest.raises(SystemExit, match="cannot download"):
        prepare("glue", "convert", "mrpc")
    source.write_bytes(whole[:-9])
    with pytest.raises(SystemExit, match="wrong checksum: the download"):
        prepare("glue", "convert", "mrpc")
    assert not list((project / "assets/glue/MRPC").iterdir())
    source.write_bytes(whole)
    assert len(read_docs(prepare("glue", "convert", "mrpc") / "test.spacy")) == 20
    (project / "assets/glue/MRPC/dev.tsv").write_bytes(whole[:-9])
    with pytest.raises(SystemExit, match=r"wrong checksum: .*dev\.tsv is not the file"):
        prepare("glue", "convert", "mrpc")


def test_a_cut_asset_with_no_checksum_is_refused(prepare, checkout):
    archive = checkout / "projects/glue/assets/glue/RTE.zip"
    archive.parent.mkdir(parents=True)
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("RTE/train.tsv", table(20))
    whole = archive.read_bytes()
    for damaged in (whole[:-1], whole.replace(b"text 7", b"text 8")):
        archive.write_bytes(damaged)
        with pytest.raises(SystemExit, match=r"RTE\.zip: damaged or cut short"):
            prepare("glue", "convert", "rte")
    folder = checkout / "projects/aspects/assets/absa/germeval2017"
    folder.mkdir(parents=True)
    for name in ("dev", "test_syn"):
        cut = "<Documents><Document><text>Gut.</text></Document>"
        (folder / f"{name}-2017-09-15.xml").write_text(cut)
    with pytest.raises(SystemExit, match="the XML is broken"):
        prepare("aspects", "convert", "german_small")


@pytest.mark.parametrize(
    ("own", "chosen", "grammar"),
    [
        ("core/en-1", "", "c2xg/en"),
        (None, "", "c2xg/en"),
        ("named/en-1", "", "named/en-1"),
        ("own.cxn.yml", "", "own.cxn.yml"),
        (["core/en-1", "named/en-1"], "", ["core/en-1", "named/en-1"]),
        ("named/en-1", "mine", "mine"),
    ],
)
def test_a_data_set_replaces_only_the_default_grammar(
    prepare, root, tmp_path, own, chosen, grammar
):
    config, file = load_config(root / "configs/textcat_cnn.cfg"), tmp_path / "own.cfg"
    config["components"]["cxg_constructions"]["grammar"] = own
    config.to_disk(file, interpolate=False)
    corpus = prepare("glue", "configure", "sst2", "--config", file, f"--grammar={chosen}")
    config = load_config(corpus / "config.cfg")
    assert config["components"]["cxg_constructions"]["grammar"] == grammar


def test_one_local_file_is_divided_in_three(prepare, tmp_path):
    (tmp_path / "QNLI").mkdir()
    (tmp_path / "QNLI/dev.tsv").write_text(table(50))
    corpus = prepare("glue", "convert", "qnli_small", "--local", tmp_path)
    texts = [[d.text for d in read_docs(corpus / f"{s}.spacy")] for s in ("train", "dev", "test")]
    assert list(map(len, texts)) == [35, 5, 10] and len(set().union(*texts)) == 50


def test_another_tasks_folder_is_not_taken(prepare, tmp_path):
    (tmp_path / "CoLA").mkdir()
    (tmp_path / "CoLA/train.tsv").write_text(table(20))
    with pytest.raises(SystemExit, match="has no glue/RTE/train"):
        prepare("glue", "convert", "rte", "--local", tmp_path / "CoLA")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["convert", "rest99"], "Use one of rest14"),
        (["convert", "rest14", "--local", "."], "has no absa/three_line/rest14_train.raw"),
        (["configure", "rest14", "--config", "best"], "there is no config 'best'"),
    ],
)
def test_bad_variables(prepare, arguments, message):
    with pytest.raises(SystemExit, match=message):
        prepare("aspects", *arguments)


def test_one_command_goes_from_a_local_folder_to_a_wheel(checkout, data, bert):
    local = checkout / "my data"
    local.mkdir()
    for split in ("train", "test"):
        shutil.copy(data / "aspects.jsonl", local / f"lap14_{split}.raw")
    project = checkout / "projects/aspects"
    settings = {"dataset": "lap14", "local": local, "encoder": bert, "grammar": data / "toy"}
    settings |= {"learn_rate": 0.005, "epochs": 40, "overrides": "system.seed=3 nlp.batch_size=7"}
    flags = [str(part) for key, value in settings.items() for part in (f"--vars.{key}", value)]
    command = [sys.executable, "-m", "spacy", "project", "run", "all", project, *flags]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    assert json.loads((project / "metrics/lap14.json").read_text())["aspect_acc"] > 0.7
    config = load_config(project / "training/lap14/model-best/config.cfg")
    assert (config["system"]["seed"], config["nlp"]["batch_size"]) == (3, 7)
    (wheel,) = project.glob("packages/*/dist/en_cxg_lap14-0.1.0-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read("en_cxg_lap14-0.1.0.dist-info/METADATA").decode()
        assert any(name.endswith("grammar.cxg") for name in archive.namelist())
    assert "[transformers]" in metadata
