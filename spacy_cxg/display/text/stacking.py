"""Laying spans out under their tokens: one column for each token, one lane for each overlap."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from spacy.tokens import Doc, Span

from ...extraction import is_word
from ...grammar import Slot
from ...pipeline.extensions import span_construction

MAX_LANES = 100


@dataclass
class Band:
    """A span in its lane. `slots` is None if its label is no pattern that fits it."""

    span: Span
    is_selected: bool
    lane: int
    tokens: list[int]
    slots: tuple[Slot, ...] | None


@dataclass
class Column:
    """A token, and for each band under it, that band's number and the token's place in it."""

    index: int
    text: str
    starts_line: bool
    cells: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Stack:
    """Some of a doc's tokens with their bands.

    shown: The tokens' indices.
    too_deep: How many spans found no lane.
    """

    columns: list[Column]
    bands: list[Band]
    shown: range
    too_deep: int


def stack(doc: Doc, shown: range, selected: list[Span], others: list[Span], slots: int) -> Stack:
    """Stack sorted spans, the others below the selected. Stop before there are too many `slots`."""
    groups = [selected, others]
    for span in sorted(chain(*groups), key=lambda span: span.start):
        if (slots := slots - len(span)) < 0:
            shown = range(shown.start, span.start)
            break
    columns = {column.index: column for column in _columns(doc[shown.start : shown.stop])}
    bands: list[Band] = []
    too_deep = 0
    for spans, is_selected in zip(groups, (True, False), strict=True):
        # A band starts below the selected ones that it overlaps, so hiding it leaves no gap.
        floors = {
            i: max((bands[number].lane + 1 for number, _ in column.cells), default=0)
            for i, column in columns.items()
        }
        lane_ends = [0] * MAX_LANES
        for span in spans:
            indices = [i for i in range(span.start, span.end) if i in columns]
            if span.end > shown.stop or not indices:
                continue
            lanes = range(max(floors[i] for i in indices), MAX_LANES)
            lane = next((lane for lane in lanes if lane_ends[lane] <= span.start), None)
            if lane is None:
                too_deep += 1
                continue
            lane_ends[lane] = span.end
            for place, i in enumerate(indices):
                columns[i].cells.append((len(bands), place))
            construction = span_construction(span)
            written = construction.slots if construction else None
            bands.append(Band(span, is_selected, lane, indices, written))
    return Stack(list(columns.values()), bands, shown, too_deep)


def _columns(part: Span) -> Iterable[Column]:
    starts_line = False
    for token in part:
        starts_line |= bool(token.is_sent_start) and token.i > part.start
        if is_word(token):
            yield Column(token.i, token.text, starts_line)
            starts_line = False
        else:
            starts_line |= token.text.count("\n") > 1
