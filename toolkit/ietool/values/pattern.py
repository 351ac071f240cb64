"""The `/regular expression/` type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
import regex

from ietool.errors import InputError
from ietool.text.tokens import Tokens
from ietool.values.entity import Name
from ietool.values.names import named
from ietool.values.protocol import Candidate, Setting

_SAME_LENGTH = str.maketrans({**dict.fromkeys("‐‑‒–−", "-"), **dict.fromkeys("\r\n\u00a0", " ")})


class Pattern(Name):
    def __init__(self, setting: Setting, *, regex: str) -> None:
        self.slot, self.source = setting.slot.name, regex

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        return named(tokens, token_spans(tokens, self._matches(tokens), "pattern"))

    def _matches(self, tokens: Tokens) -> Iterator[tuple[int, int]]:
        compiled, text = regex.compile(self.source), tokens.text.translate(_SAME_LENGTH)
        edges = tokens.passage_offset.tolist()
        for passage, start, end in zip(tokens.passages, edges, edges[1:], strict=False):
            seconds = 2 + (end - start) / 100_000
            try:
                spans = [m.span() for m in compiled.finditer(text[start:end], timeout=seconds)]
            except TimeoutError:
                raise InputError(
                    f"the pattern /{self.source}/ of slot {self.slot} takes too long to match",
                    f"document {passage.document.id}",
                    "remove repeats inside repeats, such as (a+)+, or bound them, as in a{1,9}",
                ) from None
            yield from ((start + begin, start + finish) for begin, finish in spans)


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
        whole &= (tokens.start[last + 1] >= finishes) | (tokens.word[last + 1] == 0)
        whole &= tokens.sentence[first] == tokens.sentence[last]
        for start, end in zip(first[whole].tolist(), last[whole].tolist(), strict=True):
            yield start, end + 1, kind
