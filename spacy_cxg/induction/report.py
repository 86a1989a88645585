"""What a run leaves in its output folder: the grammar, a table of it and a short report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from ..errors import OutputError, SettingError
from ..grammar import Grammar, storage
from ..io.output import atomic_write
from ..io.tables import csv_line, markdown, markdown_text
from .constructions.encoding import Encoder
from .constructions.selection import LAYERS

TABLE_NAME = "constructions.csv"
REPORT_NAME = "report.md"
_SHOWN = 30
_BEST = "## The constructions that save the most"


class Private(NamedTuple):
    """What the table and the report tell of the corpus, but the grammar, which is shared, does not.

    examples: Each pattern's, however rare.
    file_sizes: The words in each file, by its name.
    """

    examples: list[tuple[str, ...]]
    file_sizes: Counter[str]


def files_in(output: Path | None) -> list[Path]:
    """Return the files that a run writes, which are no part of a corpus around them."""
    names = (storage.FILE_NAME, TABLE_NAME, REPORT_NAME)
    return [] if output is None else [output / name for name in names]


def check_output(output: Path) -> None:
    """Refuse a file's name, and a folder in which the run would replace the user's own files."""
    if output.suffix == storage.SUFFIX:
        raise SettingError(f"{output}: the output is a folder. Give it a name without .cxg.")
    for name, mark in ((TABLE_NAME, "Bits saved"), (REPORT_NAME, _BEST)):
        if (path := output / name).is_file() and mark.encode() not in path.read_bytes():
            raise OutputError(
                f"{path}: induce did not write this file, and would replace it. Move it, or choose "
                "another folder."
            )


def summarize(encoder: Encoder, n_candidates: int, layers: numpy.ndarray) -> dict[str, Any]:
    """Return the run's figures. None depends on the machine, or on where the corpus lies."""
    keys = ("constructions", "plain_bits", "text_bits", "grammar_bits")
    return {
        "words": encoder.vocabulary.size,
        "files": len(encoder.vocabulary.source_sizes),
        "held_out_share": round(encoder.held_out_share, 6),
        "candidates": n_candidates,
        "layers": {
            name: dict(zip(keys, map(round, row), strict=True))
            for name, row in zip(LAYERS, layers.tolist(), strict=True)
        },
    }


def write(
    grammar: Grammar, gains: Sequence[int], private: Private, output: Path, bom: bool
) -> None:
    """Write the three files, each atomically and the grammar last."""
    lines = [csv_line(["Construction", "Explained", "Frequency", "Bits saved", "Examples"])]
    for pattern, gain, examples in zip(grammar.patterns, gains, private.examples, strict=True):
        frequency = grammar.usage[pattern].frequency
        cells = pattern, _explain(grammar, pattern), frequency, gain, " | ".join(examples)
        lines.append(csv_line(cells))
    table = "".join(lines).encode("utf-8-sig" if bom else "utf-8")
    contents = grammar.to_bytes(), table, describe(grammar, private).encode()
    for path, content in reversed(list(zip(files_in(output), contents, strict=True))):
        with atomic_write(path) as stream:
            stream.write(content)


def headline(grammar: Grammar) -> str:
    """Sum an induced grammar up in a sentence."""
    run = grammar.meta["induction"]
    return (
        f"{len(grammar):,} constructions and {len(grammar.classes):,} word classes, from "
        f"{run['words']:,} words in {run['files']:,} file(s)."
    )


def describe(grammar: Grammar, private: Private) -> str:
    """Return the report, in Markdown."""
    run = grammar.meta["induction"]
    level_of: dict[str, str] = {slot: slot.level for slot in grammar.slots}
    slots = [pattern.split() for pattern in grammar.patterns]
    lengths = Counter(map(len, slots))
    mixed = sum(len({level_of[slot] for slot in own}) > 1 for own in slots)
    layers = [
        [name, *(f"{number:,}" for number in layer.values())]
        for name, layer in run["layers"].items()
    ]
    best = [
        [_explain(grammar, pattern), f"{grammar.usage[pattern].frequency:,}", "; ".join(examples)]
        for pattern, examples in zip(grammar.patterns[:_SHOWN], private.examples, strict=False)
    ]
    files = [[name, f"{size:,}"] for name, size in private.file_sizes.most_common(_SHOWN)]
    sections = [
        "# " + markdown_text(f"{grammar.meta.get('name', 'An induced grammar')} ({grammar.lang})"),
        f"{headline(grammar)} {mixed:,} constructions mix levels. {TABLE_NAME} lists them all.",
        _table(["slots", "constructions"], ([n, f"{lengths[n]:,}"] for n in sorted(lengths))),
        _BEST,
        _table(["construction", "frequency", "examples"], best),
        "## Description length",
        f"{run['candidates']:,} candidates were tried on the {run['held_out_share']:.1%} of the "
        "corpus that was held out. The grammar joins these layers. Lengths are in bits.",
        _table(["layer", "constructions", "text alone", "text with it", "the layer"], layers),
        "## The largest files",
        _table(["file", "words"], files),
        "## Settings",
        _table(["setting", "value"], run["settings"].items()),
    ]
    return "\n\n".join(sections) + "\n"


def _explain(grammar: Grammar, pattern: str) -> str:
    return grammar.explain(pattern) if "<" in pattern else pattern


def _table(header: list[str], rows: Iterable[Sequence[object]]) -> str:
    return markdown([header, *(list(map(str, row)) for row in rows)])
