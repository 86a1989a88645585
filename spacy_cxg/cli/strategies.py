"""`spacy cxg strategies`."""

import gc
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError, SettingError
from ..fcg.examples import read_pairings
from ..output import atomic_write
from ..parallel import progress_bar
from ..training.search_costs import CONTROLS, STANDARD, measure
from ..training.search_tables import cost_tables, csv_lines
from . import fcg_options as options
from .configs import show_table

SEARCHES_FILE = "searches.csv"


def strategies(
    examples: Annotated[Path, Argument(help="JSONL with utterances and their meanings.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A folder for table.md and searches.csv.")
    ] = None,
    names: Annotated[
        str,
        Option("--strategies", help=f"With spaces between. Controls: {', '.join(CONTROLS)}."),
    ] = " ".join(STANDARD),
    by: Annotated[str | None, Option(help="A key of the examples to group them by.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Use only the first examples.")] = None,
    grammar: options.FcgGrammar = None,
    model: options.ParserModel = None,
    heuristics: options.HeuristicsFile = None,
    beam: options.Beam = None,
    max_nodes: options.MaxNodes = None,
    max_seconds: options.MaxSeconds = None,
) -> None:
    """Compare search strategies in both directions: nodes, matches tried and CPU time."""
    chosen = names.lower().replace(",", " ").split()
    if not chosen:
        raise SettingError(f"--strategies is empty. Name some of {', '.join(STANDARD)}.")
    if output and output.is_file():
        raise SettingError(f"{output}: this is a file. Name a folder for the results.")
    limits = {"beam": beam, "max_nodes": max_nodes, "max_seconds": max_seconds}
    parser = options.open_parser(grammar, model, heuristics, None, **limits)
    pairings = list(islice(read_pairings(examples), limit))
    if not pairings:
        raise InputError(f"{examples}: it has no examples.")
    if by and not any(by.lower() in pairing.record for pairing in pairings):
        raise InputError(f"{examples}: no example has the key {by!r}. Check --by.")
    gc.freeze()  # Or a collection that walks the examples would count as some search's time.
    try:
        costs = list(measure(parser, progress_bar(pairings, "", " examples"), chosen, by))
    finally:
        gc.unfreeze()
    if output is None:
        print(cost_tables(costs), end="")
        return
    with atomic_write(output / SEARCHES_FILE) as stream:
        stream.writelines(line.encode() for line in csv_lines(costs))
    show_table(cost_tables(costs), output)
