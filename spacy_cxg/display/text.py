"""Constructions over text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, repeat

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import AnnotationError, SettingError
from ..files import StrPath
from ..grammar import Grammar, load_grammar
from ..ml.attention import read_attention, rhgat_components
from ..pipeline import ConstructionFinder
from ..pipeline.extensions import SPANS_KEY
from ..pipeline.scorers import ASPECTS_KEY
from .class_words import ClassWords
from .page import Page, counted, make_page
from .predictions import Aspect, Weights, aspects_of, categories_of, weights_of
from .stacking import MAX_LANES, Stack, stack

MAX_TOKENS = 20_000
# Candidates can put dozens of slots under a token, and each is an element of the page.
SLOTS_PER_TOKEN = 3
_MIN_SLOTS = 10_000


@dataclass
class Figure:
    """All that the template shows of one doc."""

    name: str
    lang: str
    direction: str
    stack: Stack
    class_words: dict[str, list[str]]
    aspects: list[Aspect]
    categories: tuple[list[tuple[str, float]], int]
    weights: Weights

    @property
    def marks(self) -> dict[int, Aspect]:
        """The aspect over each token that has one."""
        return {index: aspect for aspect in self.aspects for index in aspect.tokens}


def render(
    docs: Doc | Span | Iterable[Doc | Span],
    nlp: Language | None = None,
    *,
    grammar: Grammar | StrPath | None = None,
    candidates: bool | str = False,
    component: str | None = None,
    spans_key: str = SPANS_KEY,
    aspects_key: str = ASPECTS_KEY,
    title: str = "Constructions",
    names: Iterable[str] = (),
    max_tokens: int = MAX_TOKENS,
    page: bool = True,
) -> Page:
    """Return HTML that shows each construction's slots under their tokens.

    docs: Processed docs, or spans of them such as sentences.
    nlp: Their pipeline. It gives the grammar, the candidates, and R-HGAT's attention.
    grammar: Where to look up the classes' words, if not in the pipeline's.
    candidates: Also show the matches that were not selected: those that `nlp` finds, or with no
        `nlp` those that the component stored. A string names their span group.
    component: Whose attention to show, if several components have an R-HGAT layer.
    names: A heading for each doc.
    max_tokens: The page ends after this many, and says so. No later doc is processed.
    page: Whether to return a whole document, or a fragment to put into another.
    """
    if not isinstance(max_tokens, int) or max_tokens < 1:
        raise SettingError(f"max_tokens is {max_tokens!r}. Use a whole number from 1.")
    if nlp is not None and not isinstance(nlp, Language):
        raise SettingError(
            f"nlp must be a pipeline, not {type(nlp).__name__}. Name other arguments: grammar=..."
        )
    finder = _finder(nlp, spans_key)
    if grammar is not None and not isinstance(grammar, Grammar):
        grammar = load_grammar(grammar)
    class_words = ClassWords(finder.grammar if grammar is None and finder else grammar)
    figures: list[Figure] = []
    tokens, slots = max_tokens, max(max_tokens * SLOTS_PER_TOKEN, _MIN_SLOTS)
    is_cut_short = False
    for part, name in zip(_parts(docs), chain(names, repeat("")), strict=False):
        if tokens <= 0:
            is_cut_short = True
            break
        doc = part.doc
        selected = _selected(doc, spans_key)
        others = _unselected(doc, selected, candidates, finder, spans_key) if candidates else []
        laid_out = stack(part, selected, others, tokens, slots)
        aspects = aspects_of(doc, aspects_key, laid_out.shown)
        has_model = nlp is not None and (component or rhgat_components(nlp))
        attention = read_attention(nlp, doc, component) if nlp and has_model else []
        figures.append(
            Figure(
                name,
                doc.lang_,
                doc.vocab.writing_system.get("direction", "ltr") if doc.lang_ else "ltr",
                laid_out,
                class_words.of(doc, laid_out.bands),
                aspects,
                categories_of(doc),
                weights_of(attention, laid_out.bands, aspects),
            )
        )
        # An empty doc counts too, or there would be no limit to those.
        tokens -= max(len(laid_out.shown), 1)
        slots -= sum(len(band.tokens) for band in laid_out.bands)
        if is_cut_short := laid_out.shown.stop < part.end:
            break
    return make_page(
        "text",
        title,
        styles=["text.css"],
        scripts=["text.js"],
        page=page,
        figures=figures,
        bands=[band for figure in figures for band in figure.stack.bands],
        is_cut_short=is_cut_short,
        notices=list(_notices(figures, is_cut_short, class_words)),
    )


def _notices(figures: list[Figure], is_cut_short: bool, class_words: ClassWords) -> Iterator[str]:
    if is_cut_short:
        shown = counted(sum(len(figure.stack.columns) for figure in figures), "token")
        yield (
            f"The page is cut short: it shows the first {shown}. To see more, raise max_tokens "
            "(--max-tokens)."
        )
    if too_deep := sum(figure.stack.too_deep for figure in figures):
        left_out = counted(too_deep, "span")
        yield f"The stacks are cut short at {MAX_LANES} rows, which leaves out {left_out}."
    if class_words.has_gaps:
        yield "The classes' words are not shown, since their grammar is unknown. Pass it: grammar=."


def _parts(docs: Doc | Span | Iterable[Doc | Span]) -> Iterator[Span]:
    is_many = isinstance(docs, Iterable) and not isinstance(docs, Doc | Span | str)
    for doc in docs if is_many else [docs]:
        if not isinstance(doc, Doc | Span):
            raise SettingError(
                f"render takes docs or spans, not {type(doc).__name__}. Process the text first: "
                "render(nlp(text))."
            )
        yield doc[:] if isinstance(doc, Doc) else doc


def _finder(nlp: Language | None, spans_key: str) -> ConstructionFinder | None:
    finders = (pipe for _, pipe in (nlp.pipeline if nlp else ()))
    own = [f for f in finders if isinstance(f, ConstructionFinder) and f.spans_key == spans_key]
    return own[-1] if own else None


def _selected(doc: Doc, key: str) -> list[Span]:
    if len(doc) and key not in doc.spans:
        groups = f" Its groups are {', '.join(map(repr, doc.spans))}." if doc.spans else ""
        raise AnnotationError(
            f"the doc has no doc.spans[{key!r}]. Process it with cxg_constructions, or give that "
            f"component's key.{groups}"
        )
    return list(doc.spans.get(key, ()))


def _unselected(
    doc: Doc, selected: list[Span], wanted: bool | str, finder: ConstructionFinder | None, key: str
) -> list[Span]:
    chosen = set(map(_identity, selected))
    if isinstance(wanted, str):
        matches = _selected(doc, wanted)
    elif finder and finder.candidates_key in doc.spans:
        matches = _selected(doc, str(finder.candidates_key))
    elif finder:
        copy = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["user_data", "tensor"]))
        finder.extractor.annotate(copy, key, f"{key} matches")
        matches = [Span(doc, *_identity(span)) for span in copy.spans[f"{key} matches"]]
    elif selected:
        groups = (list(group) for name, group in doc.spans.items() if name != key)
        matches = next((spans for spans in groups if chosen <= set(map(_identity, spans))), [])
        if not matches:
            raise AnnotationError(
                "the doc holds only the selected spans. Pass its pipeline, as in render(doc, nlp, "
                "candidates=True), or set the component's candidates_key."
            )
    else:
        matches = []
    return [span for span in matches if _identity(span) not in chosen]


def _identity(span: Span) -> tuple[int, int, int]:
    return span.start, span.end, span.label
