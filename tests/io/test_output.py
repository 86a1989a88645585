import pytest

from spacy_cxg.errors import OutputError
from spacy_cxg.io.output import atomic_write


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_links_and_permissions_are_kept(tmp_path):
    path, link = tmp_path / "out", tmp_path / "link"
    path.touch(mode=0o600)
    link.symlink_to(path)
    with atomic_write(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_unwritable_path_is_named(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file" / "out"):
        with pytest.raises(OutputError, match="cannot write"), atomic_write(path):
            pass
