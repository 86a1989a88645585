# cython: boundscheck=False, wraparound=False
"""Reading a Doc into the symbols that the matcher takes.

It reads spaCy's token structs directly: `Doc.to_array` alone would double the component's time.
"""

from spacy.parts_of_speech import IDS as POS_IDS

from ...errors import AnnotationError
from ...grammar.construction import TAG_IDS

from ..._memory cimport prefetch, reserve
from ._trie cimport NO_SYMBOL

cdef enum:
    # Word types are remembered by their hashes, which no vocab or memory zone can invalidate.
    # Forgetting them at this count keeps an endless stream within about 20 MB.
    MAX_KNOWN_TYPES = 250_000
    FEWEST_CELLS = 1024


cdef class DocReader:
    def __cinit__(self, describe, RuleTree tree, bint use_doc_tags, class_tags):
        """Take `SymbolTable.describe`, any tagger's rules, and the tags that have classes."""
        self.describe = describe
        self.cells.assign(FEWEST_CELLS, -1)
        self.tree = None if use_doc_tags else tree
        self.use_doc_tags = use_doc_tags
        self.class_tags = sum({1 << TAG_IDS[tag] for tag in class_tags})
        if set(class_tags) == set(TAG_IDS):
            self.class_tags = 0xFFFFFFFF  # untagged tokens too
        self.tag_of_pos.assign(max(POS_IDS.values()) + 1, NO_SYMBOL)
        for name, pos in POS_IDS.items():
            self.tag_of_pos[pos] = TAG_IDS.get("CCONJ" if name == "CONJ" else name, NO_SYMBOL)

    cdef int read(self, Doc doc, Words& words) except -1:
        cdef WordTypeC word_type
        cdef int i, count = 0, stretch_start = 0, line_breaks = 0
        cdef bint has_sentences = False, new_sentence = False
        cdef size_t k
        reserve(words.positions, doc.length)
        reserve(words.symbols, doc.length)
        reserve(words.tagger_words, doc.length)
        for i in range(min(doc.length, 64)):  # After these, the processor prefetches by itself.
            prefetch(&doc.c[i].lex.orth)
            prefetch(&doc.c[i].sent_start)
        for i in range(doc.length):
            if i and doc.c[i].sent_start:
                has_sentences = True
                new_sentence |= doc.c[i].sent_start == 1
            self.look_up(doc, i, False, &word_type)
            if word_type.is_space:
                line_breaks += word_type.line_breaks
                continue
            if (new_sentence or line_breaks >= 2) and count > stretch_start:
                words.stretches.push_back(Stretch(stretch_start, count, new_sentence))
                stretch_start = count
            new_sentence = False
            line_breaks = 0
            words.positions.push_back(i)
            words.symbols.push_back(word_type.symbols)
            words.tagger_words.push_back(word_type.tagger_word)
            if word_type.is_negation and count > stretch_start:
                self.look_up(doc, words.positions[count - 1], True, &word_type)
                words.symbols[count - 1] = word_type.symbols
                words.tagger_words[count - 1] = word_type.tagger_word
            count += 1
        if count > stretch_start:
            words.stretches.push_back(Stretch(stretch_start, count, True))
        if not has_sentences:  # Then each paragraph counts as a sentence.
            for k in range(words.stretches.size()):
                words.stretches[k].ends_sentence = True
        if self.use_doc_tags and count:
            self.copy_tags(doc, words)
        return 0

    cdef int look_up(self, Doc doc, int i, bint before_negation, WordTypeC* result) except -1:
        cdef uint64_t orth = doc.c[i].lex.orth
        cdef uint64_t key = ~orth if before_negation else orth
        cdef int32_t position = self.cells[DocReader.locate(self, key)]
        if position >= 0:
            result[0] = self.known[position]
            return 0
        described = self.describe((<object>doc).vocab.strings[orth], before_negation)
        result.key = key
        result.is_space = described.is_space
        result.line_breaks = described.line_breaks
        result.is_negation = described.is_negation
        result.symbols = Symbols(NO_SYMBOL, described.word, described.mask, described.word_class)
        fields = described.tagger_word or (0,) * 6
        result.tagger_word = TaggerWord(
            fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]
        )
        return self.remember(result[0])

    cdef size_t locate(self, uint64_t key) noexcept:
        """Return the key's cell, or the free one where it belongs. Keys are hashes already."""
        cdef size_t mask = self.cells.size() - 1
        cdef size_t cell = key & mask
        while self.cells[cell] >= 0 and self.known[self.cells[cell]].key != key:
            cell = (cell + 1) & mask
        return cell

    cdef int remember(self, WordTypeC word_type) except -1:
        """Add a word type. This holds the GIL throughout, so no other thread sees it half done."""
        cdef size_t k
        if self.known.size() == MAX_KNOWN_TYPES:
            self.known.clear()
            self.cells.assign(FEWEST_CELLS, -1)
        elif 4 * self.known.size() > self.cells.size():
            self.cells.assign(2 * self.cells.size(), -1)
            for k in range(self.known.size()):
                self.cells[self.locate(self.known[k].key)] = k
        self.known.push_back(word_type)
        self.cells[self.locate(word_type.key)] = self.known.size() - 1
        return 0

    cdef int copy_tags(self, Doc doc, Words& words) except -1:
        cdef bint tagged = False
        cdef size_t k, pos
        for k in range(words.positions.size()):
            pos = doc.c[words.positions[k]].pos
            tagged |= pos != 0
            if pos < self.tag_of_pos.size():
                words.symbols[k].tag = self.tag_of_pos[pos]
        if not tagged:
            raise AnnotationError(
                'tags="doc" reads token.pos, and this doc has none. Before cxg_constructions, add '
                "a `morphologizer`, or a `tagger` and an `attribute_ruler` (en_core_web_sm has "
                'both). Or set tags="grammar" to use the grammar\'s own tagger.'
            )
        return 0

    cdef int assign_tags(self, Words& words) except -1 nogil:
        """Run the tagger, and remove the class of each word whose tag allows none."""
        cdef vector[int8_t] tags
        cdef Stretch stretch
        cdef size_t k
        if self.tree is not None:
            tags.resize(words.symbols.size())
            for k in range(words.stretches.size()):
                stretch = words.stretches[k]
                self.tree.tag(
                    &words.tagger_words[stretch.start],
                    stretch.end - stretch.start,
                    &tags[stretch.start],
                )
            for k in range(tags.size()):
                words.symbols[k].tag = tags[k]
        for k in range(words.symbols.size()):
            # A missing tag, -1, selects the top bit.
            if not (self.class_tags >> (words.symbols[k].tag & 31)) & 1:
                words.symbols[k].word_class = NO_SYMBOL
        return 0
