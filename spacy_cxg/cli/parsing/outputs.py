"""Running `parse` or `formulate` over its inputs, and writing each result as it comes."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import typer

from ...display.parse.view import MAX_RESULTS, render_parse
from ...errors import InputError, SettingError
from ...fcg import Result
from ...io.output import atomic_write
from ...io.text import STDIN
from ...jobs import progress_bar
from ..options import check_is_no_input
from ..reporting import note, printable
from .inputs import Entry

JSONL, HTML = "jsonl", "html"


class Outcome(NamedTuple):
    """A result, how it reads as text, and what else its line of JSONL has."""

    result: Result
    text: str
    more: Mapping[str, Any] = {}


def choose_format(chosen: str | None, output: Path | None, default: str, inputs: list[Any]) -> str:
    if output is None or str(output) == STDIN:
        if chosen == HTML:
            raise SettingError("a page needs a file. Name one: --output parses.html")
        return chosen or default
    check_is_no_input(output, inputs)
    return chosen or {".jsonl": JSONL, ".html": HTML, ".htm": HTML}.get(
        output.suffix.lower(), default
    )


def write_outcomes(
    entries: Iterable[Entry],
    run: Callable[[str], list[Outcome]],
    output_format: str,
    output: Path | None,
) -> None:
    """Go on past an input that fails, say why it did, and then exit with status 1."""
    output = None if str(output) == STDIN else output
    total = failures = 0
    kept: list[tuple[Result, str]] = []
    with atomic_write(output) if output else nullcontext(sys.stdout.buffer) as stream:
        # Results that scroll by are progress enough.
        scrolls = sys.stdout.isatty() and not output
        for entry in entries if scrolls else progress_bar(entries, "", " inputs"):
            total += 1
            try:
                outcomes = run(entry.text)
                reason = outcomes[0].result.reason or outcomes[0].more.get("reason")
            except InputError as error:
                outcomes, reason = [], str(error).removesuffix(".")
            if reason:
                failures += 1
                note(printable(f"Failed: {entry.place}: {reason}."))
            if output_format == HTML:
                # A page may be shared, so it names no folders. One result too many makes it say
                # that it is cut short.
                kept += [(outcome.result, Path(entry.place).name) for outcome in outcomes]
                del kept[MAX_RESULTS + 1 :]
            elif output_format == JSONL:
                rows = [*map(_row, outcomes)] or [{"ok": False, "reason": reason}]
                stream.writelines(json.dumps(row).encode() + b"\n" for row in rows)
            else:
                texts = [outcome.text for outcome in outcomes] or [""]
                stream.write("".join(f"{text}\n" for text in texts).encode(errors="replace"))
            stream.flush()
        if not total:
            raise InputError("the input is empty.")
        if output_format == HTML:
            stream.write(_page(kept).encode())
    if output:
        note(f"Wrote {output}.")
    if failures:
        if total > 1:
            note(f"{failures:,} of {total:,} inputs failed.")
        raise typer.Exit(1)


def _row(outcome: Outcome) -> dict[str, Any]:
    fields = ["ok", "utterance", "meaning", "applied", "nodes_created"]
    fields += [] if outcome.result.ok else ["reason", "limit", "leftover"]
    return {**{name: getattr(outcome.result, name) for name in fields}, **outcome.more}


def _page(named: list[tuple[Result, str]]) -> str:
    page = render_parse([result for result, _ in named], names=[name for _, name in named])
    for notice in page.notices:
        note(notice)
    return page
