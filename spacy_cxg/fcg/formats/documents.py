"""Reading a grammar's JSON or YAML file into plain data, within limits of size and nesting."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from ...errors import GrammarError
from ...io.json_input import parse_json
from ...io.text import StrPath, display_name, read_text
from ..meanings.terms import TermError, located, shown
from ..values import MAX_NESTING, MAX_VALUES, TOO_DEEP, TOO_MANY, under

MAX_FILE_CHARS = 100_000_000

# YAML 1.1 reads the `?` of a variable inside brackets as syntax. So the parser is given this
# private-use character in its place.
_QUESTION_MARK = "\ue03f"
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d{1,2})?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class Located(dict[str, Any]):
    """A mapping that knows the line of each key."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}


def read_document(path: StrPath, is_json: bool = False) -> tuple[Any, bool]:
    """Return a file's data, and whether it is JSON: by its name, or else by its first character."""
    name, text = display_name(path), read_text(path, MAX_FILE_CHARS)
    suffixes = {suffix.lower() for suffix in Path(path).suffixes}
    looks_like_json = text.lstrip().startswith("{") and not suffixes & {".yml", ".yaml"}
    if not (is_json or ".json" in suffixes or looks_like_json):
        return _parse_yaml(text, name), False
    with located("", GrammarError):
        return parse_json(text, name, object_pairs_hook=_without_repeats), True


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping and mapping[key] != value:
            raise TermError(f"the key {shown(key)} stands twice in one object. Keep one")
        mapping[key] = value
    return mapping


def _parse_yaml(text: str, source: str) -> Any:
    """Read YAML with JSON's types: `no` and `on` stay words, and tags mean nothing."""
    builder = _Builder(text)
    try:
        return builder.document()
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
        raise GrammarError(
            f"{source}, line {builder.line}: {under(builder.keys)}{error}."
        ) from None


class _Builder:
    """Builds from PyYAML's events. `yaml.load` limits neither nesting nor what aliases repeat."""

    def __init__(self, text: str) -> None:
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        self._events: Any = yaml.parse(text.replace("?", _QUESTION_MARK), Loader=loader)
        self._anchors: dict[str | None, tuple[Any, int]] = {}
        self._size = 0
        self.line = 1
        self.keys: list[str] = []

    def document(self) -> Any:
        self._next()  # The start of the stream.
        if isinstance(self._next(), yaml.StreamEndEvent):
            return None
        value = self._value(self._next(), 0)
        self._next()  # The end of the document.
        if not isinstance(self._next(), yaml.StreamEndEvent):
            raise TermError("a grammar is one YAML document. Remove this `---`")
        return value

    def _next(self) -> Any:
        event = next(self._events)
        self.line, self._size = event.start_mark.line + 1, self._size + 1
        if self._size > MAX_VALUES:
            raise TermError(TOO_MANY)
        return event

    def _value(self, event: Any, depth: int, in_braces: bool = False, is_key: bool = False) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise TermError(f"the alias *{event.anchor} has no anchor before it")
            value, size = self._anchors[event.anchor]
            self._size += size
            return value
        if isinstance(event, yaml.ScalarEvent):
            text = event.value.replace(_QUESTION_MARK, "?")
            if not text and not event.style and in_braces:
                raise TermError(
                    "this key has no value. Inside { }, put a space after each colon, quotation "
                    "marks around text that has a comma, and nil for the empty value"
                )
            self._anchors[event.anchor] = (text if event.style else _typed(text), 0)
            return text if is_key else self._anchors[event.anchor][0]
        if depth >= MAX_NESTING:
            raise TermError(TOO_DEEP)
        value = Located() if isinstance(event, yaml.MappingStartEvent) else []
        size_before = self._size
        while not isinstance(part := self._next(), yaml.CollectionEndEvent):
            if isinstance(value, list):
                value.append(self._value(part, depth + 1, event.flow_style))
            else:
                self._add_entry(value, part, depth + 1, event.flow_style)
        self._anchors[event.anchor] = (value, self._size - size_before)
        return value

    def _add_entry(self, mapping: Located, event: Any, depth: int, in_braces: bool) -> None:
        key = self._value(event, depth, in_braces, is_key=True)
        if not isinstance(key, str):
            raise TermError(f"a key must be a name, not {shown(key)}")
        if key in mapping.lines:
            raise TermError(f"{shown(key)} stands on line {mapping.lines[key]} already")
        mapping.lines[key] = self.line
        self.keys.append(key)
        value = self._value(self._next(), depth, in_braces)
        if key == "<<":
            for merged in value if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise TermError(f"only mappings can be merged, not {shown(merged)}")
                mapping.update({**merged, **mapping})
        else:
            mapping[key] = value
        self.keys.pop()


def _typed(text: str) -> Any:
    return json.loads(text) if _NUMBER.fullmatch(text) else _WORDS.get(text.lower(), text)
