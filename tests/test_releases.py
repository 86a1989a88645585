"""Whatever a release's manual shows must still be there: names, parameters, flags, functions."""

import dataclasses
import inspect
import json
from functools import reduce
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from typer.main import get_command

import spacy_cxg.cli

LISTS = sorted((Path(__file__).parents[2] / "shared" / "releases").glob("*.json"))


def shown(section):
    """With no list at hand there are no parameters, and pytest skips the test."""
    return [
        pytest.param(name, wanted, id=f"{path.stem}-{name}")
        for path in LISTS
        for name, wanted in json.loads(path.read_bytes())[section].items()
    ]


def lacking(function, wanted):
    """Return the parameters that are gone, or that no longer follow those before them."""
    remaining = iter(inspect.signature(function).parameters)
    return [name for name in wanted if name not in remaining]


@pytest.mark.parametrize(("name", "parameters"), shown("names"))
def test_names(name, parameters):
    module, _, path = name.partition(":")
    *owners, last = path.split(".")
    owner = reduce(getattr, owners, import_module(module))
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    assert hasattr(owner, last) or last in [field.name for field in fields]
    if parameters:
        assert lacking(getattr(owner, last), parameters) == []


@pytest.mark.parametrize(("name", "flags"), shown("commands"))
def test_commands(name, flags):
    command = get_command(spacy_cxg.cli.app).commands[name]
    assert set(flags) <= {flag for parameter in command.params for flag in parameter.opts}


@pytest.mark.parametrize(("name", "parameters"), shown("registered"))
def test_registered_functions(name, parameters):
    group, _, registered = name.partition(":")
    (entry_point,) = entry_points(group=group, name=registered)
    assert lacking(entry_point.load(), parameters) == []
