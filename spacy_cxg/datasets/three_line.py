"""Records of three lines: a sentence with `$T$` for the aspect, the aspect, and its polarity."""

from collections.abc import Iterator

from .aspects import PLACEHOLDER, POLARITIES, AspectCollector, fill_placeholder
from .options import ReadOptions
from .records import BadRecord, Dataset, Reason, Skipped, quoted


def is_three_line(head: list[str], options: ReadOptions) -> bool:
    """Whether a file's first non-blank lines hold such a record. A table's rows have `$T$` each."""
    if [PLACEHOLDER in line for line in head[:3]] == [True, False, False]:
        return True
    return any(
        PLACEHOLDER in sentence
        and PLACEHOLDER not in term
        and (options.label(label) in POLARITIES or label.strip().isdecimal())
        for sentence, term, label in zip(head, head[1:], head[2:], strict=False)
    )


def read_three_line(lines: list[str], dataset: Dataset, options: ReadOptions) -> None:
    records = []
    for number, group in _groups(lines, options):
        if len(group) == 3:
            records.append((number, group[0], group[1], group[2]))
        else:
            dataset.skipped.append(Skipped(number, Reason.incomplete, quoted(group[0])))
    aspects = AspectCollector(dataset, options)
    aspects.check_scale(((number, label) for number, _, _, label in records), zero_is_neutral=True)
    for number, template, term, label in records:
        try:
            aspects.add(*fill_placeholder(template, term), label, number)
        except BadRecord as problem:
            aspects.skip(problem, label, number)


def _groups(lines: list[str], options: ReadOptions) -> Iterator[tuple[int, list[str]]]:
    """Cut at each `$T$` line and after each polarity, so one lost line shifts no other record."""
    group: list[str] = []
    first = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        # A second line that reads like a polarity may be an aspect: only the next line tells.
        is_closed = len(group) > 2 and options.label(group[-1]) in POLARITIES
        if group and (is_closed or PLACEHOLDER in line):
            yield first, group
            group = []
        if not group:
            first = number
        group.append(line)
    if group:
        yield first, group
