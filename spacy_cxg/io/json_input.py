"""Users' JSON: one value, several in a row, or an object on each line."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from ..errors import InputError

MAX_DEPTH = 100
# JSON can escape half of a character, as where a tweet was cut inside an emoji.
SURROGATE = re.compile("[\ud800-\udfff]")

_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]+|\\.?)*"?|[^"\[\]{}]+')
_SPACE = re.compile(r"\s*")

Fields = dict[str, Any]


class WrittenNumber(str):
    """A number as it was written, so that an id or a label such as 1.10 stays what it is."""


def parse_json(text: str, name: str | None = None, **hooks: Any) -> Any:
    """Return a text's one value. Errors start with `name` and the line, if there is a name.

    hooks: As for `json.loads`. The message of a ValueError that one raises is passed on.
    """
    with _checked(text, name):
        return json.loads(text, **hooks)


def parse_json_values(text: str, name: str) -> list[Any]:
    """Return the values that follow one another in a text, whatever their line breaks."""
    decoder, values, end = json.JSONDecoder(), [], 0
    with _checked(text, name):
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            value, end = decoder.raw_decode(text, space.end())
            values.append(value)
    return values


def json_objects(lines: Iterable[str], name: str) -> Iterator[tuple[int, Fields | str]]:
    """Yield the number of each line of JSONL, with its object or the reason that it has none."""
    decoder = json.JSONDecoder(parse_float=WrittenNumber, parse_int=WrittenNumber, strict=False)
    has_object = False
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        # A list with an object on each line would lose all but the last to their commas.
        if not has_object and (line.strip() == "[" or line.lstrip().startswith("[{")):
            raise not_jsonl(f"{name}, line {number}")
        if _is_too_deep(line):
            raise _too_deep(f"{name}, line {number}: ")
        try:
            value = decoder.decode(line)
        except json.JSONDecodeError as error:
            yield number, f"{error.msg.removesuffix(' at')} at character {error.colno}"
            continue
        has_object = has_object or isinstance(value, dict)
        yield number, value if isinstance(value, dict) else "it holds another kind of value"


def not_jsonl(place: str) -> InputError:
    return InputError(
        f"{place}: this is not JSONL. Write one whole object on each line, with no list around "
        "them."
    )


@contextmanager
def _checked(text: str, name: str | None) -> Iterator[None]:
    start = f"{name}: " if name else ""
    if _is_too_deep(text):
        raise _too_deep(start)
    try:
        yield
    except json.JSONDecodeError as error:
        start = f"{name}, line {error.lineno}: " if name else ""
        raise InputError(f"{start}not valid JSON ({error.msg}, column {error.colno}).") from None
    except ValueError as error:  # From a hook, or for a number of thousands of digits.
        raise InputError(f"{start}{error}.") from None


def _is_too_deep(text: str) -> bool:
    """Python's parser recurses, and so does whatever walks the value later."""
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return False
    steps = (1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", text))
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


def _too_deep(start: str) -> InputError:
    return InputError(f"{start}the JSON nests deeper than the limit of {MAX_DEPTH}. Flatten it.")
