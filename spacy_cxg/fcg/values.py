"""Checking the lists and mappings that a grammar is written in."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from ..io.yaml_input import MAX_NESTING, MAX_VALUES, TOO_DEEP, TOO_MANY, under
from .meanings.terms import TermError, is_nothing, shown, symbol


def as_mapping(value: Any, what: str) -> dict[str, Any]:
    """Return a part of a grammar that must be a mapping, with its keys in lower case."""
    if not is_nothing(value) and not isinstance(value, Mapping):
        raise TermError(f"{what} must be a mapping, not {shown(value)}")
    mapping = {}
    for key, part in () if is_nothing(value) else value.items():
        if (name := symbol(key).lstrip(":")) in mapping:
            raise TermError(f"{what} has {key!r} twice (letter case makes no difference)")
        mapping[name] = part
    return mapping


def as_list(value: Any, what: str) -> list[Any]:
    if not is_nothing(value) and not isinstance(value, list | tuple):
        raise TermError(f"{what} must be a list, not {shown(value)}")
    return [] if is_nothing(value) else list(value)


def plain_copy(value: Any) -> Any:
    """Copy a caller's data into lists and dicts, and refuse what JSON cannot hold."""
    left = MAX_VALUES
    path: list[Any] = []

    def copy(part: Any, depth: int) -> Any:
        nonlocal left
        left -= 1
        if part is None or isinstance(part, str | bool):
            return part
        if depth >= MAX_NESTING or left < 0:
            raise TermError(TOO_MANY if left < 0 else TOO_DEEP)
        if isinstance(part, list | tuple):
            return [copy(item, depth + 1) for item in part]
        if isinstance(part, Mapping):
            mapping = {}
            for key, item in part.items():
                path.append(key)
                mapping[key] = copy(item, depth + 1)
                path.pop()
            return mapping
        if isinstance(part, Real):  # NumPy's too, which learning code gives for scores.
            return int(part) if isinstance(part, Integral) else float(part)
        raise TermError(f"{shown(part)} is not text, a number, a list or a mapping")

    try:
        return copy(value, 0)
    except TermError as error:
        raise TermError(f"{under([shown(key) for key in path])}{error}") from None
