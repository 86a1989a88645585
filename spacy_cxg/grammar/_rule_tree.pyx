# cython: boundscheck=False, wraparound=False
"""The rule tagger's tree of exceptions, over words that are already numbers."""

import numpy

# The order in which `RuleTree.tag` lays out a word's features.
FEATURES = (
    "word", "word-1", "word+1", "word-2", "word+2", "suffix4", "suffix3", "suffix2",
    "tag-1", "tag+1", "tag-2", "tag+2", "tag",
)
# The value of a feature beyond the sentence's edge, or of a suffix that the word is too short for.
ABSENT = -1

cdef enum:
    N_FEATURES = 13

cdef TaggerWord BEYOND_EDGE = TaggerWord(ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT)


cdef class RuleTree:
    def __cinit__(self, rules):
        """Take (parent, [(feature, value), ...], tag) triples. The root is parent -1."""
        children = [[] for _ in range(len(rules) + 1)]
        for number, (parent, conditions, _) in enumerate(rules):
            if not -1 <= parent < number:
                raise ValueError(f"rule {number} does not come after its parent")
            if not conditions or not all(0 <= pair[0] < N_FEATURES for pair in conditions):
                raise ValueError(f"rule {number} has no valid condition")
            children[parent + 1].append(number)

        cdef RuleC rule
        breadth_first = children[0]
        self.top_rules = len(breadth_first)
        for number in breadth_first:
            _, conditions, rule.tag = rules[number]
            first, *more = sorted(conditions)  # FEATURES lists the most selective first
            rule.first = Condition(first[0], first[1])
            rule.more_start = self.conditions.size()
            for feature, value in more:
                self.conditions.push_back(Condition(feature, value))
            rule.more_end = self.conditions.size()
            rule.children_start = len(breadth_first)
            breadth_first.extend(children[number + 1])
            rule.children_end = len(breadth_first)
            self.rules.push_back(rule)

    def __call__(self, words):
        """Return the tag ids of a sentence, whose words are tuples in TaggerWord's order."""
        cdef vector[TaggerWord] sentence
        cdef vector[int8_t] tags
        for word in words:
            sentence.push_back(TaggerWord(word[0], word[1], word[2], word[3], word[4], word[5]))
        tags.resize(sentence.size())
        with nogil:
            self.tag(sentence.data(), sentence.size(), tags.data())
        return tags

    def tag_text(self, const int32_t[:, ::1] types not None, const int32_t[::1] text not None):
        """Return the tag ids of a text, given as rows of `types`. Row 0 ends a sentence."""
        if types.shape[1] != 6:
            raise ValueError("each type needs the six fields of a TaggerWord")
        result = numpy.full(text.shape[0], ABSENT, numpy.int8)
        cdef int8_t[::1] tags = result
        cdef vector[TaggerWord] sentence
        cdef const int32_t* word
        cdef Py_ssize_t i
        for i in range(text.shape[0] + 1):
            if i < text.shape[0] and text[i]:
                if not 0 < text[i] < types.shape[0]:
                    raise ValueError("a token has no type")
                word = &types[text[i], 0]
                sentence.push_back(TaggerWord(word[0], word[1], word[2], word[3], word[4], word[5]))
            elif sentence.size():
                self.tag(sentence.data(), sentence.size(), &tags[i - sentence.size()])
                sentence.clear()
        return result

    cdef void tag(self, const TaggerWord* words, int length, int8_t* tags) noexcept nogil:
        cdef int32_t features[N_FEATURES]
        cdef const TaggerWord* before
        cdef const TaggerWord* after
        cdef int i, distance
        for i in range(length):
            if words[i].fixed_tag >= 0:
                tags[i] = words[i].fixed_tag
                continue
            features[0] = words[i].word
            features[5] = words[i].suffix4
            features[6] = words[i].suffix3
            features[7] = words[i].suffix2
            features[12] = words[i].initial_tag
            for distance in range(1, 3):
                before = &words[i - distance] if i >= distance else &BEYOND_EDGE
                after = &words[i + distance] if i + distance < length else &BEYOND_EDGE
                features[2 * distance - 1] = before.word
                features[2 * distance] = after.word
                features[2 * distance + 6] = before.initial_tag
                features[2 * distance + 7] = after.initial_tag
            tags[i] = self.descend(features, words[i].initial_tag)

    cdef int8_t descend(self, const int32_t* features, int8_t tag) noexcept nogil:
        """Follow the first rule that holds at each depth, and return the last one's tag."""
        cdef const RuleC* rules = self.rules.data()
        cdef const Condition* conditions = self.conditions.data()
        cdef const RuleC* rule = rules
        cdef const RuleC* end = rules + self.top_rules
        cdef int32_t k
        while rule < end:
            if features[rule.first.feature] == rule.first.value:
                k = rule.more_start
                while k < rule.more_end and features[conditions[k].feature] == conditions[k].value:
                    k += 1
                if k == rule.more_end:
                    tag = rule.tag
                    end = rules + rule.children_end
                    rule = rules + rule.children_start
                    continue
            rule += 1
        return tag
