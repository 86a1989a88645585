"""`spacy cxg download`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ...grammar import c2xg, core


def download(
    names: Annotated[list[str], Argument(metavar="NAME", help=", ".join(c2xg.NAMES))],
    wheel: Annotated[
        Path | None,
        Option(help="With no network: the c2xg 1.0 wheel, with wordfreq 3.1.1's in its folder."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Convert again even if installed.")] = False,
) -> None:
    """Install published grammars into the cache."""
    for name in names:
        if name in core.NAMES:
            print(f"{name} comes with the package, and needs no download.")
    for name, path in [(name, c2xg.location(name)) for name in names if name not in core.NAMES]:
        grammar = c2xg.install(name, wheel) if force or wheel else c2xg.load(name)
        print(f"{name} is installed ({len(grammar):,} constructions): {path}")
