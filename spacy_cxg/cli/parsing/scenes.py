"""The file of `parse --scene`: one scene, JSONL with one a line, or CLEVR's official list."""

from pathlib import Path
from typing import Any

from ...errors import InputError
from ...fcg.clevr.executor import read_scene
from ...fcg.meanings.terms import located
from ...io.json_input import parse_json_values
from ...io.text import read_text

_SCENE_KEYS = ("id", "image_index")
_QUESTION_KEYS = ("scene", "image_index")


class Scenes:
    def __init__(self, path: Path) -> None:
        self._path = path
        scenes: list[Any] = []
        for value in parse_json_values(read_text(path), str(path)):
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
        name = _first_of(scene, _SCENE_KEYS)
        with located(f"{self._path}{f', scene {name}' if name else ''}: ", InputError):
            return read_scene(scene)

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
    if isinstance(name, float) and name.is_integer():  # pandas writes the id 7 as 7.0.
        name = int(name)
    return None if name is None else str(name)
