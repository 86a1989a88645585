"""The file of `parse --scene`: one scene, JSONL with one a line, or CLEVR's official list."""

import json
import re
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...fcg.clevr.executor import read_scene
from ...io.text import read_lines

_SCENE_KEYS = ("id", "image_index")
_QUESTION_KEYS = ("scene", "image_index")
_SPACE = re.compile(r"\s*")


class Scenes:
    def __init__(self, path: Path) -> None:
        self._path = path
        scenes: list[Any] = []
        for value in _json_values(path):
            listed = value.get("scenes", value) if isinstance(value, dict) else value
            scenes += listed if isinstance(listed, list) else [listed]
        if not scenes or not all(isinstance(s, dict) and "objects" in s for s in scenes):
            raise InputError(f"{path}: a scene must be a JSON object that has `objects`.")
        self._only = scenes[0] if len(scenes) == 1 else None
        self._by_id: dict[str | None, dict[str, Any]] = {}
        for number, scene in enumerate(scenes, 1):
            name = _first_of(scene, _SCENE_KEYS)
            if name is None and self._only is None:
                raise InputError(f"{path}: scene {number} of several has no id or image_index.")
            if self._by_id.setdefault(name, scene) != scene:
                raise InputError(f"{path}: two different scenes have the id {name}.")

    def of(self, question: dict[str, Any]) -> dict[str, Any]:
        """Return the scene that a question's record names, or else the only one."""
        scene = self._named(_first_of(question, _QUESTION_KEYS))
        try:
            return read_scene(scene)
        except InputError as error:
            name = _first_of(scene, _SCENE_KEYS)
            raise InputError(f"{self._path}{f', scene {name}' if name else ''}: {error}") from None

    def _named(self, wanted: str | None) -> dict[str, Any]:
        if self._only is not None and (wanted is None or None in self._by_id):
            return self._only
        if wanted is None:
            raise InputError(
                f'{self._path} has several scenes. Name one: {{"question": "...", "scene": 7}}'
            )
        if wanted not in self._by_id:
            raise InputError(f"{self._path} has no scene {wanted}.")
        return self._by_id[wanted]


def _first_of(record: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    name = next((record[key] for key in keys if record.get(key) is not None), None)
    if isinstance(name, float) and name.is_integer():  # As a data frame writes it.
        name = int(name)
    return None if name is None else str(name)


def _json_values(path: Path) -> list[Any]:
    text, decoder = "\n".join(read_lines(path)).rstrip(), json.JSONDecoder()
    values, end = [], 0
    try:
        while end < len(text):
            space = _SPACE.match(text, end)
            value, end = decoder.raw_decode(text, space.end() if space else end)
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{path}: the JSON is nested too deeply, or a number is too long."
        ) from None
    return values
