"""The `cxg_constructions` component."""

import copyreg
import json
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import CxGWarning, ModelError, SettingError
from ..extraction import ExtractionSettings, Extractor
from ..grammar import Grammar, load_grammar, open_grammar
from ..grammar.grammar import ANY_LANGUAGE
from ..grammar.loading import for_pipeline
from ..grammar.patterns.split_words import warn_of_split_words
from ..grammar.storage import FILE_NAME
from ..io.output import atomic_write
from ..io.text import StrPath
from .extensions import SPANS_KEY, register_extensions
from .linking import GrammarProvider
from .requirements import note_requirements

# This file holds the config's `grammar` at the time of saving, so that an override is noticed.
_SOURCE_FILE = "source.json"


def check_key_is_free(nlp: Language, name: str, spans_key: str) -> None:
    """Warn if another extractor in the pipeline already writes `doc.spans[spans_key]`."""
    for other_name, other in nlp.components:
        if isinstance(other, ConstructionFinder) and other.spans_key == spans_key:
            warnings.warn(
                f"{name} and {other_name} both write doc.spans[{spans_key!r}], so only the later "
                "one's spans will remain. Give each its own spans_key.",
                CxGWarning,
                stacklevel=1,
            )


class ConstructionFinder(GrammarProvider, Pipe):
    """Finds a grammar's constructions, selects the telling ones, and stores them as spans.

    Add it with `nlp.add_pipe("cxg_constructions")`. The grammar is opened on first use, so a
    saved pipeline, which has its own copy, loads even if the file that its config names is gone.

    grammar: A grammar, or its name or path. By default, the shipped grammar of `lang`.
    spans_key: The group for the selected constructions.
    candidates_key: A group for all matches, before selection.
    """

    def __init__(
        self,
        lang: str,
        name: str = "cxg_constructions",
        *,
        grammar: StrPath | Grammar | None = None,
        settings: ExtractionSettings | None = None,
        spans_key: str = SPANS_KEY,
        candidates_key: str | None = None,
        tokenizer: Callable[[str], Doc] | None = None,
    ) -> None:
        if spans_key == candidates_key:
            raise SettingError(
                f"spans_key and candidates_key are both {spans_key!r}. Give each its own key."
            )
        register_extensions()
        self.lang = lang
        self.name = name
        self.spans_key = spans_key
        self.candidates_key = candidates_key
        self._settings = settings or ExtractionSettings()
        self._source = None if isinstance(grammar, Grammar) else grammar
        self._carried = grammar if isinstance(grammar, Grammar) else None
        self._tokenizer = tokenizer
        self._extractor: Extractor | None = None

    def __call__(self, doc: Doc) -> Doc:
        """Set `doc.spans[spans_key]`, even where nothing matches."""
        (self._extractor or self.extractor).annotate(doc, self.spans_key, self.candidates_key)
        return doc

    @property
    def settings(self) -> ExtractionSettings:
        """How the component tags and selects."""
        return self._settings

    @property
    def grammar(self) -> Grammar:
        """The grammar in use. Assign one to replace it; a saved pipeline carries it."""
        return self.extractor.symbols.grammar

    @grammar.setter
    def grammar(self, grammar: Grammar) -> None:
        if not isinstance(grammar, Grammar):
            raise SettingError(
                f"the grammar must be a Grammar, not {type(grammar).__name__}. "
                "Open a name or a path with load_grammar."
            )
        self._compile(grammar)
        if self._tokenizer is not None and grammar.meta.get("origin") == "patterns":
            warn_of_split_words(self.grammar, self._tokenizer)

    @property
    def extractor(self) -> Extractor:
        """The compiled grammar."""
        if self._extractor is None:
            if self._carried is not None:
                self.grammar, self._carried = self._carried, None
            else:
                self.grammar = open_grammar(self._source, self.lang)
        assert self._extractor is not None
        return self._extractor

    def _compile(self, grammar: Grammar) -> None:
        grammar = for_pipeline(grammar, self.lang, self._settings.tags == "grammar")
        self._extractor = Extractor(grammar, self._settings)

    @property
    def labels(self) -> tuple[str, ...]:
        """The grammar's patterns."""
        return self.grammar.patterns

    @property
    def hide_labels(self) -> bool:
        """True, which keeps thousands of patterns out of the pipeline's meta.json."""
        return True

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
    ) -> None:
        """Open the grammar now, so that a bad one stops training before it starts."""
        if len({self.grammar.lang, self.lang} - {ANY_LANGUAGE}) > 1:
            warnings.warn(
                f"the pipeline's language is {self.lang!r}, but its grammar's is "
                f"{self.grammar.lang!r}. Set components.{self.name}.grammar as well.",
                CxGWarning,
                stacklevel=1,
            )
        note_requirements(nlp)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the grammar. The settings are in the pipeline's config."""
        return b"" if "grammar" in exclude else self.grammar.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "ConstructionFinder":
        """Use the serialized grammar instead of the one that the config names."""
        if "grammar" not in exclude:
            self._compile(Grammar.from_bytes(data))
        return self

    def to_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> None:
        """Save the grammar into the folder `path`."""
        if "grammar" not in exclude:
            self.grammar.to_disk(Path(path) / FILE_NAME)
            with atomic_write(Path(path) / _SOURCE_FILE) as stream:
                stream.write(self._describe_source())

    def from_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> "ConstructionFinder":
        """Use the saved grammar instead of the one that the config names."""
        if "grammar" not in exclude:
            self._compile(Grammar.from_disk(Path(path) / FILE_NAME))
            saved = Path(path) / _SOURCE_FILE
            if self._source and saved.is_file() and saved.read_bytes() != self._describe_source():
                self._refuse_another_grammar(self._source)
                warnings.warn(
                    f"{self.name} uses the grammar saved in {path}, not {self._source}. To change "
                    "it, assign to the component's .grammar after loading.",
                    CxGWarning,
                    stacklevel=1,
                )
        return self

    def _refuse_another_grammar(self, source: StrPath) -> None:
        if self.read_by is None:
            return
        wanted = load_grammar(source, self.lang)
        wanted = for_pipeline(wanted, self.lang, self._settings.tags == "grammar")
        if wanted.fingerprint != self.grammar.fingerprint:
            raise ModelError(
                f"{self.read_by} was saved with the grammar {self.grammar.description}, and "
                f"cannot run beside {source}. Leave {self.name}'s grammar setting as it was "
                "saved, or train again with the other grammar."
            )

    def _describe_source(self) -> bytes:
        return json.dumps({"format_version": 1, "grammar": self._source}, default=str).encode()

    def __reduce__(self) -> tuple[Any, ...]:
        # The grammar travels along, so that another process needs neither its file nor the cache.
        state = {**vars(self), "_carried": self.grammar, "_extractor": None, "_tokenizer": None}
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
