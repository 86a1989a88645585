"""What the trainable components share."""

from collections.abc import Iterable
from typing import Any

from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab
from thinc.api import Model

from ..io.text import StrPath
from ..io.versions import check_version
from .scorers import ScoreFunction

FORMAT_VERSION = 1


class VersionedPipe(TrainablePipe):
    """A component whose `cfg` holds what it learned beside the weights, and a format version."""

    def __init__(
        self, vocab: Vocab, model: Model, name: str, scorer: ScoreFunction | None, **learned: Any
    ) -> None:
        super().__init__(vocab, model, name, format_version=FORMAT_VERSION, **learned)
        self.scorer = scorer

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Any:
        super().from_bytes(bytes_data, exclude=exclude)
        return self._checked()

    def from_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> Any:
        super().from_disk(path, exclude=exclude)
        return self._checked()

    def _checked(self) -> Any:
        check_version(self.name, self.cfg["format_version"], FORMAT_VERSION)
        return self
