"""The `/regular expression/` type."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import regex

from ietool.arrays import Ints
from ietool.errors import InputError
from ietool.text.tokens import Tokens
from ietool.values.entity import Name
from ietool.values.names import named
from ietool.values.protocol import Candidate, Setting

_DASH, _SPACE = re.compile("[‐‑‒–−]"), re.compile(r"[^\S ]")
_SPARE_SPACE = re.compile(" (?<=  )")


class Pattern(Name):
    def __init__(self, setting: Setting, *, regex: str) -> None:
        self.slot, self.source = setting.slot.name, regex

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        return named(tokens, token_spans(tokens, self._matches(tokens), "pattern"))

    def _matches(self, tokens: Tokens) -> Iterator[tuple[int, int]]:
        compiled = regex.compile(self.source)
        for passage, (text, places) in zip(tokens.passages, tokens.once(_plain), strict=True):
            try:
                found = compiled.finditer(text, timeout=2 + len(text) / 100_000)
                spans = [match.span() for match in found if match[0].strip()]
            except TimeoutError:
                raise InputError(
                    f"the pattern /{self.source}/ of slot {self.slot} takes too long to match",
                    f"document {passage.document.id}",
                    "remove repeats inside repeats, such as (a+)+, or bound them, as in a{1,9}",
                ) from None
            yield from ((places[begin], places[finish - 1] + 1) for begin, finish in spans)


def _plain(tokens: Tokens) -> list[tuple[str, Ints]]:
    """Each passage with plain hyphens and single spaces, and where each character came from."""
    text, passages = _SPACE.sub(" ", _DASH.sub("-", tokens.text)), []
    for start, end in pairwise(tokens.passage_offset.tolist()):
        spare = [match.start() for match in _SPARE_SPACE.finditer(text[start:end])]
        places = np.delete(np.arange(start, end, dtype=np.int32), spare)
        passages.append((_SPARE_SPACE.sub("", text[start:end]), places))
    return passages


def token_spans(
    tokens: Tokens, offsets: Iterable[tuple[int, int]], kind: str
) -> Iterator[tuple[int, int, str]]:
    """The character spans that are whole tokens of one sentence, as token spans."""
    real = np.flatnonzero(tokens.word)
    begins, finishes = np.array(list(offsets), np.int64).reshape(-1, 2).T
    if len(real):
        first = real[np.searchsorted(tokens.start[real], begins).clip(max=len(real) - 1)]
        last = real[(np.searchsorted(tokens.end[real], finishes, side="right") - 1).clip(min=0)]
        whole = (tokens.end[first - 1] <= begins) & (first <= last)
        whole &= (tokens.start[first] >= begins) & (tokens.end[last] <= finishes)
        whole &= (tokens.start[last + 1] >= finishes) | (tokens.word[last + 1] == 0)
        whole &= tokens.sentence[first] == tokens.sentence[last]
        for start, end in zip(first[whole].tolist(), last[whole].tolist(), strict=True):
            yield start, end + 1, kind
