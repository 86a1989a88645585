"""Writing a file so that it appears whole or not at all."""

import os
import shutil
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import OutputError
from .text import STDIN, StrPath, real_path


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Open a binary file that replaces `path` only if the block ends without an error.

    Missing folders are made. A device or a pipe cannot be replaced, so it is written directly.
    """
    try:
        target = Path(path)
        if _is_special(target):
            with target.open("wb") as stream:
                yield stream
        else:
            with _replacing(real_path(target)) as stream:
                yield stream
    except OSError as error:
        raise OutputError(
            f"{path}: cannot write it ({error.strerror or error}). "
            "Choose another path, or check its permissions and the free space."
        ) from error


def open_output(path: StrPath | None) -> AbstractContextManager[BinaryIO]:
    """Open a file as `atomic_write` does, or standard output for None or "-"."""
    return nullcontext(sys.stdout.buffer) if is_printed(path) else atomic_write(path or "")


def is_printed(path: StrPath | None) -> bool:
    """Whether `open_output` gives standard output."""
    return path is None or os.fspath(path) == STDIN


def _is_special(path: Path) -> bool:
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
