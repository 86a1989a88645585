"""What the commands that train share: their options, their config and their table."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import import_code, parse_config_overrides, setup_gpu, show_validation_error
from spacy.util import load_config
from thinc.api import Config

from ..errors import InputError
from ..io.output import atomic_write

TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}
TABLE_FILE = "table.md"

Output = Annotated[
    Path, typer.Option("--output", "-o", help="A folder for the table and each run's results.")
]
Code = Annotated[Path | None, typer.Option(help="A Python file to import first.")]
GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="A GPU, or -1 for the CPU.")]


def open_config(context: typer.Context, path: Path, code: Path | None, gpu_id: int) -> Config:
    """Apply the command line's `--section.key value` pairs, and get ready to train."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such config file.")
    overrides = parse_config_overrides(context.args)
    import_code(code)
    setup_gpu(gpu_id, silent=True)
    with show_validation_error(path):
        return load_config(path, overrides=overrides, interpolate=False)


def show_table(table: str, output: Path) -> None:
    """Print a table, and save it in the output folder."""
    with atomic_write(output / TABLE_FILE) as stream:
        stream.write(table.encode())
    print(table, end="")
