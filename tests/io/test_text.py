import bz2
import gzip
import io
import lzma
import random
import sys
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cxg.errors import CxGWarning, InputError, SettingError
from spacy_cxg.io import text as files
from spacy_cxg.io.text import read_lines

LINES = ["Plain start", "", "It’s a “café” – 5 €…", "fin"]
TEXT = "\n".join(LINES) + "\n"


@pytest.fixture
def read(tmp_path):
    def read_bytes(data, encoding=None):
        (tmp_path / "in.txt").write_bytes(data)
        return list(read_lines(tmp_path / "in.txt", encoding))

    return read_bytes


class Trickle(io.RawIOBase):
    """A pipe that delivers one byte at a time."""

    def __init__(self, data):
        self.data = io.BytesIO(data)

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[:1])


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress, bz2.compress])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_way_of_saving_gives_the_same_lines(read, monkeypatch, compress, line_end, encoding):
    data = compress(TEXT.replace("\n", line_end).encode(encoding))
    assert read(data) == LINES
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Trickle(data))))
    assert list(read_lines("-")) == LINES


@pytest.mark.parametrize("ascii_lines", [0, 50_000])
def test_windows_1252_is_found_wherever_it_first_shows(read, ascii_lines):
    with pytest.warns(CxGWarning, match=f"line {ascii_lines + 3}: .*Windows-1252"):
        lines = read(b"ascii\n" * ascii_lines + TEXT.encode("cp1252"))
    assert lines[ascii_lines:] == LINES


@pytest.mark.parametrize(
    "line",
    [
        "„Das ist groß“",
        "Viel Spaß…",
        "Tschööööööö",
        "Un CAFÉ\xa0!",
        "Il a aimé\xa0»",
        "“ATÉ AMANHÃ”",
        "—" * 20,
    ],
)
def test_windows_1252_that_resembles_utf8(read, line):
    with pytest.warns(CxGWarning):
        assert read(f"{line}\n{line}".encode("cp1252")) == [line, line]


@pytest.mark.parametrize("line", ["CRÓNICA", "AVÔ", "TNFΔ", "ɔ", "Fußball", "iPhone手机"])
def test_utf8_that_resembles_windows_1252(read, line):
    assert read(line.encode()) == [line]


@given(st.lists(st.text(st.characters(categories="LMNPSZ"), min_size=1), min_size=1))
def test_any_utf8_text_comes_back(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes("\n".join(lines).encode())
    assert list(read_lines(path)) == lines


def test_joined_files_and_empty_ones(read):
    assert read("a\n".encode("utf-8-sig") * 2 + b"b\x1a") == ["a", "a", "b"]
    assert read(b"") == read(gzip.compress(b"")) == []


def test_a_named_encoding(read):
    assert read("привет мир".encode("cp1251"), "cp1251") == ["привет мир"]
    assert read("你好".encode("utf-16-le"), "utf-16-le") == ["你好"]
    for order in ("16-le", "16-be", "32-le", "32-be"):
        assert read("a é".encode(f"utf-{order}"), f"UTF{order[:2]}") == ["a é"]
    for name in ("klingon", "hex", "idna"):
        with pytest.raises(SettingError, match="not a text encoding"):
            read(b"a", name)
    with pytest.raises(InputError, match="line 2: it is not valid utf-8"):
        read(b"a\n\xff", "utf-8")


@pytest.mark.filterwarnings("ignore::spacy_cxg.errors.CxGWarning")
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary data"),
        (random.Random(0).randbytes(5000), "binary data"),
        (zlib.compress(random.Random(1).randbytes(100)), "binary data"),
        (bytes(100), "binary data"),
        (b"\1\0\2\0\3\0\4\0" * 20, "binary data"),
        (b"text\n" * 5000 + b"a\0b", "line 5001: this is binary"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"PK\3\4", "office document"),
        (gzip.compress(TEXT.encode())[:-9], "cut short"),
        (lzma.compress(TEXT.encode())[:-9], "cut short"),
        (b"\xc3\xa9\nok\n\xe9", "line 3: it is not UTF-8, but line 1 is"),
        (b"\xe9\n\xc3\xa9", "line 2: it is UTF-8, but line 1 is not"),
        (b"caf\xc3\xa9 \xff", "line 1: only part of it is UTF-8"),
        ("привет мир".encode("cp1251"), "neither UTF-8 nor Windows-1252"),
        ("这是一个很长的句子".encode("gbk"), "neither UTF-8 nor|only part of it"),
        (b"a\x81b", "neither UTF-8 nor Windows-1252"),
        ("a\nbc".encode("utf-16")[:-1], "line 2: it is not valid utf-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_the_cause(read, data, message):
    with pytest.raises(InputError, match=rf"in\.txt.*({message})"):
        read(data)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(InputError, match="is a folder"):
        list(read_lines(tmp_path))
    with pytest.raises(InputError, match="too long"):
        list(read_lines("x" * 5000))


def test_line_limit(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARS", 10)
    assert read(b"0123456789\n") == ["0123456789"]
    with pytest.raises(InputError, match=r"line 2: .* limit of 10"):
        read(b"ok\n0123456789x\n")
