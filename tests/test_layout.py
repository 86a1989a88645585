"""The package's shape: small folders that explain themselves, and a light import."""

import ast
import configparser
import re
from importlib.metadata import entry_points
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = sorted(
    path.relative_to(ROOT)
    for path in (ROOT / "spacy_cxg").rglob("*")
    if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi")
)
FOLDERS = sorted({path.parent for path in SOURCES})
SLOT_SIDE = {"grammar", "extraction", "induction", "network"}


@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_a_folder_is_small_and_says_what_it_holds(folder):
    assert len({path.stem for path in SOURCES if path.parent == folder}) <= 15
    assert ast.get_docstring(ast.parse((ROOT / folder / "__init__.py").read_bytes()))


def test_imports_from_and_of_compiled_modules_keep_the_order():
    """import-linter sees neither, so this reads every import by its text."""
    contract = re.search(r"layers = \[(.*?)\]", (ROOT / "pyproject.toml").read_text(), re.DOTALL)
    order = [*re.findall(r"\w+", contract[1]), "_memory"]
    edges = set()
    for path in SOURCES:
        text = (ROOT / path).read_text(encoding="utf-8")
        for module in re.findall(r"^ *from (\.+\w[\w.]*) c?import ", text, re.MULTILINE):
            target = resolve_name(module, ".".join(path.parent.parts))
            if len(path.parts) > 2:
                edges.add((path.parts[1], target.split(".")[1]))
    assert ("extraction", "_memory") in edges
    assert [(a, b) for a, b in edges if order.index(a) > order.index(b)] == []
    assert [b for a, b in edges if a == "fcg" and b in SLOT_SIDE] == []


def test_a_pipeline_that_does_not_use_the_plugin_hardly_pays_for_it(run_python):
    # Other plugins' entry points are left out: spacy-transformers imports YAML and Jinja itself.
    script = """
import sys, spacy
from importlib.metadata import entry_points
before = set(sys.modules)
for entry in entry_points(group="spacy_factories"):
    if entry.name.startswith("cxg_"):
        entry.load()
for name in set(sys.modules) - before:
    print(name, sys.modules[name].__file__.endswith(".py"))
"""
    loaded = dict(map(str.split, run_python(script).splitlines()))
    assert "spacy_cxg.pipeline.factories" in loaded and len(loaded) < 25
    assert set(loaded.values()) == {"True"}
    assert {name.split(".")[0] for name in loaded} <= {"spacy_cxg", "lazy_loader"}


def test_extracting_parsing_and_the_commands_need_no_torch(run_python):
    script = """
import sys
sys.modules["torch"] = None  # Importing it now fails.
from spacy.lang.en import English
import spacy.util, spacy_cxg.cli
# spacy-transformers' entry points would import it.
spacy.util.registry._entry_point_factories.get_all = dict
nlp = English()
nlp.add_pipe("cxg_constructions")
nlp.add_pipe("cxg_parser", config={"strategy": "neural_bindings"})
doc = nlp("What color is the cube?")
print(doc._.cxg_parse.ok, "cxg" in doc.spans)
"""
    assert run_python(script) == "True True"


def test_every_entry_point_is_installed_as_written():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    for group, lines in setup["options.entry_points"].items():
        for line in lines.strip().splitlines():
            name, value = line.split(" = ")
            (entry,) = entry_points(group=group, name=name)
            assert entry.value == value and callable(entry.load())
