# cython: boundscheck=False, wraparound=False, cdivision=True
"""From a Doc to its span groups. Tagging, matching and selecting run without the GIL."""

import numpy

from libc.stdint cimport int32_t
from libc.string cimport memcpy
from libcpp.vector cimport vector
from spacy.structs cimport SpanC
from spacy.tokens.doc cimport Doc
from spacy.tokens.span_group cimport SpanGroup

from .._memory cimport reserve
from .matching._reader cimport DocReader, Stretch, Words
from .selection._selectors cimport Candidate, Selector
from .matching._trie cimport Match, SlotTrie, Symbols

cdef enum:
    # Matching a long stretch piece by piece keeps the matches in the processor's cache.
    CHUNK = 256
    # The number of words from which a long stretch's candidates are estimated.
    SAMPLE = 64 * CHUNK


cdef struct Sentence:
    int32_t n_words
    size_t end_candidate


cdef struct Analysis:
    Words words
    vector[Match] matches
    vector[Candidate] candidates
    vector[Sentence] sentences


cdef inline bint is_preferred(Candidate one, Candidate other) noexcept nogil:
    if one.concreteness == other.concreteness:
        return one.construction < other.construction
    return one.concreteness > other.concreteness


cdef class Kernel:
    cdef DocReader reader
    cdef readonly SlotTrie trie
    cdef Selector selector
    cdef vector[double] concreteness
    cdef tuple labels
    cdef list label_hashes

    def __init__(
        self,
        DocReader reader not None,
        symbols,
        lengths,
        concreteness,
        tuple labels not None,
        Selector selector not None,
    ):
        if not len(lengths) == len(concreteness) == len(labels):
            raise ValueError("each construction needs a length, a concreteness and a label")
        self.trie = SlotTrie(symbols, lengths)
        self.concreteness = concreteness.tolist()
        self.labels = labels
        self.label_hashes = [None] * len(labels)
        self.selector = selector
        self.reader = reader

    def annotate(self, Doc doc not None, str spans_key not None, str candidates_key=None):
        """Store the selected spans in `doc.spans`, and every match too if given a second key."""
        cdef Analysis found
        self.analyse(doc, found, keep_matches=candidates_key is not None)
        cdef object strings = (<object>doc).vocab.strings
        cdef SpanGroup group = SpanGroup(doc, name=spans_key)
        cdef Candidate candidate
        cdef Match match
        group.c.reserve(8)
        for candidate in found.candidates:
            if candidate.chosen:
                match = Match(candidate.start, candidate.end, candidate.construction)
                group.c.push_back(self.make_span(doc, strings, found.words, match))
        doc.spans.data[spans_key] = group  # `doc.spans[...]` would only check it again, slowly
        if candidates_key is not None:
            doc.spans.data[candidates_key] = self.group_matches(doc, found, candidates_key)

    def match_spans(self, Doc doc not None):
        """Return every match as a span, and leave `doc.spans` as it is."""
        cdef Analysis found
        self.analyse(doc, found, keep_matches=True)
        return self.group_matches(doc, found, "")

    def sentences(self, Doc doc not None):
        """Return each sentence's number of words and its candidates, one for each span.

        A candidate is (start, end, concreteness), counted in words without whitespace tokens.
        """
        cdef Analysis found
        self.analyse(doc, found, keep_matches=False)
        cdef size_t k, first = 0
        cdef Sentence sentence
        cdef Candidate candidate
        result = []
        for sentence in found.sentences:
            spans = []
            for k in range(first, sentence.end_candidate):
                candidate = found.candidates[k]
                spans.append((candidate.start, candidate.end, candidate.concreteness))
            result.append((sentence.n_words, spans))
            first = sentence.end_candidate
        return result

    def matches(self, Doc doc not None, bint selected):
        """Return (start, end, construction) for the selected matches, or for every match.

        They are counted in words without whitespace tokens.
        """
        cdef Analysis found
        self.analyse(doc, found, keep_matches=not selected)
        cdef Candidate candidate
        cdef Match match
        if selected:
            return [
                (candidate.start, candidate.end, candidate.construction)
                for candidate in found.candidates
                if candidate.chosen
            ]
        return [(match.start, match.end, match.construction) for match in found.matches]

    def encode(self, Doc doc not None):
        """Return the rows that `trie.match` takes: each word's tag, word, mask and class."""
        cdef Analysis found
        self.analyse(doc, found, keep_matches=False)
        cdef size_t count = found.words.symbols.size()
        result = numpy.empty((count, 4), numpy.int32)
        cdef int32_t[:, ::1] rows = result
        if count:
            memcpy(&rows[0, 0], found.words.symbols.data(), count * sizeof(Symbols))
        return result

    cdef int analyse(self, Doc doc, Analysis& found, bint keep_matches) except -1:
        if self.reader is None:
            raise ValueError("the kernel is not initialized")
        self.reader.read(doc, found.words)
        cdef size_t first = 0
        cdef int32_t sentence_start = 0
        cdef Stretch stretch
        with nogil:
            self.reader.assign_tags(found.words)
            reserve(found.candidates, found.words.symbols.size())
            for stretch in found.words.stretches:
                self.find_candidates(stretch, found, keep_matches)
                if stretch.ends_sentence:
                    self.selector.select(
                        found.candidates.data() + first, found.candidates.size() - first
                    )
                    first = found.candidates.size()
                    found.sentences.push_back(Sentence(stretch.end - sentence_start, first))
                    sentence_start = stretch.end
        return 0

    cdef int find_candidates(
        self, Stretch stretch, Analysis& found, bint keep_matches
    ) except -1 nogil:
        """Keep one match for each span: the most concrete, then the first in the grammar."""
        cdef int32_t start = stretch.start
        cdef Candidate candidate
        cdef Match match
        cdef size_t k, first, expected, before = found.candidates.size()
        while start < stretch.end:
            if not keep_matches:
                found.matches.clear()
            first = found.matches.size()
            self.trie.find(
                found.words.symbols.data(),
                start,
                min(start + CHUNK, stretch.end),
                stretch.end,
                found.matches,
            )
            for k in range(first, found.matches.size()):
                match = found.matches[k]
                candidate = Candidate(
                    match.start,
                    match.end,
                    match.construction,
                    False,
                    self.concreteness[match.construction],
                )
                if (
                    k == first
                    or found.candidates.back().start != match.start
                    or found.candidates.back().end != match.end
                ):
                    found.candidates.push_back(candidate)
                elif is_preferred(candidate, found.candidates.back()):
                    found.candidates[found.candidates.size() - 1] = candidate
            start += CHUNK
            if start == stretch.start + SAMPLE:  # Growing by doubling would copy them many times.
                expected = (found.candidates.size() - before) * (stretch.end - start) // SAMPLE
                if expected > found.candidates.capacity():
                    reserve(found.candidates, found.candidates.size() + expected * 9 // 8)
        return 0

    cdef SpanGroup group_matches(self, Doc doc, Analysis& found, str name):
        cdef object strings = (<object>doc).vocab.strings
        cdef SpanGroup group = SpanGroup(doc, name=name)
        cdef Match match
        group.c.reserve(found.matches.size())
        for match in found.matches:
            group.c.push_back(self.make_span(doc, strings, found.words, match))
        return group

    cdef SpanC make_span(self, Doc doc, object strings, Words& words, Match match) except *:
        # The cached hash may be unknown here: docs differ in vocab, and memory zones free strings.
        label = self.label_hashes[match.construction]
        if label is None or label not in strings:
            label = strings.add(self.labels[match.construction], allow_transient=False)
            self.label_hashes[match.construction] = label
        cdef int32_t first = words.positions[match.start]
        cdef int32_t last = words.positions[match.end - 1]
        return SpanC(
            id=0,
            start=first,
            end=last + 1,
            start_char=doc.c[first].idx,
            end_char=doc.c[last].idx + doc.c[last].lex.length,
            label=label,
            kb_id=0,
        )
