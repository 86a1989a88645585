import doctest
import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest
import transformers
from spacy.cli import app
from typer.main import get_command
from typer.testing import CliRunner

import spacy_cxg.cli
from spacy_cxg.ml import architectures
from spacy_cxg.pipeline.constructions import DEFAULT_CONFIG
from spacy_cxg.training.variants import PRESETS

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
SMALL_ENCODER = "google/bert_uncased_L-2_H-128_A-2"
COMMANDS = re.findall(r"\$ python -m spacy (.*?)\n(.*?)```", "".join(PAGES.values()), re.DOTALL)


@pytest.fixture
def scratch(english, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if ">>>" in text])
def test_python_examples(scratch, name):
    if f'"{SMALL_ENCODER}"' in PAGES[name]:
        try:
            transformers.AutoConfig.from_pretrained(SMALL_ENCODER)
        except OSError as error:
            pytest.skip(f"cannot fetch {SMALL_ENCODER}: {error}")
    examples = doctest.DocTestParser().get_doctest(PAGES[name], {}, name, name, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


@pytest.mark.parametrize(("command", "shown"), COMMANDS, ids=[command for command, _ in COMMANDS])
def test_command_examples(scratch, command, shown):
    printed = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False).stdout
    assert doctest.OutputChecker().check_output(shown.strip(), printed.strip(), doctest.ELLIPSIS)


def test_every_setting_and_option_is_documented():
    assert [key for key in DEFAULT_CONFIG if f"`{key}`" not in PAGES["docs/extraction.md"]] == []
    commands = get_command(spacy_cxg.cli.app).commands.values()
    options = [o for c in commands for p in c.params for o in p.opts if o.startswith("--")]
    assert options and [option for option in options if option not in PAGES["docs/cli.md"]] == []


def test_every_architecture_setting_and_variant_is_documented():
    builders = [f for name, f in vars(architectures).items() if name.startswith("build_")]
    settings = {name for f in builders for name in inspect.signature(f).parameters} - {"nO"}
    assert settings and [s for s in settings if f"`{s}" not in PAGES["docs/models.md"]] == []
    variants = {name.removesuffix("_baseline") for name in PRESETS}
    assert [name for name in variants if f"`{name}`" not in PAGES["docs/experiments.md"]] == []


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[name]):
        path = (ROOT / name).parent / target if target else ROOT / name
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
        assert not anchor or anchor in [title.lower().replace(" ", "-") for title in headings]
