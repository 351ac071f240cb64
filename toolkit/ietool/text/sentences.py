"""Finds where sentences start, from punctuation and white space alone."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

from ietool.arrays import Flags, Ints, places_in_runs, run_starts
from ietool.text.english import ABBREVIATIONS, ALSO_WORDS, ARTICLES, CLAUSE_WORDS

if TYPE_CHECKING:
    from ietool.text.tokens import Tokens

LONGEST = 150
"""Longer runs of tokens are cut into pieces, which keeps the parser's work bounded."""
_STOPS = frozenset(".!?。।")
_PROSE = 8
"""A line with no full stop, or with fewer tokens than this, may be a menu or a byline."""


class Gap(IntEnum):
    """What stands before a token."""

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


def gap_of(space: str) -> Gap:
    breaks = space.count("\n") or space.count("\r")
    breaks += space.count("\u2028") + 2 * space.count("\u2029")
    if breaks:
        return Gap.PARAGRAPH if breaks > 1 else Gap.LINE
    return Gap.SPACE if space else Gap.NONE


def sentence_starts(tokens: Tokens, wrapped: Sequence[bool]) -> Flags:
    """`wrapped` says, for each passage, whether it was broken into lines of a fixed width."""

    def after(flags: Flags) -> Flags:
        return np.roll(flags, 1)

    glued = tokens.gap == Gap.NONE
    capital = tokens.where(lambda word: word[:1].isupper())
    opens = ~tokens.where(lambda word: word[:1].islower() or word in ",;:.)]")
    initial = tokens.where(lambda word: len(word) == 1 and word.isupper())
    initial &= ~(glued & after(tokens.among({"&"})))  # AT&T
    # "Fell ill." and "said no." end sentences, while "Chicago, Ill." and "no. 5" need not.
    plain_word = tokens.among(ALSO_WORDS) & tokens.where(str.islower)
    plain_word &= ~(tokens.among({"no"}) & np.roll(tokens.where(str.isdecimal), -2))
    short = tokens.among({"."}) & after(tokens.among(ABBREVIATIONS) & ~plain_word | initial)
    stop = tokens.among(_STOPS) & ~short
    stop |= after(stop) & glued & tokens.among({'"', "'", ")", "]"})
    # "... said Acme Inc. The deal ..." ends a sentence after all.
    dotted = short | tokens.where(lambda word: len(word) > 1 and word[-1] == ".")
    plain_opener = tokens.among(ARTICLES | CLAUSE_WORDS) & tokens.where(str.istitle) & ~initial

    starts = run_starts(tokens.passage) | (tokens.gap == Gap.PARAGRAPH)
    starts |= after(stop) & opens & (~glued | tokens.where(str.istitle) & ~initial)
    starts |= after(dotted) & plain_opener
    starts |= (tokens.gap == Gap.LINE) & capital & (tokens.by_passage(wrapped) == 0)
    return np.asarray(starts | (places_in_runs(starts) % LONGEST == 0))


def leads(tokens: Tokens) -> tuple[Ints, Ints]:
    """By token: where its passage starts, and where the first line of prose in it does."""
    opening, stop = run_starts(tokens.passage), tokens.among(_STOPS)
    # After a full stop, a line may break only because it was full.
    line = (tokens.gap == Gap.LINE) & run_starts(tokens.sentence) & ~np.roll(stop, 1)
    line |= tokens.gap == Gap.PARAGRAPH
    number, passage = np.cumsum(line) - 1, np.cumsum(opening) - 1
    prose = np.flatnonzero(line)[np.unique(number[stop & (places_in_runs(line) >= _PROSE)])]
    starts = np.flatnonzero(opening)
    lead = starts.copy()
    lead[passage[prose[::-1]]] = prose[::-1]
    return starts[passage], lead[passage]
