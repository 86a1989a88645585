import json
import runpy
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.util import load_config

from spacy_cxg.training.experiments.folds import read_docs

PROJECTS = Path(__file__).parents[2] / "projects"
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
    nlp = spacy.util.load_model_from_config(load_config(corpus / "config.cfg"), auto_fill=True)
    assert (nlp.lang, nlp.config["training"]["max_epochs"]) == (dataset.get("lang", "en"), 7)
    assert nlp.config["vars"]["encoder"].endswith(("-base", "cased"))


@pytest.mark.parametrize("project", sorted({project for project, _, _ in DATASETS}))
def test_each_workflow_names_commands_whose_variables_exist(checkout, project):
    from weasel.util import load_project_config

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
