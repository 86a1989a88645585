"""`spacy cxg bootstrap`."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import show_validation_error

from ...training.heuristics import spiral
from ..configs import Code, GpuId, open_config
from ..options import NProcess
from ..reporting import note


def bootstrap(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config that trains cxg_parser.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder for solved.jsonl and unsolved.jsonl.")
    ],
    rounds: Annotated[int, typer.Option(min=1, help="The most rounds of search.")] = 3,
    n_process: NProcess = -1,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Solve the examples that a search heuristic will learn from, learning between rounds.

    Override the config as for `spacy train`: --paths.train train.jsonl --vars.grammar mine.yml
    """
    loaded = open_config(context, config, code, gpu_id)
    with show_validation_error(config, hint_fill=False):
        spiral.bootstrap(
            loaded, output, rounds=rounds, n_process=n_process, gpu_id=gpu_id, report=note
        )
    note(f"Wrote {output / spiral.SOLVED_FILE}. Train on it with `spacy train`.")
