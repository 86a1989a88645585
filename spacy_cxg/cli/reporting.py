"""Talking to the user: results go to standard output, and all else to standard error."""

import functools
import io
import os
import re
import sys
import warnings
from collections.abc import Callable
from typing import Any, ParamSpec

import typer

from ..errors import CxGError, CxGWarning

P = ParamSpec("P")

# Control characters in a user's text would move the cursor or restyle the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return text as one line that a terminal shows as it is."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def note(*messages: object) -> None:
    """Print messages that are not part of the results, each on a line."""
    for message in messages:
        print(message, file=sys.stderr, flush=True)


def reporting_errors(command: Callable[P, None]) -> Callable[P, None]:
    """Make a command print errors and warnings as plain lines, with no traceback."""

    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        with warnings.catch_warnings():
            warnings.simplefilter("always", CxGWarning)
            warnings.showwarning = _show_warning
            try:
                command(*args, **kwargs)
                sys.stdout.flush()
            except CxGError as error:
                note(f"Error: {error}")
                raise typer.Exit(1) from None
            except BrokenPipeError:  # The reader has stopped, as `head` does.
                _discard_output()
            except OSError as error:
                _discard_output()
                note(f"Error: {error}. Check the free space and the permissions.")
                raise typer.Exit(1) from None

    return run


def _show_warning(message: Warning | str, *args: Any, **kwargs: Any) -> None:
    note(f"Warning: {message}")


def _discard_output() -> None:
    """Python flushes standard output at exit, which would fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
