"""Reading a grammar's JSON or YAML into plain data, within limits of size and nesting."""

import json
import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import yaml

from ...errors import GrammarError
from ...io.text import StrPath, display_name, read_lines
from ..meanings.terms import TermError, shown

MAX_FILE_CHARS = 100_000_000
MAX_NESTING = 64
MAX_VALUES = 5_000_000

_TOO_DEEP = f"values are nested more than {MAX_NESTING} levels deep"
_TOO_MANY = f"there are more than {MAX_VALUES:,} values"
# YAML 1.1 reads the `?` of a variable inside brackets as syntax, so it passes in disguise.
_QUESTION_MARK = "\ue03f"
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d{1,2})?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class Located(dict[str, Any]):
    """A mapping that knows the line of each key."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}


def read_text(path: StrPath) -> str:
    lines, size = [], 0
    for line in read_lines(path):
        lines.append(line)
        size += len(line) + 1
        if size > MAX_FILE_CHARS:
            raise GrammarError(
                f"{display_name(path)}: a grammar may have {MAX_FILE_CHARS:,} characters at most."
            )
    return "\n".join(lines)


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
            raise TermError(_TOO_MANY if left < 0 else _TOO_DEEP)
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
        raise TermError(f"{_under(path)}{error}") from None


def _under(keys: list[Any]) -> str:
    """The outermost keys say where a value stands: in which construction, unit and feature."""
    return f"under {' > '.join(shown(key) for key in keys[:5])}: " if keys else ""


def parse_json(text: str, source: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise GrammarError(
            f"{source}, line {error.lineno}: not valid JSON ({error.msg}, column {error.colno})."
        ) from None
    except RecursionError:
        raise GrammarError(f"{source}: {_TOO_DEEP}.") from None
    except ValueError as error:
        raise GrammarError(f"{source}: {error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping and mapping[key] != value:
            raise TermError(f"the key {shown(key)} stands twice in one object. Keep one")
        mapping[key] = value
    return mapping


def parse_yaml(text: str, source: str) -> Any:
    """Read YAML with JSON's types: `no` and `on` stay words, and tags mean nothing."""
    builder = _Builder()
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        for event in yaml.parse(text.replace("?", _QUESTION_MARK), Loader=loader):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else builder.line
        nearby = "".join(text.split("\n")[max(line - 2, 0) : line])
        hint = " Use spaces, not tabs or no-break spaces." * bool({"\t", "\xa0"} & set(nearby))
        raise GrammarError(
            f"{source}, line {line}: not valid YAML ({error.problem}).{hint}"
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(int(error.character))), 0)) + 1
        raise GrammarError(f"{source}, line {line}: not valid YAML ({error.reason}).") from None
    except TermError as error:
        raise GrammarError(f"{source}, line {builder.line}: {builder.place()}{error}.") from None
    return builder.documents[0] if builder.documents else None


class _Builder:
    """Builds from the parser's events, since PyYAML's own builder recurses without limit."""

    def __init__(self) -> None:
        self.documents: list[Any] = []
        self.line = 1
        self._open: list[tuple[Any, Any, int]] = []
        self._keys: list[str | None] = []
        self._anchors: dict[str | None, tuple[Any, int]] = {}
        self._values = 0

    def place(self) -> str:
        return _under([key for key in self._keys if key is not None])

    def take(self, event: Any) -> None:
        self.line = event.start_mark.line + 1
        self._values += 1
        if isinstance(event, yaml.DocumentStartEvent) and self.documents:
            raise TermError("a grammar is one YAML document. Remove this `---`")
        if isinstance(event, yaml.CollectionStartEvent):
            if len(self._open) >= MAX_NESTING:
                raise TermError(_TOO_DEEP)
            container = Located() if isinstance(event, yaml.MappingStartEvent) else []
            self._open.append((container, event, self._values))
            self._keys.append(None)
        elif isinstance(event, yaml.CollectionEndEvent):
            container, start, values_before = self._open.pop()
            self._keys.pop()
            self._anchors[start.anchor] = (container, self._values - values_before)
            self._add(container)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise TermError(f"the alias *{event.anchor} has no anchor before it")
            value, size = self._anchors[event.anchor]
            self._values += size
            self._add(value)
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value.replace(_QUESTION_MARK, "?")
            if not value and not event.style and self._open and self._open[-1][1].flow_style:
                raise TermError(
                    "this key has no value. Inside { }, put a space after each colon, quotation "
                    "marks around text that has a comma, and nil for the empty value"
                )
            self._anchors[event.anchor] = (value if event.style else _typed(value), 0)
            self._add(value if self._wants_key() else self._anchors[event.anchor][0])
        if self._values > MAX_VALUES:
            raise TermError(_TOO_MANY)

    def _wants_key(self) -> bool:
        return bool(self._open) and isinstance(self._open[-1][0], dict) and self._keys[-1] is None

    def _add(self, value: Any) -> None:
        if not self._open:
            self.documents.append(value)
            return
        container, key = self._open[-1][0], self._keys[-1]
        if isinstance(container, list):
            container.append(value)
        elif key is None:
            if not isinstance(value, str):
                raise TermError(f"a key must be a name, not {shown(value)}")
            if value in container.lines:
                raise TermError(f"{shown(value)} stands on line {container.lines[value]} already")
            container.lines[value] = self.line
            self._keys[-1] = value
        else:
            if key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    if not isinstance(merged, dict):
                        raise TermError(f"only mappings can be merged, not {shown(merged)}")
                    container.update({**merged, **container})
            else:
                container[key] = value
            self._keys[-1] = None


def _typed(text: str) -> Any:
    if _NUMBER.fullmatch(text):
        return json.loads(text)
    return _WORDS.get(text.lower(), text)
