"""The constructions of a result, as a chart of the words or predicates that each covers."""

from dataclasses import dataclass
from typing import NamedTuple

from ...fcg import Result
from ...fcg.engine.inventory import COMPREHENSION
from .terms import pieces_of, shortened

MAX_STEPS, MAX_COLUMNS = 200, 100
_MAX_WORD_CHARS, _MAX_TERMS = 40, 6


class Column(NamedTuple):
    """A word, or a predicate's name over its arguments."""

    lines: list[str]
    is_left_over: bool


class Run(NamedTuple):
    """Neighbouring cells of one kind: "takes", "covers", or "" for neither."""

    start: int
    length: int
    kind: str
    opens: bool
    closes: bool


@dataclass
class Chart:
    columns: list[Column]
    rows: list[tuple[str, list[Run]]]
    items: int


def chart_of(result: Result) -> Chart:
    """Chart the first `MAX_STEPS` constructions over the first `MAX_COLUMNS` of the input."""
    if result.direction == COMPREHENSION:
        items = len(result.words)
        headings = [[word] for word in result.words[:MAX_COLUMNS]]
    else:
        items = len(result.meaning)
        terms = (pieces_of(predicate, True) for predicate in result.meaning[:MAX_COLUMNS])
        headings = [[p.text for p in pieces if p.kind != "mark"] for pieces in terms]
    taken = {place for application in result.applications for place in application.takes}
    columns = [
        Column(
            [shortened(line, _MAX_WORD_CHARS) for line in lines[:_MAX_TERMS]]
            + ["…"] * (len(lines) > _MAX_TERMS),
            not result.ok and place not in taken and bool("".join(lines).strip()),
        )
        for place, lines in enumerate(headings)
    ]
    rows = [
        (name, _runs(set(covers), set(takes), len(columns)))
        for name, covers, takes in result.applications[:MAX_STEPS]
    ]
    return Chart(columns, rows, items)


def _runs(covers: set[int], takes: set[int], columns: int) -> list[Run]:
    """Join neighbouring cells of one kind. A taken cell stays apart, to get its own dot."""
    under = covers | takes
    runs: list[Run] = []
    for place in range(columns):
        kind = "takes" if place in takes else "covers" if place in covers else ""
        closes = place + 1 not in under
        if runs and runs[-1].kind == kind != "takes":
            runs[-1] = runs[-1]._replace(length=runs[-1].length + 1, closes=closes)
        else:
            runs.append(Run(place, 1, kind, place - 1 not in under, closes))
    return runs
