"""The `cxg_constructions` component."""

import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import CxGWarning, SettingError
from ..extraction import Extractor, Objective, Settings, Strategy, TagSource
from ..extraction.selection import ANNEALING_STEPS
from ..files import StrPath
from ..grammar import Grammar, default_grammar, load_grammar
from ..grammar.loading import for_pipeline
from ..grammar.storage import FILE_NAME
from .extensions import SPANS_KEY, register_extensions

DEFAULT_CONFIG = {
    "grammar": None,
    "tags": "grammar",
    "selection": "cond_mc",
    "spans_key": SPANS_KEY,
    "candidates_key": None,
    **asdict(Objective()),
    "annealing_steps": ANNEALING_STEPS,
    "seed": 0,
}

_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")

register_extensions()


@Language.factory(
    "cxg_constructions",
    default_config=DEFAULT_CONFIG,
    assigns=["doc.spans", "doc._.constructions", "token._.constructions"],
)
def make_construction_finder(
    nlp: Language,
    name: str,
    grammar: str | None,
    tags: TagSource,
    selection: Strategy,
    spans_key: str,
    candidates_key: str | None,
    coverage_weight: float,
    overlap_weight: float,
    concreteness_weight: float,
    tag_score: float,
    class_score: float,
    word_score: float,
    annealing_steps: int,
    seed: int,
) -> "ConstructionFinder":
    objective = Objective(
        coverage_weight, overlap_weight, concreteness_weight, tag_score, class_score, word_score
    )
    return ConstructionFinder(
        nlp.lang or "xx",
        name,
        grammar=grammar,
        settings=Settings(tags, selection, objective, annealing_steps, seed),
        spans_key=spans_key,
        candidates_key=candidates_key,
        tokenizer=nlp.tokenizer,
    )


class ConstructionFinder(Pipe):
    """Finds a grammar's constructions, selects the telling ones, and stores them as spans.

    The grammar is opened on first use. spaCy replays the config on every `spacy.load`, when the
    file that it names may be gone and the pipeline's own copy is about to be read.
    """

    def __init__(
        self,
        lang: str,
        name: str = "cxg_constructions",
        *,
        grammar: StrPath | Grammar | None = None,
        settings: Settings | None = None,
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
        self._settings = settings or Settings()
        self._source = grammar
        self._tokenizer = tokenizer
        self._extractor: Extractor | None = None

    def __call__(self, doc: Doc) -> Doc:
        """Set `doc.spans[spans_key]`, even where nothing matches."""
        (self._extractor or self.extractor).annotate(doc, self.spans_key, self.candidates_key)
        return doc

    @property
    def settings(self) -> Settings:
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
        self._warn_of_split_words()

    @property
    def extractor(self) -> Extractor:
        """The compiled grammar."""
        if self._extractor is None:
            if self._source is None:
                self.grammar = default_grammar(self.lang)
            elif isinstance(self._source, Grammar):
                self.grammar = self._source
            else:
                self.grammar = load_grammar(self._source, self.lang)
        assert self._extractor is not None
        return self._extractor

    def _compile(self, grammar: Grammar) -> None:
        grammar = for_pipeline(grammar, self.lang, self._settings.lacks_tagger(grammar))
        self._extractor = Extractor(grammar, self._settings)

    def _warn_of_split_words(self) -> None:
        """People write "don't" as one slot, which no token would ever fill."""
        grammar = self.grammar
        if self._tokenizer is None or grammar.meta.get("origin") != "patterns":
            return
        respelled = {}
        for slot in grammar.slots:
            if slot.level == "word" and _PLAIN_WORD.fullmatch(slot):
                tokens = [token.text for token in self._tokenizer(str(slot))]
                if (words := grammar.spelling.words(tokens, grammar.lang)) != [slot]:
                    respelled[slot] = " ".join(words)
        if respelled:
            advice = ", ".join(f"`{new}` for `{old}`" for old, new in list(respelled.items())[:5])
            warnings.warn(
                f"{len(respelled)} word(s) in the patterns will not match as written, because one "
                f"slot takes one token. Write {advice}.",
                CxGWarning,
                stacklevel=2,
            )

    @property
    def labels(self) -> tuple[str, ...]:
        """The grammar's patterns."""
        return self.grammar.patterns

    @property
    def hide_labels(self) -> bool:
        """Thousands of patterns do not belong in the pipeline's meta.json."""
        return True

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
    ) -> None:
        """Open the grammar now, so that a bad one stops training before it starts."""
        _ = self.extractor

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

    def from_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> "ConstructionFinder":
        """Use the saved grammar instead of the one that the config names."""
        if "grammar" not in exclude:
            self._compile(Grammar.from_disk(Path(path) / FILE_NAME))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # The grammar travels along, so that another process needs neither its file nor the cache.
        state = {**vars(self), "_source": self.grammar, "_extractor": None, "_tokenizer": None}
        return ConstructionFinder, (self.lang,), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
