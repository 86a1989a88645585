"""One training run, as `spacy train` does it, and the record that lets it be skipped later."""

import hashlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Corpus
from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from spacy.util import walk_dict
from thinc.api import Config

from ...about import __version__
from ...errors import InputError, SettingError
from ...io.output import atomic_write
from ...io.text import StrPath

FORMAT_VERSION = 1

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
    """Return the dev scores of the best pipeline and, only then, its scores on `test`."""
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


def with_seed(config: Config, seed: int) -> Config:
    return with_settings(config, system={"seed": seed}, training={"seed": seed})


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


def digest(config: Config, *data: StrPath | None, code: Path | None = None) -> str:
    """Identify a run by its settings, and by the contents of every local file that it reads."""
    files = [code] if code else []
    files += (file for path in data if path for file in data_files(path))
    for keys, value in walk_dict(config.interpolate()["components"]):
        if keys[-1] in _MAY_NAME_FILES and value and isinstance(value, str):
            files += filter(Path.is_file, [Path(value), *sorted(Path(value).rglob("*"))])
    summary = hashlib.sha256((__version__ + config.to_str()).encode())
    for file in files:
        summary.update(hashlib.sha256(file.read_bytes()).digest())
    return summary.hexdigest()


def read_record(path: Path, wanted: str) -> dict[str, Any] | None:
    """Return a finished run's results, if the file is there and has the digest `wanted`."""
    try:
        record = json.loads(path.read_bytes())
        is_usable = record["format_version"] == FORMAT_VERSION and record["digest"] == wanted
        return record["results"] if is_usable else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def write_record(path: Path, run_digest: str, results: dict[str, Any]) -> None:
    record = {"format_version": FORMAT_VERSION, "digest": run_digest, "results": results}
    with atomic_write(path) as stream:
        stream.write(json.dumps(record, indent=1).encode())
