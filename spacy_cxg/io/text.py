"""Reading a user's text file, whatever its encoding, line ends and compression."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import stat
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..errors import CxGWarning, InputError, SettingError

StrPath = str | os.PathLike[str]

STDIN = "-"
MAX_LINE_CHARS = 20_000_000
MAX_TEXT_CHARS = 1_000_000_000

_DECOMPRESSORS: list[tuple[re.Pattern[bytes], Callable[[Any], Any]]] = [
    (re.compile(rb"\x1f\x8b"), gzip.open),
    (re.compile(rb"\xfd7zXZ\x00"), lzma.open),
    (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
]
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
]
_KNOWN_FORMATS = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"\x28\xb5\x2f\xfd": "compressed with zstd, which is not read",
}
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")

# Undecodable bytes become a character that no decoded text holds, so the line can be named.
_UNDECODABLE = "\udcff"
codecs.register_error("spacy_cxg.mark", lambda error: (_UNDECODABLE, getattr(error, "end", 0)))


def display_name(path: StrPath) -> str:
    """Name a file in a message."""
    return "standard input" if path == STDIN else os.fspath(path)


def quoted(value: str, limit: int = 40) -> str:
    """Show a user's value in a message."""
    return repr(value if len(value) <= limit else value[:limit] + "…")


def check_readable(path: StrPath) -> None:
    """Raise the error that opening `path` would, so that it comes before any long work."""
    if path == STDIN:
        return
    try:
        mode = Path(path).stat().st_mode
    except OSError as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}. Check the path.") from error
    if stat.S_ISDIR(mode):
        raise InputError(f"{path}: this is a folder. Name the files in it.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path}: no permission to read it. Check the file's permissions.")


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """Stream the lines of a text file, without their line ends.

    path: A file, plain or compressed with gzip, xz or bzip2; "-" is standard input.
    encoding: By default UTF-8, UTF-16, UTF-32 and Windows-1252 are told apart. A byte-order
        mark takes precedence.
    """
    name = display_name(path)
    check_readable(path)
    try:
        with ExitStack() as stack:
            source = (
                sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
            )
            stream = _Sniffed(source)
            for magic, decompress in _DECOMPRESSORS:
                if magic.match(stream.head):
                    stream = _Sniffed(stack.enter_context(decompress(io.BufferedReader(stream))))
                    break
            yield from _decode_lines(stream, name, _choose_encoding(stream.head, name, encoding))
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise InputError(
            f"{name}: the compressed data is damaged or cut short ({error}). Get a new copy."
        ) from error
    except OSError as error:
        raise InputError(
            f"{name}: cannot read it ({error.strerror or error}). Check the file."
        ) from error


def read_text(path: StrPath, max_chars: int = MAX_TEXT_CHARS, encoding: str | None = None) -> str:
    """Return a whole file as `read_lines` reads it, or refuse it as soon as it is too long."""
    text = io.StringIO()
    for line in read_lines(path, encoding):
        if text.write(line + "\n") and text.tell() > max_chars + 1:
            raise InputError(
                f"{display_name(path)}: the file is over the limit of {max_chars:,} characters."
            )
    return text.getvalue().removesuffix("\n")


class _Sniffed(io.RawIOBase):
    """A stream whose first bytes can be inspected even if it is a pipe."""

    def __init__(self, source: Any) -> None:
        self._source = source
        self.head = b""
        # Waiting for more than a signature or a line would stall an interactive pipe.
        while len(self.head) < 16 and b"\n" not in self.head:
            if not (chunk := source.read1(4096)):
                break
            self.head += chunk
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._unread.read(len(buffer)) or self._source.read1(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)


def _choose_encoding(head: bytes, name: str, requested: str | None) -> str | None:
    """Return the encoding, or None if only a line beyond ASCII can tell it."""
    for signature, kind in _KNOWN_FORMATS.items():
        if head.startswith(signature):
            raise InputError(f"{name}: this is {kind}. Save or unpack it as plain text.")
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    # In UTF-16, Latin text has a zero in every other byte.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if requested is not None:
        encoding = _standard_name(requested)
        if encoding in ("utf-16", "utf-32"):  # with no mark to give the byte order
            is_big_endian = even > odd if encoding == "utf-16" else head.startswith(b"\0\0")
            return encoding + ("-be" if is_big_endian else "-le")
        return encoding
    if max(even, odd) * 4 > len(head) and min(even, odd) * 10 <= max(even, odd):
        encoding = "utf-16-le" if odd > even else "utf-16-be"
        if not _is_binary(head.decode(encoding, "ignore").encode()):
            return encoding
    if _is_binary(head):
        raise _binary_error(name)
    return None


def _standard_name(encoding: str) -> str:
    try:
        b"a".decode(encoding, "spacy_cxg.mark")
    except (LookupError, ValueError):
        raise SettingError(
            f"{encoding!r} is not a text encoding. Use a name such as utf-8 or cp1251."
        ) from None
    return codecs.lookup(encoding).name


def _is_binary(head: bytes) -> bool:
    controls = len(_CONTROL_BYTES.findall(head))
    return b"\0" in head or (controls > 2 and controls * 25 > len(head))


def _binary_error(place: str) -> InputError:
    return InputError(
        f"{place}: this is binary data, not text. Give a plain text file or, if it is one, "
        "name its encoding (--encoding)."
    )


def _decode_lines(stream: _Sniffed, name: str, encoding: str | None) -> Iterator[str]:
    # Latin-1 maps bytes to characters one to one, which leaves each line's bytes to the guesser.
    text = io.TextIOWrapper(io.BufferedReader(stream), encoding or "latin-1", "spacy_cxg.mark")
    guesser = _EncodingGuesser(name)
    number = 0
    while line := text.readline(MAX_LINE_CHARS + 1):
        number += 1
        line = line.removesuffix("\n")
        if len(line) > MAX_LINE_CHARS:
            raise InputError(
                f"{name}, line {number}: the line is longer than the limit of "
                f"{MAX_LINE_CHARS:,} characters. Break it into shorter lines."
            )
        if "\0" in line:
            raise _binary_error(f"{name}, line {number}")
        if not line.isascii():
            if encoding is None:
                line = guesser.decode(line.encode("latin-1"), number)
            elif _UNDECODABLE in line:
                raise _encoding_error(name, number, f"it is not valid {encoding}")
        # Joined files keep their marks, and DOS ends a file with Ctrl-Z.
        yield line.lstrip("\ufeff").removesuffix("\x1a")


def _encoding_error(name: str, number: int, cause: str) -> InputError:
    return InputError(
        f"{name}, line {number}: {cause}. Save the file as UTF-8, or name its encoding "
        "(--encoding)."
    )


class _EncodingGuesser:
    """Tells UTF-8 from Windows-1252 at the first line beyond ASCII, and holds the file to it."""

    # Read as Windows-1252, these would be `Ã©` or `â€™`, which nobody writes. `AMANHÃ”` is real.
    _SURELY_UTF8 = re.compile(
        rb"(?<![A-Z])[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]|\xf0\x9f[\x80-\xbf]{2}"
        rb"|(?:[\xc2-\xef][\x80-\xbf]{1,2}){3}"
    )
    # `Spaß…`, `CAFÉ”` and `aimé »` are valid UTF-8 by accident, with a letter of another script.
    _UTF8_BY_ACCIDENT = re.compile(
        rb"(?:(?<=[a-z])\xdf|(?<=[A-Z]{2})[\xc8-\xca\xd2\xd3\xd6\xd9\xda\xdc\xdf])"
        rb"[\x85\x91-\x94\x96\x97\xa0\xab\xae\xbb]|(?<=[a-z])[\xe0\xe8\xe9][\x85\xa0][\x94\xbb]"
    )
    # Such a run is another script's letters, unless it only repeats a few: `Tschööööö`, `————`.
    _LONG_RUN = re.compile(rb"[\xc0-\xff]{5,}|[\x80-\xff]{12,}")

    def __init__(self, name: str) -> None:
        self._name = name
        self._encoding: str | None = None
        self._deciding_line = 0

    def decode(self, line: bytes, number: int) -> str:
        if self._encoding is None:
            self._decide(line, number)
        if self._encoding == "utf-8":
            try:
                return line.decode("utf-8")
            except UnicodeDecodeError:
                raise self._mixed(number, "it is not UTF-8", "is") from None
        if self._SURELY_UTF8.search(line):
            raise self._mixed(number, "it is UTF-8", "is not")
        text = line.decode("cp1252", "spacy_cxg.mark")
        if _UNDECODABLE in text:
            raise _encoding_error(self._name, number, "it is neither UTF-8 nor Windows-1252")
        return text

    def _decide(self, line: bytes, number: int) -> None:
        self._deciding_line = number
        is_valid = _UNDECODABLE not in line.decode("utf-8", "spacy_cxg.mark")
        if is_valid and not self._UTF8_BY_ACCIDENT.sub(b"", line).isascii():
            self._encoding = "utf-8"
        elif self._SURELY_UTF8.search(line):
            raise _encoding_error(self._name, number, "only part of it is UTF-8")
        elif any(len(set(run)) > 3 for run in self._LONG_RUN.findall(line)):
            raise _encoding_error(self._name, number, "it is neither UTF-8 nor Windows-1252")
        else:
            self._encoding = "cp1252"
            warnings.warn(
                f"{self._name}, line {number}: not UTF-8, so the file is read as Windows-1252. "
                "If that is wrong, name its encoding (--encoding).",
                CxGWarning,
                stacklevel=1,
            )

    def _mixed(self, number: int, here: str, there: str) -> InputError:
        return _encoding_error(
            self._name, number, f"{here}, but line {self._deciding_line} {there}"
        )
