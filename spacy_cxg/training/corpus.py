"""The corpus reader for `cxg_parser`."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import registry

from ..errors import SettingError
from ..fcg.examples import Pairing, read_pairings
from ..pipeline.parses import TRACES_KEY, set_meaning


@registry.readers("spacy-cxg.MeaningCorpus.v1")
def make_meaning_corpus(
    path: Path | None, limit: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """Read JSONL with utterances and meanings, or `.spacy` docs that have `._.cxg_meaning`."""

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise SettingError("the corpus has no path. Set --paths.train and --paths.dev.")
        if Path(path).suffix == ".spacy" or Path(path).is_dir():
            yield from Corpus(path, limit=limit)(nlp)
        else:
            yield from (as_example(nlp, row) for row in islice(read_pairings(path), limit or None))

    return read


def as_example(nlp: Language, pairing: Pairing) -> Example:
    reference = nlp.make_doc(pairing.utterance)
    set_meaning(reference, pairing.meaning)
    if isinstance(pairing.record.get("traces"), dict):
        reference.user_data[TRACES_KEY] = pairing.record["traces"]
    return Example(nlp.make_doc(pairing.utterance), reference)
