"""What the commands that write a page share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from ..datasets import Text, Unit
from ..errors import SettingError
from ..files import STDIN
from .extract import Tags

LangOption = Annotated[str | None, Option("--lang", "-l", help="By default the grammar's, or en.")]
GrammarOption = Annotated[str | None, Option("--grammar", "-g", help="A grammar's name or path.")]
ComponentOption = Annotated[str | None, Option(help="Which one, if several have an R-HGAT layer.")]
UnitOption = Annotated[Unit, Option(help="How much text makes one doc.")]
SentencesOption = Annotated[bool, Option("--sentences", help="Split docs at punctuation.")]
TagsOption = Annotated[Tags | None, Option(help="The grammar's tagger (default), or the model's.")]
EncodingOption = Annotated[str | None, Option(help="The text's, if detection fails.")]


def check_output(output: Path, inputs: Sequence[str | None]) -> None:
    """Refuse an output that would destroy an input, or that is not a file's name."""
    if str(output) == STDIN:
        raise SettingError("this command writes a file. Name one: --output page.html")
    existing = (Path(name) for name in inputs if name and Path(name).exists())
    if output.is_file() and any(map(output.samefile, existing)):
        raise SettingError(f"{output}: the output would replace an input. Choose another name.")


def place(text: Text, files: Sequence[str]) -> str:
    """Name a doc on a page, which may be shared: without the folders of its file."""
    return f"{Path(text.file).name}:{text.line}" if len(files) > 1 else f"line {text.line}"
