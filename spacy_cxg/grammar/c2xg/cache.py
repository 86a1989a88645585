"""Keeping converted grammars in the user's cache."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from zipfile import ZipFile

from ...errors import DownloadError, GrammarError, OutputError
from ...io.output import atomic_write
from ..grammar import Grammar
from . import wheels
from .convert import LANGUAGES, REVISION, convert

NAMES = tuple(f"c2xg/{lang}" for lang in LANGUAGES)
CACHE_VARIABLE = "SPACY_CXG_CACHE"


def location(name: str) -> Path:
    """Return the file in which a published grammar is cached."""
    if name not in NAMES:
        raise GrammarError(
            f"there is no published grammar named {name!r}. Choose one of {', '.join(NAMES)}."
        )
    return _folder() / f"{_language(name)}-r{REVISION}.cxg"


def load(name: str) -> Grammar:
    """Load a published grammar, installing it first if it is missing or damaged."""
    path = location(name)
    with suppress(GrammarError):
        return Grammar.from_disk(path)
    with _locked():
        try:  # Another process may have installed it while this one waited.
            return Grammar.from_disk(path)
        except GrammarError:
            state = "is damaged in the cache" if path.exists() else "is not installed yet"
            _tell(f"the grammar {name} {state}.")
        return _install(name, None)


def install(name: str, wheel_path: Path | None = None) -> Grammar:
    """Convert a published grammar into the cache, even if it is there already.

    wheel_path: The c2xg wheel, to use instead of the network. wordfreq's is looked for beside it.
    """
    location(name)  # This checks the name before the download.
    with _locked():
        return _install(name, wheel_path)


def _install(name: str, wheel_path: Path | None) -> Grammar:
    beside = wheel_path and wheel_path.parent / wheels.WORDFREQ.file_name
    c2xg = _wheel_bytes(wheels.C2XG, wheel_path)
    wordfreq = _wheel_bytes(wheels.WORDFREQ, beside if beside and beside.exists() else None)
    _tell(f"converting {name} into {_folder()} ...")
    # The verified bytes are opened, and not a file that could have changed since the check.
    grammar = convert(ZipFile(io.BytesIO(c2xg)), ZipFile(io.BytesIO(wordfreq)), _language(name))
    grammar.to_disk(location(name))
    _tell(
        f"{name} has {len(grammar):,} constructions; left out {grammar.meta['left_out']} "
        "with a word that cannot be decoded."
    )
    return grammar


def _wheel_bytes(wheel: wheels.Wheel, given: Path | None) -> bytes:
    """Take a wheel from the given file, the cache or the network. Keep it for other languages."""
    kept = _folder() / wheel.file_name
    if given:
        data = wheels.read(wheel, given)
    else:
        with suppress(DownloadError):
            return wheels.read(wheel, kept)
        size = f"{wheel.size / 1e6:.0f} MB"
        _tell(f"downloading {wheel.requirement} with pip ({size}, {wheel.data_license}) ...")
        data = wheels.fetch(wheel)
    with atomic_write(kept) as stream:
        stream.write(data)
    return data


@contextmanager
def _locked() -> Iterator[None]:
    """Let one process at a time fill the cache: `nlp.pipe` may start many at once."""
    from filelock import FileLock  # Slow to import, and seldom needed.

    with ExitStack() as stack:
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(_folder() / "lock"))
            for leftover in _folder().glob("*.partial"):
                leftover.unlink()
        except OSError as error:
            raise OutputError(
                f"{_folder()}: cannot write to the cache ({error.strerror}). "
                f"Set {CACHE_VARIABLE} to a folder that you can write to."
            ) from error
        yield


def _folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).expanduser() / "c2xg"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spacy_cxg" / "c2xg"


def _language(name: str) -> str:
    return name.removeprefix("c2xg/")


def _tell(message: str) -> None:
    print(f"spacy_cxg: {message}", file=sys.stderr, flush=True)
