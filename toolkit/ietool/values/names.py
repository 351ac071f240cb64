"""Finds runs of capitalised words, and every shorter name inside them."""

import json
from collections.abc import Container, Iterable, Iterator

import numpy as np

from ietool.arrays import Flags, Ints
from ietool.runtime.cache import State
from ietool.text.english import (
    ABBREVIATIONS,
    FUNCTION_WORDS,
    MONTHS,
    NAME_JOINERS,
    PREPOSITIONS,
    WEEKDAYS,
)
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.text.words import SIGNS, key_of_words, name_key, tidy
from ietool.values.protocol import Candidate, Value

LONGEST = 9
"""Tokens in a name, punctuation included."""

_KINDS = ("inner", "head", "tail", "whole")
_LINKS = frozenset({"for", *map(str.title, PREPOSITIONS)})
"""As in "Centers for Disease Control" and "Doctors Without Borders"."""


def name(text: str) -> Value | None:
    return Value(key, tidy(text)) if (key := name_key(text)) else None


def named(tokens: Tokens, spans: Iterable[tuple[int, int, str]]) -> Iterator[Candidate]:
    """Candidates that are printed as the text has them, from spans and their kinds."""
    text, seen = tokens.text, dict[str, Value]()
    starts, ends = tokens.once(_offsets)
    for start, end, kind in spans:
        written = text[starts[start] : ends[end - 1]]
        if (value := seen.get(written)) is None:
            value = seen[written] = Value(*_forms(tokens, start, end, written))
        if value.key:
            yield Candidate(start, end, value, kind)


def _forms(tokens: Tokens, start: int, end: int, written: str) -> tuple[str, str]:
    """A name's key, and how it is printed."""
    return key_of_words(tokens.folded[start:end]), tidy(written)


def _offsets(tokens: Tokens) -> tuple[memoryview, memoryview]:
    """Views that index several times as fast as the arrays do."""
    return tokens.start.data, tokens.end.data


def find_names(tokens: Tokens) -> list[Candidate]:
    """The kind says whether a name is the whole of its run, its head, its tail or inside it."""
    return _candidates(*tokens.once(_table))


def name_keys(tokens: Tokens) -> set[str]:
    return {value.key for value in tokens.once(_table)[0]}


def name_starts(tokens: Tokens) -> Ints:
    return np.asarray(tokens.once(_table)[1][0])


def names_among(tokens: Tokens, keys: Container[str], *, or_whole: bool) -> list[Candidate]:
    """Those of `find_names` that have one of the keys."""
    values, names = tokens.once(_table)
    wanted = np.array([value.key in keys for value in values], bool)[names[3]]
    return _candidates(values, names[:, wanted | or_whole & (names[2] == _KINDS.index("whole"))])


def _candidates(values: list[Value], names: Ints) -> list[Candidate]:
    return [
        Candidate(start, end, values[number], _KINDS[kind])
        for start, end, kind, number in zip(*names.tolist(), strict=True)
        if values[number].key
    ]


def _table(tokens: Tokens) -> tuple[list[Value], Ints]:
    """The distinct names, and rows of starts, ends, kinds and places among them."""
    found = tokens.recall(lambda: _spelled(tokens, _spans(tokens)), reads=lambda: "names")
    return [Value(*forms) for forms in json.loads(found["forms"].tobytes())], found["names"]


def _spelled(tokens: Tokens, spans: Ints) -> State:
    """The forms of each distinct spelling, and the spans with the number of theirs."""
    edges = zip(tokens.start[spans[0]].tolist(), tokens.end[spans[1] - 1].tolist(), strict=True)
    seen: dict[str, int] = {}
    earliest = [seen.setdefault(tokens.text[a:b], at) for at, (a, b) in enumerate(edges)]
    distinct, number = np.unique(np.array(earliest, np.int32), return_inverse=True)
    forms = [
        _forms(tokens, *name) for name in zip(*spans[:2, distinct].tolist(), seen, strict=True)
    ]
    packed = np.frombuffer(json.dumps(forms).encode(), np.uint8)
    return {"names": np.vstack([spans, number], dtype=np.int32), "forms": packed}


def _spans(tokens: Tokens) -> Ints:
    """Rows of starts, ends and kinds, in the order of the text."""
    glued = tokens.gap == Gap.NONE
    opener = _capitalised(tokens)
    digits = tokens.where(lambda word: word[:1].isdigit())
    follows = tokens.sentence == np.roll(tokens.sentence, 1)
    hyphen = tokens.among({"-", "/"}) & glued & np.roll(glued, -1)
    word = opener | digits
    dot = tokens.among({"."}) & np.roll(tokens.among(ABBREVIATIONS) | tokens.where(_initial), 1)
    prefix, suffix = _affixes(tokens, opener, hyphen)
    linking = tokens.where(_LINKS.__contains__) & ~tokens.shouting
    inside = (
        word
        | suffix
        | np.roll(suffix, -1)
        | linking
        | hyphen
        | dot
        | (np.roll(hyphen, 1) & np.roll(hyphen, -1))
        | tokens.among(NAME_JOINERS | {"&", "'s"})
    )

    # A name neither starts nor stops in the middle of a code such as 737-800 or 747SP.
    tied = glued & word & np.roll(word, 1)
    tied |= np.roll(hyphen, 1) & np.roll(word, 2) & (digits | (word & np.roll(digits, 2)))
    can_start = (opener | prefix | digits & np.roll(tied & opener, -1)) & ~tied
    can_end = (word | suffix) & ~np.roll(tied, -1) & ~(np.roll(hyphen, -1) & np.roll(tied, -2))
    link = (hyphen | dot | tokens.among({"&"})) & follows
    next_word = np.where(np.roll(link, -1), np.roll(word & follows, -2), np.roll(opener, -1))
    last_word = np.where(np.roll(link, 1), np.roll(opener, 2), np.roll(opener, 1)) & follows
    next_word &= np.roll(follows, -1)

    by_length = []
    start = np.flatnonzero(can_start)
    for length in range(1, LONGEST + 1):
        last = start + length - 1
        start = start[inside[last] & (tokens.sentence[last] == tokens.sentence[start])]
        first = start[can_end[start + length - 1]]
        kinds = ~last_word[first] + 2 * ~next_word[first + length - 1]
        by_length.append(np.stack([first, first + length, kinds]))
    spans = np.hstack([*by_length, _nicknamed(tokens, opener)])
    return spans[:, np.argsort(spans[0], kind="stable")]


def _affixes(tokens: Tokens, capital: Flags, hyphen: Flags) -> tuple[Flags, Flags]:
    """Small words that may open or close a name: al-Shabaab; Ban Ki-moon, Amazon.com."""
    prefix = tokens.among({"al", "el"}) & np.roll(hyphen, -1) & np.roll(capital, -2)
    short = tokens.where(lambda word: word.islower() and word.isalpha() and len(word) < 5)
    given = short & np.roll(hyphen, 1) & np.roll(capital, 2) & np.roll(capital, 3)
    glued = tokens.gap == Gap.NONE
    domain = tokens.among({"com", "net", "org"}) & glued & np.roll(tokens.among({"."}) & glued, 1)
    return prefix, (given & ~np.roll(hyphen, -1)) | domain | tokens.once(signs)


def signs(tokens: Tokens) -> Flags:
    """The marks that close `AA-`, `Canal+` and `C++`. After a longer word, a hyphen is a dash."""
    glued, sign = tokens.gap == Gap.NONE, tokens.among(SIGNS)
    before_word = np.roll(glued & tokens.where(str.isalnum), -1)
    grade = tokens.where(lambda word: word.isupper() and len(word) <= 3) & ~tokens.shouting
    dash = tokens.among({"-"}) & (~np.roll(grade, 1) | np.roll(sign, -1))
    return np.asarray(sign & glued & ~before_word & ~dash)


def _nicknamed(tokens: Tokens, capital: Flags) -> Ints:
    """Whole names such as Robert "Bob" Jones."""
    quote = tokens.among({'"'})
    parts = (capital, quote, capital, quote, capital)
    start = np.flatnonzero(np.all([np.roll(part, -at) for at, part in enumerate(parts)], axis=0))
    start = start[tokens.sentence[start] == tokens.sentence[start + 4]]
    return np.stack([start, start + 5, np.full_like(start, _KINDS.index("whole"))])


def _initial(word: str) -> bool:
    return len(word) == 1 and word.isupper()


def _capitalised(tokens: Tokens) -> Flags:
    """Letters of scripts without case count as capitals."""
    capital = tokens.where(lambda word: word[:1].isalpha() and not word.islower())
    grammar = tokens.among(FUNCTION_WORDS)
    follows = tokens.sentence == np.roll(tokens.sentence, 1)
    coded = np.roll(tokens.among({".", *SIGNS}) & follows, -1) & tokens.where(_initial)
    acronym = tokens.where(lambda word: len(word) > 1 and word.isupper()) & ~tokens.shouting
    calendar = tokens.among(WEEKDAYS) | tokens.among(MONTHS) & np.roll(
        tokens.where(str.isdigit) & follows, -1
    )
    return np.asarray(capital & (~grammar | coded | acronym) & ~calendar)
