"""Reading a column of numbers, whose decimal mark may be a comma."""

import re
import unicodedata
from collections.abc import Iterable

from ...errors import InputError
from ...io.text import quoted

_MAX_FLOAT32 = 3.4e38
_GROUPING = {".": ",", ",": "."}
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}\s']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for mark, other in _GROUPING.items()
}


def parse_number(written: str, decimal: str) -> float | None:
    """Return the number that a cell spells with this decimal mark, if any."""
    written = unicodedata.normalize("NFKC", written).strip().replace("−", "-")
    if not _NUMBERS[decimal].fullmatch(written):
        return None
    digits = "".join(written.replace(_GROUPING[decimal], "").replace("'", "").split())
    number = float(digits.replace(decimal, "."))
    return number if abs(number) <= _MAX_FLOAT32 else None


def is_number(written: str) -> bool:
    return any(parse_number(written, mark) is not None for mark in _NUMBERS)


def find_decimal_mark(cells: Iterable[tuple[int, str]], name: str) -> str:
    """Let the cells that can be read in one way decide those that can be read in two."""
    proven = set()
    doubtful: tuple[int, str] | None = None
    for line, cell in cells:
        point, comma = parse_number(cell, "."), parse_number(cell, ",")
        if point == comma:
            continue
        if point is None or comma is None:
            proven.add("." if comma is None else ",")
        elif doubtful is None or ("," in cell and "," not in doubtful[1]):
            doubtful = line, cell
    if len(proven) == 1:
        return proven.pop()
    # With nothing against it, 1.250 is what programs write for one and a quarter.
    if doubtful and (proven or "," in doubtful[1]):
        raise InputError(
            f"{name}, line {doubtful[0]}: {quoted(doubtful[1])} may have decimals or thousands. "
            "Name the decimal mark: --decimal , or --decimal ."
        )
    return "".join(sorted(proven)) or "."
