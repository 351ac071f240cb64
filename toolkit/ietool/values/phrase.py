"""The `phrase` type: any short run of words that does not cross a clause."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import run_starts
from ietool.text.english import CLAUSE_WORDS, FUNCTION_WORDS, PREPOSITIONS
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.values.entity import Name
from ietool.values.names import named, signs
from ietool.values.protocol import Candidate, Setting

_KINDS = ("phrase-inner", "phrase-head", "phrase-tail", "phrase-whole")


class Phrase(Name):
    def __init__(self, setting: Setting, *, longest: int = 6) -> None:
        self.longest = longest

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        glued = tokens.gap == Gap.NONE
        word = tokens.where(lambda word: word[:1].isalnum())
        content = word & ~tokens.among(FUNCTION_WORDS)
        hyphen = tokens.among({"-", "/"}) & glued & np.roll(glued, -1)
        sign = tokens.once(signs)
        inside = word & ~tokens.among(CLAUSE_WORDS) | hyphen | sign | tokens.among({"&", "'s", "."})
        words_so_far, prepositions_so_far = np.cumsum(word), np.cumsum(tokens.among(PREPOSITIONS))

        opens = ~np.roll(content, 1) | run_starts(tokens.sentence)
        closes = ~np.roll(content, -1) | np.roll(run_starts(tokens.sentence), -1)

        may_end = (content | sign) & ~np.roll(hyphen, -1)
        start = np.flatnonzero(content & ~np.roll(hyphen, 1))
        length = 0
        while len(start):
            length += 1
            last = start + length - 1
            start = start[
                inside[last]
                & (tokens.sentence[last] == tokens.sentence[start])
                & (words_so_far[last] - words_so_far[start] < self.longest)
                & (prepositions_so_far[last] - prepositions_so_far[start] <= 2)
            ]
            first = start[may_end[start + length - 1]]
            kinds = opens[first] + 2 * closes[first + length - 1]
            pairs = zip(first.tolist(), kinds.tolist(), strict=True)
            yield from named(tokens, ((at, at + length, _KINDS[kind]) for at, kind in pairs))
