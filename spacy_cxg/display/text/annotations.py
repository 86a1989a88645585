"""Gathering what a page shows of a doc: the selected spans, the other matches, the attention."""

from bisect import bisect_left
from collections.abc import Iterable

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...errors import AnnotationError
from ...ml.hypergraph.attention import read_attention, rhgat_components
from ...pipeline import ConstructionFinder


class SortedSpans:
    """Spans from left to right, the longer first."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans, key=lambda span: (span.start, -span.end))
        self._starts = [span.start for span in self._spans]

    def within(self, tokens: range) -> list[Span]:
        """Return those that lie wholly among some tokens."""
        first, last = (bisect_left(self._starts, edge) for edge in (tokens.start, tokens.stop))
        return [span for span in self._spans[first:last] if span.end <= tokens.stop]


class Annotations:
    """A doc's spans and attention, gathered once however many of its sentences are shown."""

    def __init__(
        self,
        doc: Doc,
        nlp: Language | None,
        spans_key: str,
        candidates: bool | str,
        component: str | None,
    ) -> None:
        self.doc = doc
        selected = _group(doc, spans_key)
        chosen = set(map(_identity, selected))
        matches = _matches(doc, nlp, spans_key, candidates) if candidates else []
        self.selected = SortedSpans(selected)
        self.others = SortedSpans(span for span in matches if _identity(span) not in chosen)
        has_model = nlp is not None and (component or rhgat_components(nlp))
        self.attention = read_attention(nlp, doc, component) if nlp and has_model else []


def finder_of(nlp: Language | None, spans_key: str) -> ConstructionFinder | None:
    """Return the last component that writes a span group."""
    pipes = (pipe for _, pipe in (reversed(nlp.pipeline) if nlp else ()))
    finders = (pipe for pipe in pipes if isinstance(pipe, ConstructionFinder))
    return next((finder for finder in finders if finder.spans_key == spans_key), None)


def _group(doc: Doc, key: str) -> list[Span]:
    if len(doc) and key not in doc.spans:
        groups = f" Its groups are {', '.join(map(repr, doc.spans))}." if doc.spans else ""
        raise AnnotationError(
            f"the doc has no doc.spans[{key!r}]. Process it with cxg_constructions, or give that "
            f"component's key.{groups}"
        )
    return list(doc.spans.get(key, ()))


def _matches(doc: Doc, nlp: Language | None, spans_key: str, wanted: bool | str) -> list[Span]:
    if isinstance(wanted, str):
        return _group(doc, wanted)
    if finder := finder_of(nlp, spans_key):
        return list(finder.extractor.match_spans(doc))
    # The component's candidates_key is not known, so look for a group with all the selected spans.
    chosen = set(map(_identity, _group(doc, spans_key)))
    for key, group in doc.spans.items():
        if chosen and key != spans_key and chosen <= set(map(_identity, group)):
            return list(group)
    if chosen:
        raise AnnotationError(
            "the doc holds only the selected spans. Pass its pipeline, as in render(doc, nlp, "
            "candidates=True), or set the component's candidates_key."
        )
    return []


def _identity(span: Span) -> tuple[int, int, int]:
    return span.start, span.end, span.label
