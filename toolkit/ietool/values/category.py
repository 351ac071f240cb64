"""The `category` type: one of the table's classes, which a sentence may show without naming it."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from ietool.arrays import Flags
from ietool.text.english import FUNCTION_WORDS
from ietool.text.tokens import Tokens, word_stem
from ietool.text.words import folded_words, name_key, symbol
from ietool.values.protocol import Candidate, Setting, Value
from ietool.values.words import TableValues, Words

CATEGORY, NAMED = "category", "named"
"""Kinds of candidate."""
YES, NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
"""The keys of a flag's values."""
MOST = 30
"""Every sentence is a candidate for each class, so only the commonest are tried."""


class Category(Words):
    """A class is printed as most rows spell it."""

    def __init__(self, setting: Setting) -> None:
        spellings: dict[str, str] = {}
        for text, _ in Counter(setting.known).most_common():
            spellings.setdefault(name_key(text), text)
        super().__init__(setting, words=list(spellings.values()))
        self.table = TableValues(setting)
        # The default is what silence means, so no sentence has to show it.
        tried = [key for key in self.values if key != name_key(setting.slot.default or "")]
        self.tried = [self.values[key] for key in tried[:MOST]]
        heading = set(name_key(setting.slot.column).split()) - FUNCTION_WORDS
        self.heading = heading if self.values.keys() <= {*YES, *NO} else set[str]()

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        starts, ends = tokens.sentence_start[:-1], tokens.sentence_start[1:]
        cases = tokens.case[starts]
        for value in self.tried:
            seen = [self.table.rows_with(value.key, case.event) > 0 for case in tokens.cases]
            rows = np.array([*seen, False])[cases]
            found = (each[rows].tolist() for each in (starts, ends, self._naming(tokens, value)))
            for start, end, named in zip(*found, strict=True):
                yield Candidate(
                    start, end, value, f"{CATEGORY} {NAMED}" if named else CATEGORY, derived=True
                )

    def _naming(self, tokens: Tokens, value: Value) -> Flags:
        """By sentence: whether it names the class. Any word of a flag's heading names its Yes."""
        if self.heading and value.key in YES:
            return np.any(_having(tokens, self.heading), axis=0)
        return np.all(_having(tokens, folded_words(value.key)), axis=0)


def _having(tokens: Tokens, words: Iterable[str]) -> list[Flags]:
    """By word and sentence: whether it has some form of the word."""
    stems = (symbol(word_stem(word)) for word in words)
    return [np.bincount(tokens.sentence, tokens.stem == stem) > 0 for stem in stems]
