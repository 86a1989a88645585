import doctest
import inspect
import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
import spacy
import transformers
import yaml
from spacy.cli import app
from typer.main import get_command
from typer.testing import CliRunner

import spacy_cxg.cli
from spacy_cxg.display import render, render_parse
from spacy_cxg.induction import InductionSettings
from spacy_cxg.ml import architectures
from spacy_cxg.training.experiments.variants import PRESETS

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
SMALL_ENCODER = "google/bert_uncased_L-2_H-128_A-2"
COMMANDS = re.findall(r"\$ python -m spacy (.*?)\n(.*?)```", "".join(PAGES.values()), re.DOTALL)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if ">>> " in text])
def test_python_examples(scratch, name, request):
    if re.search(r">>> .*c2xg/", PAGES[name]):
        request.getfixturevalue("english")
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
    settings = spacy.Language.get_factory_meta("cxg_constructions").default_config
    assert [key for key in settings if f"`{key}`" not in PAGES["docs/extraction.md"]] == []
    commands = get_command(spacy_cxg.cli.app).commands.values()
    options = [o for c in commands for p in c.params for o in p.opts if o.startswith("--")]
    assert options and [option for option in options if option not in PAGES["docs/cli.md"]] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("display", inspect.signature(render).parameters),
        ("display", inspect.signature(render_parse).parameters),
        ("induction", [field.name for field in fields(InductionSettings)]),
    ],
    ids=["render", "render_parse", "induce"],
)
def test_every_argument_is_documented(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[f"docs/{page}.md"]] == []


def test_every_architecture_setting_and_variant_is_documented():
    builders = [f for name, f in vars(architectures).items() if name.startswith("build_")]
    settings = {name for f in builders for name in inspect.signature(f).parameters} - {"nO"}
    assert settings and [s for s in settings if f"`{s}" not in PAGES["docs/models.md"]] == []
    variants = {name.removesuffix("_baseline") for name in PRESETS}
    assert [name for name in variants if f"`{name}`" not in PAGES["docs/experiments.md"]] == []


def anchors(path):
    """Return the anchors that GitHub makes of a page's headings."""
    prose = re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    broken = []
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[name]):
        path = (ROOT / name).parent / target if target else ROOT / name
        if not path.exists() or (anchor and anchor not in anchors(path)):
            broken.append(f"{target}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if f"]({name})" not in PAGES["README.md"]] == ["README.md"]


def test_the_citation_is_of_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert citation["version"] == spacy_cxg.__version__
