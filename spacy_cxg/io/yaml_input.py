"""Users' YAML: JSON's types, the line of every part, and limits on nesting and on aliases."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import yaml

from ..errors import CxGError, InputError
from .text import quoted

MAX_NESTING = 64
MAX_VALUES = 5_000_000
MAX_REPEATED_CHARS = 10_000_000
TOO_DEEP = f"values are nested more than {MAX_NESTING} levels deep"
TOO_MANY = f"there are more than {MAX_VALUES:,} values"

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d{1,2})?")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class YamlMapping(dict[str, Any]):
    """A mapping with its own `line`, and the line of each key in `lines`."""

    def __init__(self, line: int = 1) -> None:
        self.line = line
        self.lines: dict[str, int] = {}


class YamlList(list[Any]):
    """A list with its own `line`, and the line of each item in `lines`."""

    def __init__(self, line: int = 1) -> None:
        self.line = line
        self.lines: list[int] = []


class YamlText(str):
    """A scalar as it was written. `line` is where its text starts: in a block, below the `|`."""

    line = 1
    is_block = False


def parse_yaml(
    text: str, name: str, error: type[CxGError] = InputError, as_written: bool = False
) -> Any:
    """Return a text's one document. `no` and `on` stay words, and tags mean nothing.

    error: What to raise. Its message starts with `name` and the line.
    as_written: Give each scalar as a `YamlText`, even `true` or `1.10`. Only no value is None.
    """
    builder = _Builder(text, as_written)
    try:
        return builder.document()
    except yaml.MarkedYAMLError as fault:
        line = fault.problem_mark.line + 1 if fault.problem_mark else builder.line
        nearby = "".join(text.split("\n")[max(line - 2, 0) : line])
        hint = " Use spaces, not tabs or no-break spaces." * bool({"\t", "\xa0"} & set(nearby))
        raise error(f"{name}, line {line}: not valid YAML ({fault.problem}).{hint}") from None
    except yaml.reader.ReaderError as fault:
        line = text.count("\n", 0, max(text.find(chr(int(fault.character))), 0)) + 1
        raise error(f"{name}, line {line}: not valid YAML ({fault.reason}).") from None
    except _Refused as fault:
        place = under([quoted(key, 60) for key in builder.keys])
        raise error(f"{name}, line {builder.line}: {place}{fault}.") from None


def under(quoted_keys: Sequence[str]) -> str:
    """Start a message that says where a value stands, by its outermost keys."""
    return f"under {' > '.join(quoted_keys[:5])}: " if quoted_keys else ""


class _Refused(Exception):
    """The text is YAML, but not of a kind that is read."""


class _Anchored(NamedTuple):
    """A value, and what each alias of it adds to the document."""

    value: Any
    values: int
    chars: int
    levels: int


class _Builder:
    """Builds from PyYAML's events. `yaml.load` limits neither nesting nor what aliases repeat."""

    def __init__(self, text: str, as_written: bool) -> None:
        self._text, self._as_written = text, as_written
        # YAML 1.1 reads a `?` inside brackets as syntax. So the parser is given a private-use
        # character in its place, which the text holds neither as it is nor as an escape.
        used = set(text)
        used.update(chr(int(code, 16)) for code in re.findall(r"\\U(000[fF][\da-fA-F]{4})", text))
        unused = (mark for mark in map(chr, range(0xF003F, 0xFFFFE)) if mark not in used)
        self._question_mark = next(unused, "?")
        self._anchors: dict[str, _Anchored] = {}
        self._values = self._chars = self._repeated_chars = self._deepest = 0
        self.line = 1
        self.keys: list[str] = []

    def document(self) -> Any:
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        self._events: Any = yaml.parse(self._text.replace("?", self._question_mark), Loader=loader)
        self._next()  # The start of the stream.
        if isinstance(self._next(), yaml.StreamEndEvent):
            return None
        value = self._value(self._next(), 0)
        self._next()  # The end of the document.
        if not isinstance(self._next(), yaml.StreamEndEvent):
            raise _Refused("a file holds one YAML document. Remove this `---`")
        return value

    def _next(self) -> Any:
        event = next(self._events)
        self.line, self._values = event.start_mark.line + 1, self._values + 1
        if self._values > MAX_VALUES:
            raise _Refused(TOO_MANY)
        return event

    def _value(self, event: Any, depth: int, in_braces: bool = False, is_key: bool = False) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._repeated(event.anchor, depth)
        values, chars, deepest, self._deepest = self._values, self._chars, self._deepest, depth
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, in_braces, is_key)
        else:
            value = self._collection(event, depth + 1)
        if event.anchor:
            sizes = self._values - values, self._chars - chars, self._deepest - depth
            self._anchors[event.anchor] = _Anchored(value, *sizes)
        self._deepest = max(deepest, self._deepest)
        return value

    def _repeated(self, anchor: Any, depth: int) -> Any:
        if anchor not in self._anchors:
            raise _Refused(f"the alias *{anchor} has no anchor before it")
        value, values, chars, levels = self._anchors[anchor]
        self._values += values
        self._chars += chars
        self._repeated_chars += chars
        self._deepest = max(self._deepest, depth + levels)
        if self._deepest > MAX_NESTING:
            raise _Refused(TOO_DEEP)
        if self._repeated_chars > MAX_REPEATED_CHARS:
            raise _Refused(f"aliases repeat more than {MAX_REPEATED_CHARS:,} characters")
        return value

    def _scalar(self, event: Any, in_braces: bool, is_key: bool) -> Any:
        text = event.value.replace(self._question_mark, "?")
        self._chars += len(text)
        if not text and not event.style and in_braces:
            raise _Refused(
                "this key has no value. Inside { }, put a space after each colon, and quotation "
                "marks around text that has a comma"
            )
        if self._as_written and (text or event.style or is_key):
            written = YamlText(text)
            written.is_block = event.style in ("|", ">")
            written.line = self.line + written.is_block
            return written
        if event.style or is_key:
            return text
        return json.loads(text) if _NUMBER.fullmatch(text) else _WORDS.get(text.lower(), text)

    def _collection(self, event: Any, depth: int) -> Any:
        if depth > MAX_NESTING:
            raise _Refused(TOO_DEEP)
        self._deepest = depth
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        value = YamlMapping(self.line) if is_mapping else YamlList(self.line)
        while not isinstance(part := self._next(), yaml.CollectionEndEvent):
            if isinstance(value, YamlList):
                value.lines.append(self.line)
                value.append(self._value(part, depth, event.flow_style))
            else:
                self._add_entry(value, part, depth, event.flow_style)
        if isinstance(value, YamlMapping):
            value.lines.pop("<<", None)
            value.lines = {key: value.lines.get(key, value.line) for key in value}
        return value

    def _add_entry(self, mapping: YamlMapping, event: Any, depth: int, in_braces: bool) -> None:
        key = self._value(event, depth, in_braces, is_key=True)
        if not isinstance(key, str):
            raise _Refused("a key must be a name. Put it in quotation marks")
        if key in mapping.lines:
            raise _Refused(f"{quoted(key, 60)} stands on line {mapping.lines[key]} already")
        mapping.lines[key] = self.line
        self.keys.append(key)
        value = self._value(self._next(), depth, in_braces)
        if key == "<<":
            for merged in value if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise _Refused("only mappings can be merged")
                mapping.update({name: merged[name] for name in merged if name not in mapping})
        else:
            mapping[key] = value
        self.keys.pop()
