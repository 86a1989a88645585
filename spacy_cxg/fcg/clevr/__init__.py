"""The CLEVR grammar, and what connects its meanings to CLEVR's programs and scenes.

Start with `grammar.yml`. `conversion.py` turns a meaning into a program, which `executor.py` runs.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..grammar import Grammar
from .conversion import from_program, to_program
from .executor import execute
from .programs import same_program

__all__ = ["answer", "execute", "from_program", "grammar", "same_program", "to_program"]

FOLDER = Path(__file__).parent


@cache
def _shared_grammar() -> Grammar:
    return Grammar.from_disk(FOLDER / "grammar.yml")


def grammar() -> Grammar:
    """Return a copy of the CLEVR grammar, which the caller may change."""
    return _shared_grammar().copy()


def answer(question: str, scene: Mapping[str, Any]) -> Any:
    """Return the answer to a question about a scene, or raise an InputError that says why not."""
    result = _shared_grammar().comprehend(question)
    if not result.ok:
        raise InputError(f"cannot parse the question: {result.reason}.")
    return execute(to_program(result.meaning), scene)
