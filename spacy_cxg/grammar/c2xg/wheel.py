"""Fetching and verifying the c2xg 1.0 wheel, which holds the grammars as data files."""

import hashlib
import importlib.util
import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from ...errors import DownloadError

REQUIREMENT = "c2xg==1.0"
FILE_NAME = "c2xg-1.0-py2.py3-none-any.whl"
SHA256 = "2e00281611e3f117c055cb86c26dc79098b7420f15b63494af5e7c57ebd6e294"
SIZE = 38_442_155

_PIP_TIMEOUT_SECONDS = 1800
_BY_HAND = (
    f"Or run `pip download --no-deps {REQUIREMENT}` on another machine, and then here "
    f"`python -m spacy cxg download NAME --wheel {FILE_NAME}`."
)


def read(path: Path) -> bytes:
    """Return the bytes of the wheel at `path`, if it is the published one."""
    try:
        with path.open("rb") as stream:
            data = stream.read(SIZE + 1)
    except OSError as error:
        raise DownloadError(
            f"{path}: cannot read the wheel ({error.strerror}). Check the path."
        ) from error
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise DownloadError(
            f"{path.name}: its SHA-256 hash is not that of the c2xg 1.0 wheel, so it is damaged "
            "or another release (c2xg 2.x models are not read). Fetch it again with "
            f"`pip download --no-deps --no-cache-dir {REQUIREMENT}`."
        )
    return data


def open_archive(data: bytes) -> zipfile.ZipFile:
    """Open verified bytes, rather than a file that could have changed since the check."""
    return zipfile.ZipFile(io.BytesIO(data))


def fetch() -> bytes:
    """Download the wheel with pip, which knows the user's index, proxy and certificates."""
    with tempfile.TemporaryDirectory(prefix="spacy_cxg-") as folder:
        # With wheels only, pip runs none of the package's code.
        options = ["--no-deps", "--only-binary=:all:", "--no-input", "--disable-pip-version-check"]
        command = [*_pip(), "download", *options, "--dest", folder, REQUIREMENT]
        try:
            result = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_PIP_TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise _failed(str(error)) from error
        wheels = sorted(Path(folder).glob("*.whl"))
        if result.returncode or not wheels:
            last_lines = result.stderr.strip().splitlines()[-1:]
            raise _failed("".join(last_lines) or f"pip exited with status {result.returncode}")
        return read(wheels[0])


def _pip() -> list[str]:
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if program := shutil.which("pip") or shutil.which("pip3"):
        return [program]
    raise DownloadError(
        f"cannot download {REQUIREMENT}: pip is not installed. Run `python -m ensurepip`. "
        + _BY_HAND
    )


def _failed(cause: str) -> DownloadError:
    return DownloadError(
        f"the download of {REQUIREMENT} failed ({cause}). Check the network and pip's index "
        f"settings, and try again. {_BY_HAND}"
    )
