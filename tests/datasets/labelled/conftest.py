import pytest

from spacy_cxg.datasets import ReadOptions, read_dataset


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a labelled file whose name tells nothing."""

    def read(content, **options):
        path = tmp_path / "asset"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dataset(path, ReadOptions(**options))

    return read
