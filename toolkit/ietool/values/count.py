"""The `count` type: "1,200", "a dozen", "both", "no one", "a boy"."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from ietool.text.english import FUNCTION_WORDS
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.values.numbers import find_numbers, qualifier, read_digits, tokens_of
from ietool.values.protocol import Candidate, Setting, Value, ValueType

_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()
_IDIOMS = {
    **dict.fromkeys(("no", "no one", "no-one", "nobody", "none"), 0),
    **dict.fromkeys(("sole", "lone", "single", "another"), 1),
    **dict.fromkeys(("both", "couple", "pair", "twins"), 2),
    "trio": 3,
}


@lru_cache(4096)
def count(amount: int) -> Value:
    return Value(str(amount), amount, float(amount))


class Count(ValueType):
    labels = frozenset({"CARDINAL", "QUANTITY"})

    def __init__(self, setting: Setting) -> None:
        rules = setting.slot.alias_rules
        self.units = [word for rule in rules if rule.kind == "one" for word in rule.arguments]

    def read(self, text: str) -> Value | None:
        if digits := read_digits(text):
            return count(int(digits[0])) if digits[0].is_integer() else None
        return next((found.value for found in _stated(tokens_of(text))), None)

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        terms = sorted([*tokens.once(_stated), *self._ones(tokens)], key=lambda c: c[:2])
        yield from terms
        yield from _sums(tokens, terms)
        for start, end in tokens.find(_ORDINALS):
            amount = _ORDINALS.index(tokens.folded[start]) + 2
            yield Candidate(start, end, count(amount), "ordinal", derived=True)

    def _ones(self, tokens: Tokens) -> Iterator[Candidate]:
        """A singular noun counts one. The span takes in its article: "a 9-year-old boy"."""
        words = tokens.folded
        for noun, end in tokens.find(self.units):
            start = noun - 1
            while noun - start < 8 and (words[start] == "-" or _modifier(words[start])):
                start -= 1
            if words[start] in ("a", "an", "the") and tokens.joined(start, end):
                yield Candidate(
                    start, end, count(1), "the-one" if words[start] == "the" else "a-one"
                )
            else:
                yield Candidate(noun, end, count(1), "bare-one")


def _modifier(word: str) -> bool:
    return word.isalnum() and word not in FUNCTION_WORDS


def _stated(tokens: Tokens) -> list[Candidate]:
    found = []
    for start, end, amount, spelled, _ in tokens.once(find_numbers):
        if amount.is_integer() and not _in_code(tokens, start, end):
            bound, kind = qualifier(tokens, start, end), "spelled" if spelled else "digits"
            found.append(Candidate(start, end, count(int(amount)), kind, bound))
    for start, end in tokens.find(_IDIOMS):
        found.append(Candidate(start, end, count(_IDIOMS[tokens.folded[start]]), "idiom"))
    return found


def _in_code(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a number is part of something else: 737-800, DC-3, 13th, 10:45, $5, no one."""
    words, gap = tokens.folded, tokens.gap

    def tied(mark: int) -> bool:
        return words[mark] in ("-", ":", "/") and gap[mark] == gap[mark + 1] == Gap.NONE

    if gap[end] == Gap.NONE and (words[end][:1].isalpha() or words[end] == "%"):
        return True
    if tied(end) and words[end + 1][:1].isdigit():
        return True
    if words[start] == "one" and words[start - 1 - tied(start - 1)] == "no":
        return True
    before_is_name = tied(start - 1) and words[start - 2][-1:].isalnum()
    return (before_is_name and words[start][0].isdigit()) or words[start - 1] in ("$", "£", "€")


def _sums(tokens: Tokens, terms: list[Candidate]) -> Iterator[Candidate]:
    """Lists add up: "two men, a woman and a boy" is four."""
    terms = [t for t in terms if t.kind in ("digits", "spelled", "a-one") and 0 < _of(t) < 1000]
    terms = [t for t in terms if tokens.folded[t.end] != "-"]
    first, total = None, 0
    for left, right in pairwise(terms):
        follows = tokens.folded[right.start - 1] in ("and", ",")
        if not (
            follows and 0 < right.start - left.end <= 6 and tokens.joined(left.start, right.end)
        ):
            first = None
            continue
        if first is None:
            first, total = left, _of(left)
        total += _of(right)
        if tokens.folded[right.start - 1] == "and":
            yield Candidate(first.start, right.end, count(total), "sum", first.qualifier, True)


def _of(candidate: Candidate) -> int:
    return int(candidate.value.printed)
