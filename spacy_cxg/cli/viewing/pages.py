"""What the commands that write a page share."""

from pathlib import Path

from ...datasets import Corpus, Text
from ...errors import SettingError
from ...io.text import STDIN
from ..options import check_is_no_input


def check_output(output: Path, corpus: Corpus, grammar: str | None) -> None:
    """Refuse an output that would destroy an input, or that is not a file's name."""
    if str(output) == STDIN:
        raise SettingError("this command writes a file. Name one: --output page.html")
    check_is_no_input(output, [*(file.path for file in corpus.files), grammar])


def place(text: Text, corpus: Corpus) -> str:
    """Name a doc on a page, which may be shared: without the folders of its file."""
    return f"{Path(text.file).name}:{text.line}" if len(corpus.files) > 1 else f"line {text.line}"
