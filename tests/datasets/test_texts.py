import pytest

from spacy_cxg.datasets import Corpus, texts
from spacy_cxg.errors import InputError


@pytest.fixture
def path(tmp_path):
    (tmp_path / "in.txt").write_bytes(b"\r\none\r\ntwo\r\n \r\n\r\nthree\r\n")
    return tmp_path / "in.txt"


@pytest.mark.parametrize(
    ("unit", "expected", "skipped"),
    [
        ("line", [("one", 2), ("two", 3), ("three", 6)], 3),
        ("paragraph", [("one\ntwo", 2), ("three", 6)], 0),
        ("file", [("\none\ntwo\n \n\nthree", 1)], 0),
    ],
)
def test_units(path, unit, expected, skipped):
    corpus = Corpus(path, unit)
    assert [(text.text, text.line) for text in corpus.texts()] == expected
    assert corpus.skipped.total() == skipped


def test_a_missing_file_is_named_before_any_is_read(path):
    with pytest.raises(InputError, match="absent: no such file"):
        Corpus([path, "absent"])


def test_doc_limit(path, monkeypatch):
    monkeypatch.setattr(texts, "MAX_DOC_CHARS", 7)
    assert len(list(Corpus([path], "paragraph"))) == 2
    with pytest.raises(InputError, match="line 1: the file is longer than the limit of 7"):
        list(Corpus([path], "file"))
