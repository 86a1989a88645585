"""`spacy cxg classes`."""

from typing import Annotated

from typer import Argument, Option

from ...errors import GrammarError, SettingError
from ...grammar import open_grammar
from ..options import GrammarName
from ..reporting import printable


def classes(
    numbers: Annotated[
        list[str] | None,
        Argument(metavar="NUMBER", help="Such as 93. By default, every class in use."),
    ] = None,
    grammar: GrammarName = None,
    lang: Annotated[str, Option("--lang", "-l", help="Use this language's grammar.")] = "en",
    top: Annotated[int, Option(min=1, max=10**9, help="Words to show for each class.")] = 10,
) -> None:
    """Show the commonest words of a grammar's word classes."""
    for text in numbers or ():
        if not (text.strip("<>").isdecimal() and len(text) < 12):
            raise SettingError(f"{text!r} is not a class number. Give one such as 93.")
    loaded = open_grammar(grammar, lang)
    if not loaded.classes:
        raise GrammarError("this grammar has no word classes. Name one that has (--grammar).")
    wanted = [int(text.strip("<>")) for text in numbers or ()]
    for number in wanted or sorted(int(s.value) for s in loaded.slots if s.level == "class"):
        print(f"<{number}>", printable(", ".join(loaded.classes.words(number, top))))
