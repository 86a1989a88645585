"""`python -m spacy cxg`. spaCy imports this module through the `spacy_cli` entry point."""

import spacy.cli
import typer

from .classes import classes
from .compare import compare
from .configs import TAKES_OVERRIDES
from .convert import convert
from .crossvalidate import crossvalidate
from .download import download
from .extract import extract
from .reporting import reporting_errors

app = typer.Typer(help="Construction Grammar: find constructions in text.", no_args_is_help=True)
app.command()(reporting_errors(extract))
app.command()(reporting_errors(convert))
app.command()(reporting_errors(classes))
app.command()(reporting_errors(download))
app.command(context_settings=TAKES_OVERRIDES)(reporting_errors(compare))
app.command(context_settings=TAKES_OVERRIDES)(reporting_errors(crossvalidate))
spacy.cli.app.add_typer(app, name="cxg")
