"""Drops the copies of a story, so that a wire report printed ten times votes once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from ietool.records import Document
from ietool.retrieve.phrases import searchable
from ietool.text.english import SCALES
from ietool.values.numbers import NUMBER_WORDS

CHANGED = 0.03
"""The share of a copy's words that may be missing from the story that is kept."""
CUT = 0.3
"""The share of the kept story that a copy may leave out."""

_COUNTS = NUMBER_WORDS | SCALES.keys() | {"dozens", "hundreds", "thousands"}
_SPACES = str.maketrans({chr(code): " " for code in range(128) if not chr(code).isalnum()})
_CREDIT = re.compile(
    r"\W*(?:(?:By|BY) [A-Z][\w.'’-]* [A-Za-z]|©"
    r"|(?i:copyright|\(c\)|all rights reserved|read more|https?:|www\.|source:"
    r"|(?:additional )?(?:reporting|writing|editing) by"
    r"|(?:first |last )?(?:published|posted|updated)\b(?=.*\b(?:\d{4}|\d\d?:\d\d)\b)))"
)
_DATELINE = re.compile(r"[^\n(]{0,50}\([A-Z][\w ]{1,20}\) ?[-–—]+ ?|[A-Z][A-Z ,.]{3,40} [-–—]+ ")
_CREDIT_LENGTH = 120


class _Story(NamedTuple):
    at: int
    words: list[str]


def originals(documents: Sequence[Document]) -> list[int]:
    """The positions of the documents to keep: of each story the fullest copy, and then the first.

    Reports whose numbers differ are never copies: one of them is an update.
    """
    if len(documents) < 2:
        return list(range(len(documents)))
    by_numbers: dict[object, list[_Story]] = defaultdict(list)
    for at, document in enumerate(documents):
        headline, body = _headline_and_body(document)
        words = _words(body)
        if not words:
            headline, words = "", _words(headline)
        numbers = _numbers(words)
        news = frozenset(_numbers(_words(headline))).difference(numbers)
        by_numbers[numbers, news].append(_Story(at, words))
    kept: list[int] = []
    for stories in by_numbers.values():
        distinct: list[_Story] = []
        for story in sorted(stories, key=lambda story: -len(story.words)):
            if not any(_is_copy(story.words, other.words) for other in distinct):
                distinct.append(story)
        kept += (story.at for story in distinct)
    return sorted(kept)


def _is_copy(words: list[str], fuller: list[str]) -> bool:
    if len(words) < (1 - CUT) * len(fuller):
        return False
    needed = len(words) - min(int(CHANGED * len(words)), 30)
    return words == fuller or LCSseq.similarity(words, fuller, score_cutoff=needed) > 0


def _headline_and_body(document: Document) -> tuple[str, str]:
    """The body is without the byline, dateline and credits that each paper gives a story."""
    lines = document.text.strip().splitlines()
    headline = document.title
    if len(lines) > 1 and (lines[0] == headline or _is_headline(lines[0], lines[1])):
        headline += f" {lines.pop(0)}"
    lines = list(filter(str.strip, lines))
    edges = {*range(len(lines))[:3], *range(len(lines))[-3:]}
    body = "\n".join(line for at, line in enumerate(lines) if not (at in edges and _credits(line)))
    dateline = _DATELINE.match(body := body or "\n".join(lines))
    return headline, body[dateline.end() :] if dateline else body


def _is_headline(line: str, following: str) -> bool:
    stands_alone = not following.strip() or _credits(following)
    return stands_alone and line.rstrip()[-1].isalnum() and len(line) < 150 and not _credits(line)


def _credits(line: str) -> bool:
    return len(line) <= _CREDIT_LENGTH and _CREDIT.match(line) is not None


def _words(text: str) -> list[str]:
    return searchable(text).translate(_SPACES).split()


def _numbers(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if not word.isalpha() or word in _COUNTS)
