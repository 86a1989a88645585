"""One training run, as `spacy train` does it, and the key by which it is skipped later."""

import hashlib
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Corpus
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from spacy.util import walk_dict
from thinc.api import Config

from ...errors import InputError, SettingError
from ...io.text import StrPath
from ...jobs.workspace import make_key

RUNS_FOLDER = "runs"

# The components' settings whose value may be a local file or folder.
_MAY_NAME_FILES = ("grammar", "name", "source")

Scores = dict[str, Any]


def train_best(config: Config, output: Path, gpu_id: int = -1) -> Language:
    """Train into the folder `output`, and return the pipeline that did best on the dev set."""
    output.mkdir(parents=True, exist_ok=True)
    nlp = init_nlp(config, use_gpu=gpu_id)
    train(nlp, output, use_gpu=gpu_id, stdout=sys.stderr)
    del nlp
    return spacy.load(output / DIR_MODEL_BEST)


def train_and_score(config: Config, test: Path | None, gpu_id: int = -1) -> dict[str, Scores]:
    """Train, and return the scores of the pipeline that did best on the dev set, by data set."""
    with tempfile.TemporaryDirectory() as folder:
        nlp = train_best(config, Path(folder), gpu_id)
    scores = {"dev": nlp.meta["performance"]}
    if test is None:  # The pipeline's meta has only the weighted scores.
        scores["dev"] = nlp.evaluate(Corpus(data_path(config, "dev"))(nlp))
    else:
        scores["test"] = nlp.evaluate(Corpus(test)(nlp))
    return scores


def with_settings(config: Config, **sections: dict[str, Any]) -> Config:
    """Return a copy of the config with some values of its top sections replaced."""
    changed = config.copy()
    for name, values in sections.items():
        changed[name] = {**changed.get(name, {}), **values}
    return changed


def data_path(config: Config, name: str) -> str:
    """Return the "train" or the "dev" set that a config names."""
    path = config.interpolate().get("paths", {}).get(name)
    if not path:
        raise SettingError(f"the config has no {name} set. Add --paths.{name} FILE.")
    return str(path)


def data_files(path: StrPath) -> list[Path]:
    """Return a .spacy file, or those in a folder. spaCy's own reader only warns of none."""
    path = Path(path)
    found = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    if not found or not found[0].is_file() or found[0].suffix != ".spacy":
        raise InputError(
            f"{path}: no .spacy file is here. Make one with `python -m spacy cxg convert`."
        )
    return found


class RunKeys:
    """Identifies the runs of one command. Each file is hashed once, however many runs read it."""

    def __init__(self, code: Path | None) -> None:
        self._code = [code] if code else []
        self._hash = cache(lambda file: hashlib.sha256(file.read_bytes()).digest())

    def make(self, config: Config, *data: StrPath | None, **settings: Any) -> str:
        """Return a key for the config, any other settings, and every local file that is read."""
        files = [*self._code, *(file for path in data if path for file in data_files(path))]
        for keys, value in walk_dict(config.interpolate()["components"]):
            if keys[-1] in _MAY_NAME_FILES and value and isinstance(value, str):
                files += filter(Path.is_file, [Path(value), *sorted(Path(value).rglob("*"))])
        return make_key("run", config.to_str(), settings, *map(self._hash, files))
