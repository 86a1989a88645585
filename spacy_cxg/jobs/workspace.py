"""The folder where a run keeps its finished stages, so that a killed run can resume."""

import hashlib
import io
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy

from ..about import __version__
from ..errors import InputError, OutputError
from ..io.output import atomic_write

# Part of every key. Raise it when a stage's result or its layout changes.
FORMAT_VERSION = 1

Arrays = dict[str, numpy.ndarray]


class Workspace:
    """Results are filed under a digest of all that decides them, so none is ever out of date."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, key: str) -> bool:
        return (self.folder / key).is_file()

    def load(self, key: str) -> Arrays | None:
        """Return a result, or None if it is missing or damaged."""
        with suppress(OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            return unpack(self.read(key))
        return None

    def save(self, key: str, arrays: Mapping[str, numpy.ndarray]) -> None:
        self.write(key, pack(arrays))

    def read(self, key: str) -> bytes:
        return (self.folder / key).read_bytes()

    def write(self, key: str, data: bytes) -> None:
        with atomic_write(self.folder / key) as stream:
            stream.write(data)

    def discard(self, key: str) -> None:
        (self.folder / key).unlink(missing_ok=True)


@contextmanager
def open_workspace(output: Path, name: str, keep: bool = False) -> Iterator[Workspace]:
    """Lock the workspace in an output folder. Unless told to `keep` it, delete it on success."""
    from filelock import FileLock, Timeout  # Slow to import, and seldom needed.

    folder = output / name
    with ExitStack() as stack:
        try:
            made = [path for path in (output, folder) if not path.exists()]
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "lock", timeout=2))
            for leftover in folder.glob(".*.partial"):
                leftover.unlink()
        except Timeout:
            raise OutputError(
                f"{output}: another run is writing to this folder. Wait for it, or choose another."
            ) from None
        except OSError as error:
            raise OutputError(
                f"{output}: cannot make a folder there ({error.strerror}). Choose another path."
            ) from error
        try:
            yield Workspace(folder)
        except InputError:  # Other input will need other stages.
            if folder in made:
                shutil.rmtree(folder, ignore_errors=True)
            if output in made:
                with suppress(OSError):
                    output.rmdir()
            raise
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)


def make_key(stage: str, *inputs: Any) -> str:
    """Return the file name for a stage's result from these inputs: bytes or JSON values."""
    digest = hashlib.sha256(f"{FORMAT_VERSION} {__version__}".encode())
    for part in inputs:
        data = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode()
        digest.update(len(data).to_bytes(8, "little") + data)
    return f"{stage}-{digest.hexdigest()[:32]}"


def pack(arrays: Mapping[str, Any]) -> bytes:
    buffer = io.BytesIO()
    numpy.savez(buffer, **arrays)
    return buffer.getvalue()


def unpack(data: bytes) -> Arrays:
    with numpy.load(io.BytesIO(data), allow_pickle=False) as archive:
        return dict(archive)


def pack_words(words: list[str]) -> numpy.ndarray:
    """Words hold no tabs. An array of strings would pad each to the longest."""
    return numpy.frombuffer("\t".join(words).encode(), numpy.uint8)


def unpack_words(array: numpy.ndarray) -> list[str]:
    return array.tobytes().decode().split("\t")
