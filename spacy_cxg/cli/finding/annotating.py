"""Running a pipeline over texts for `extract`, here or in workers."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from spacy.language import Language
from spacy.tokens import Doc

from ...datasets import Text
from ...errors import InputError
from ...extraction import Statistics
from ...pipeline import ConstructionFinder
from .writers import Writer

# Past this many word types, new ones are freed after each batch, so that memory stays flat.
_MAX_KEPT_WORD_TYPES = 100_000
_BATCH_SIZE = 1000


@dataclass
class Annotate:
    """The job that returns a shard's output, and its statistics if they are wanted."""

    build: Callable[[], tuple[Language, ConstructionFinder]]
    writer_class: type[Writer]
    name_files: bool
    stats: bool

    @cached_property
    def _pipeline(self) -> tuple[Language, ConstructionFinder]:
        return self.build()

    def __call__(self, texts: list[Text]) -> tuple[bytes, Statistics | None]:
        nlp, finder = self._pipeline
        stream = io.BytesIO()
        writer = self.writer_class(stream, finder.grammar, self.name_files)
        statistics = Statistics(finder.extractor) if self.stats else None
        for text, doc in process(nlp, texts):
            writer.write(text, doc)
            if statistics:
                statistics.add(doc, doc.spans[finder.spans_key])
        writer.finish()
        return stream.getvalue(), statistics


def process(nlp: Language, texts: Iterable[Text]) -> Iterator[tuple[Text, Doc]]:
    """Yield each doc as soon as its text arrives. It is valid until the next is asked for."""
    remaining = iter(texts)
    for first in remaining:
        with nlp.memory_zone() if len(nlp.vocab) > _MAX_KEPT_WORD_TYPES else nullcontext():
            for text in chain([first], islice(remaining, _BATCH_SIZE - 1)):
                if len(text.text) > nlp.max_length:
                    raise InputError(
                        f"{text.file}, line {text.line}: the doc is longer than the model's limit "
                        f"of {nlp.max_length:,} characters. Choose a smaller unit (--unit)."
                    )
                yield text, nlp(text.text)
