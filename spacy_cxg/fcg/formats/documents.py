"""Reading a grammar's JSON or YAML file into plain data, within limits of size and nesting."""

from pathlib import Path
from typing import Any

from ...errors import GrammarError
from ...io.json_input import parse_json
from ...io.text import StrPath, display_name, read_text
from ...io.yaml_input import parse_yaml
from ..meanings.terms import TermError, located, shown

MAX_FILE_CHARS = 100_000_000


def read_document(path: StrPath, is_json: bool = False) -> tuple[Any, bool]:
    """Return a file's data, and whether it is JSON: by its name, or else by its first character."""
    name, text = display_name(path), read_text(path, MAX_FILE_CHARS)
    suffixes = {suffix.lower() for suffix in Path(path).suffixes}
    looks_like_json = text.lstrip().startswith("{") and not suffixes & {".yml", ".yaml"}
    if not (is_json or ".json" in suffixes or looks_like_json):
        return parse_yaml(text, name, GrammarError), False
    with located("", GrammarError):
        return parse_json(text, name, object_pairs_hook=_without_repeats), True


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping and mapping[key] != value:
            raise TermError(f"the key {shown(key)} stands twice in one object. Keep one")
        mapping[key] = value
    return mapping
