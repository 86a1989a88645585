import json
import runpy
import shlex
import shutil
import sys
import zipfile

import pytest
from spacy.cli import app
from typer.testing import CliRunner
from weasel.util import load_project_config

import spacy_cxg.cli  # noqa: F401 (adds the commands)
from spacy_cxg.fcg import clevr

QUESTIONS = [
    "What color is the cube?",
    "How many red things are behind the sphere?",
    "Is there a small ball?",
    "What color is the cylinder?",
]


def official(questions):
    """The release's layout, with its older names for a node's keys."""
    rows = []
    for family, text in enumerate(questions):
        program = [
            {
                "type": node["function"],
                "inputs": node["inputs"],
                "side_inputs": node["value_inputs"],
            }
            for node in clevr.to_program(clevr.grammar().comprehend(text).meaning)
        ]
        rows.append({"question": text, "program": program, "question_family_index": family})
    return json.dumps({"info": {}, "questions": rows})


@pytest.fixture
def project(root, tmp_path, monkeypatch):
    shutil.copytree(root / "configs", tmp_path / "configs")
    folder = tmp_path / "projects/clevr"
    (folder / "assets").mkdir(parents=True)
    for name in ("project.yml", "data.py", "plot.py"):
        shutil.copy(root / "projects/clevr" / name, folder)
    monkeypatch.chdir(folder)
    return folder


def run(script, monkeypatch):
    """Run a project's command in this process, which has spaCy and torch loaded already."""
    _, *words = shlex.split(script)
    if words[:2] == ["-m", "spacy"]:
        result = CliRunner().invoke(app, words[2:], catch_exceptions=False)
        assert result.exit_code == 0, result.output
    else:
        monkeypatch.setattr(sys, "argv", words)
        runpy.run_path(words[0], run_name="__main__")


@pytest.mark.filterwarnings("ignore::spacy_cxg.errors.CxGWarning")
def test_from_the_official_archive_to_tables_and_plots(project, monkeypatch):
    with zipfile.ZipFile(project / "assets/CLEVR_v1.0_no_images.zip", "w") as archive:
        archive.writestr("CLEVR/questions/CLEVR_train_questions.json", official(QUESTIONS[:3]))
        archive.writestr("CLEVR/questions/CLEVR_val_questions.json", official(QUESTIONS))
    changes = {"vars.steps": 2, "vars.leave_out": 9, "vars.strategies": "depth_first sets"}
    config = load_project_config(project, overrides=changes)
    scripts = {command["name"]: command["script"] for command in config["commands"]}
    for step in config["workflows"]["all"]:
        for script in scripts[step]:
            run(script, monkeypatch)
    table = (project / "metrics/clevr/table.md").read_text()
    assert table.count("4 of 4") == 4
    assert all(f"| {group}" in table for group in ("family left out", "seen", "unseen"))
    assert "cube?" not in (project / "corpus/clevr/solved.jsonl").read_text()
    assert (project / "metrics/clevr/deeper/table.md").read_text().count("300 of 300") == 4
    assert (project / "metrics/clevr/violins.png").read_bytes().startswith(b"\x89PNG")


def test_missing_and_damaged_files_are_named(project, monkeypatch):
    with pytest.raises(SystemExit, match=r"assets has no train\.jsonl or CLEVR_train"):
        run("python data.py assets corpus", monkeypatch)
    (project / "assets/CLEVR_v1.0_no_images.zip").write_bytes(b"PK")
    with pytest.raises(SystemExit, match=r"no_images\.zip: damaged or cut short"):
        run("python data.py assets corpus", monkeypatch)
    for split in ("train", "val"):
        (project / f"assets/CLEVR_{split}_questions.json").write_text('{"questions": [{}]}')
    with pytest.raises(SystemExit, match=r"CLEVR_train_questions\.json: not CLEVR's questions"):
        run("python data.py assets corpus", monkeypatch)
