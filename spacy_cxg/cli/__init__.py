"""`python -m spacy cxg`. spaCy imports this module through the `spacy_cli` entry point.

A module of this package is a command if it defines a function of its own name.
"""

import importlib
import inspect
import pkgutil

import spacy.cli
import typer

from .configs import TAKES_OVERRIDES
from .reporting import reporting_errors

app = typer.Typer(help="Construction Grammar: find constructions in text.", no_args_is_help=True)


def _add_commands() -> None:
    for module in pkgutil.iter_modules(__path__):
        command = getattr(importlib.import_module(f"{__name__}.{module.name}"), module.name, None)
        if inspect.isfunction(command):
            types = [p.annotation for p in inspect.signature(command).parameters.values()]
            settings = TAKES_OVERRIDES if typer.Context in types else None
            app.command(context_settings=settings)(reporting_errors(command))


_add_commands()
spacy.cli.app.add_typer(app, name="cxg")
