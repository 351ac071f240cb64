"""Finds a phrase in text, whatever its case, accents, line breaks and odd spaces."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate

from ietool.text.hyphens import rejoined
from ietool.text.markup import without_markup
from ietool.text.words import fold

type Span = tuple[int, int]

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
"""Scripts with no spaces between words. Each of their letters counts as a word."""
_WORD = re.compile(r"([^\W_]+)")
_SPACE = r"[^\S\n]*+\n?[^\S\n]*+"
"""Spaces with at most one line break: a phrase does not run on into the next paragraph."""


def readable(text: str) -> str:
    return rejoined(without_markup(text))


def searchable(text: str) -> str:
    """Text in the one spelling in which it is indexed and searched."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _searchable_letter(found[0]), text)
    return text.lower()


def full_text_query(phrase: str) -> str:
    """An FTS5 query for a phrase's words. It has none of the phrase's own punctuation."""
    words = _WORD.findall(searchable(phrase))
    return f'"{" ".join(words)}"' if words else ""


class Haystack:
    """Texts in which to look for phrases. They stand end to end, with two characters between."""

    def __init__(self, *texts: str) -> None:
        self.text = "\n\n".join(map(readable, texts))
        self._folded = searchable(self.text)

    def has(self, phrase: str) -> bool:
        return _pattern(phrase).search(self._folded) is not None

    def spans(self, phrase: str) -> list[Span]:
        """Where the phrase is in the text as it was given."""
        spans = [found.span() for found in _pattern(phrase).finditer(self._folded)]
        if self.text.isascii():
            return spans
        return [(bisect_right(self._ends, s), bisect_left(self._ends, e) + 1) for s, e in spans]

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(len(_searchable_letter(letter)) for letter in self.text))


@lru_cache(1 << 15)
def _searchable_letter(letter: str) -> str:
    kind = unicodedata.category(letter)
    if letter in "—―" or kind in ("No", "So", "Cn", "Co"):
        return "|"  # A long dash, a footnote mark or an emoji ends a word and joins nothing.
    if _UNSPACED.match(letter):
        return f" {letter} "
    # SQLite takes all that is not ASCII for letters, so no other punctuation or mark may stay.
    return "".join(
        part if part.isascii() or part.isalnum() else " " if part.isspace() else _stand_in(part)
        for part in fold(letter)
    )


def _stand_in(mark: str) -> str:
    return "" if unicodedata.category(mark)[0] in "MC" else "|"


@lru_cache(4096)
def _pattern(phrase: str) -> re.Pattern[str]:
    words_and_gaps = _WORD.split(searchable(phrase))[1:-1]
    if not words_and_gaps:
        return re.compile("(?!)")
    first, *rest = words_and_gaps
    # The check on what precedes comes after the first word, so that `re` can skip ahead to it.
    pattern = rf"{first}(?<![^\W_]{first})"
    if first[0].isdecimal():
        pattern += rf"(?<!\d[.,]{first})"
    for gap, word in zip(rest[::2], rest[1::2], strict=True):
        marks = re.escape("".join(sorted(set(gap) - set(" \t\r\n-"))))
        own = rf"|{_SPACE}(?:[{marks}]{_SPACE})++" if marks else ""
        dash = rf"{_SPACE}-" if " - " in gap else "-"
        pattern += rf"(?=[\W_])(?:{dash}{_SPACE}|{_SPACE}#?{own}){word}"
    number_goes_on = r"(?![.,]\d)" if words_and_gaps[-1][-1].isdecimal() else ""
    return re.compile(rf"{pattern}(?![^\W_]){number_goes_on}")
