"""A part-of-speech tagger made of a lexicon and ripple-down rules (Nguyen et al. 2014)."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import GrammarError
from ._rule_tree import ABSENT, FEATURES, RuleTree
from .construction import TAG_IDS, TAGS
from .spelling import NUMBER, is_number

_UNMENTIONED = -2  # a word or suffix that no rule asks for
_DIGIT = re.compile("[0-9]")


class Rule(NamedTuple):
    """An exception to its parent: where every condition holds, the tag is `tag`.

    parent: The position of an earlier rule, or -1 for the lexicon.
    conditions: Feature to value, such as {"word-1": "to", "tag+1": "DET"}. Tags are the
        lexicon's, and "" means that there is no such neighbour or suffix.
    """

    parent: int
    conditions: Mapping[str, str]
    tag: str


class RuleTagger:
    """Tags lower-case words with Universal Dependencies tags.

    lexicon: Each word's first guess.
    suffixes: First guesses for other words, by their last two to five letters.
    rules: Corrections in context. Among siblings, the first that holds wins.
    unknown_tag: The first guess for any other word.
    aliases: Words to read as other words.
    """

    def __init__(
        self,
        lexicon: Mapping[str, str],
        suffixes: Mapping[str, str] | None = None,
        rules: Iterable[Rule] = (),
        unknown_tag: str = "NOUN",
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        self.lexicon = dict(lexicon)
        self.suffixes = dict(suffixes or {})
        self.rules = [Rule(parent, dict(conditions), tag) for parent, conditions, tag in rules]
        self.unknown_tag = unknown_tag
        self.aliases = dict(aliases or {})
        for tag in {unknown_tag, *self.lexicon.values(), *self.suffixes.values()}:
            _tag_id(tag)
        if not all(isinstance(word, str) for word in self.aliases.values()):
            raise GrammarError("the tagger has an alias that is not a word.")
        self._value_ids = {"": ABSENT}
        numbered = [
            (parent, [self._number_condition(*pair) for pair in conditions.items()], _tag_id(tag))
            for parent, conditions, tag in self.rules
        ]
        try:
            self.tree = RuleTree(numbered)
        except ValueError as error:
            raise GrammarError(f"the tagger's {error}.") from None

    def _number_condition(self, feature: str, value: str) -> tuple[int, int]:
        if feature not in FEATURES:
            raise GrammarError(
                f"the tagger has an unknown feature {feature!r}. Use one of {', '.join(FEATURES)}."
            )
        if feature.startswith("tag") and value:
            return FEATURES.index(feature), _tag_id(value)
        return FEATURES.index(feature), self._value_ids.setdefault(value, len(self._value_ids))

    def __call__(self, words: Sequence[str]) -> list[str]:
        """Tag one sentence, given in the grammar's spelling."""
        return [TAGS[tag] for tag in self.tree(map(self.encode, words))]

    def encode(self, word: str) -> tuple[int, ...]:
        """Return all that the rules can ask about a word, in the order of `TaggerWord`."""
        fixed_tag = ABSENT
        if is_number(word):
            word, fixed_tag = NUMBER, TAG_IDS["NUM"]
        word = self.aliases.get(word, word)
        lookup = self._value_ids.get
        return (
            lookup(word, _UNMENTIONED),
            lookup(suffix_of(word, 2), _UNMENTIONED),
            lookup(suffix_of(word, 3), _UNMENTIONED),
            lookup(suffix_of(word, 4), _UNMENTIONED),
            TAG_IDS[self.first_guess(word)],
            fixed_tag,
        )

    def first_guess(self, word: str) -> str:
        """Return a word's tag before any rule."""
        if word in self.lexicon:
            return self.lexicon[word]
        if _DIGIT.search(word):
            return "NUM"
        for length in (5, 4, 3, 2):
            if (suffix := suffix_of(word, length)) and suffix in self.suffixes:
                return self.suffixes[suffix]
        return self.unknown_tag

    def to_dict(self) -> dict[str, Any]:
        """Return the constructor's arguments, ready for JSON."""
        return {
            "unknown_tag": self.unknown_tag,
            "aliases": self.aliases,
            "rules": self.rules,
            "suffixes": self.suffixes,
            "lexicon": self.lexicon,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleTagger, (self.lexicon, self.suffixes, self.rules, self.unknown_tag, self.aliases)


def suffix_of(word: str, length: int) -> str:
    """Return the last letters, or "" if they are the whole word or it has under four letters."""
    return word[-length:] if len(word) > max(length, 3) else ""


def _tag_id(tag: str) -> int:
    if tag not in TAG_IDS:
        raise GrammarError(f"the tagger has an unknown tag {tag!r}. Use one of {' '.join(TAGS)}.")
    return TAG_IDS[tag]
