import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from spacy.cli import app
from typer.testing import CliRunner
from weasel.util import load_project_config

import spacy_cxg.cli  # noqa: F401 (adds the commands)
from spacy_cxg.training.templates import config_names, project_names


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, status=0):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize("name", config_names())
def test_each_config_is_valid_as_it_is_written(name, request):
    printed = run(f"cxg init {name} 'my folder/own.cfg'").stdout
    assert "train 'my folder/own.cfg'" in printed and "configs/" not in printed
    text = Path("my folder/own.cfg").read_text()
    if "spacy-transformers" in text:
        pytest.importorskip("spacy_transformers", reason="It needs Python 3.11.")
    if 'source = "en_core_web_sm"' in text:
        request.getfixturevalue("web_sm")
    paths = "--paths.train a.spacy --paths.dev b.spacy"
    assert "Config is valid" in run(f"debug config 'my folder/own.cfg' {paths}").output
    assert run(f"cxg init {name} -").stdout == text.replace("'my folder/own.cfg'", "config.cfg")


@pytest.mark.parametrize("name", project_names())
def test_each_project_has_all_that_it_names(name):
    run(f"cxg init --project {name} own")
    scripts = [
        line for step in load_project_config(Path("own"))["commands"] for line in step["script"]
    ]
    assert not any("../" in script for script in scripts)
    words = {word for script in scripts for word in shlex.split(script)}
    named = {word for word in words if re.fullmatch(r"[\w/]+\.py|configs/.*", word)}
    assert all(Path("own", word).exists() for word in named)


def test_the_command_that_it_suggests_lists_the_steps():
    suggested = run("cxg init --project glue own").stdout.splitlines()[-1]
    assert b"compare" in subprocess.check_output(
        [sys.executable, *suggested.split()[1:]], cwd="own"
    )


def test_a_changed_file_stops_all_writing_unless_forced():
    run("cxg init --project glue own")
    run("cxg init --project glue own")
    Path("own/project.yml").write_text("mine")
    Path("own/datasets.yml").unlink()
    assert "project.yml: it exists" in run("cxg init --project glue own", 1).stderr
    assert Path("own/project.yml").read_text() == "mine" and not Path("own/datasets.yml").exists()
    run("cxg init --project glue own --force")
    assert "workflows" in Path("own/project.yml").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("aspect own.cfg", "no config 'aspect'. Use one of aspects, "),
        ("--project textcat own", "no project 'textcat'. Use one of aspects, "),
        ("aspects .", "this is a folder"),
    ],
)
def test_mistakes(arguments, message):
    assert message in run(f"cxg init {arguments}", 1).stderr and not list(Path().iterdir())
