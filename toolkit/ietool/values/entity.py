"""Entity labels as types. A cheap proposer finds the candidates; spaCy's label is evidence."""

from collections.abc import Iterator, Mapping

import numpy as np

from ietool.text.english import NAME_SUFFIXES, TITLES
from ietool.text.tokens import Tokens
from ietool.text.words import given_name_first, name_key
from ietool.values.count import Count
from ietool.values.date import Date
from ietool.values.money import Money
from ietool.values.names import find_names, name, name_starts, named
from ietool.values.numbers import find_numbers
from ietool.values.protocol import Candidate, Closeness, Setting, Value, ValueType

_UNTITLED = {"tail": "whole", "inner": "head"}
"""What a part of a run of capitals is, once the title before it is set aside."""


class Name(ValueType):
    def __init__(self, setting: Setting) -> None:
        pass

    def read(self, text: str) -> Value | None:
        return name(text)

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        return iter(tokens.once(find_names))

    def heeds(self, alias: str) -> bool:
        return False


class Person(Name):
    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        titles, titled = _titles(tokens)
        for found in tokens.once(find_names):
            words = found.value.key.split()
            plain = len(words) <= 5 and "".join(words).isalpha() and not {"and", "of"} & set(words)
            if plain and titles[found.start] == titles[found.end]:
                kind = _UNTITLED.get(found.kind) if found.start in titled else None
                yield found._replace(kind=kind) if kind else found

    def short_forms(self, value: Value) -> Mapping[str, Closeness]:
        text = str(value.printed)
        spoken = name_key(given_name_first(text)) if "," in text else value.key
        words = [word for word in spoken.split() if word not in NAME_SUFFIXES]
        if len(words) < 2:
            return {}
        forms = dict.fromkeys((words[0], words[-1], " ".join(words[-2:])), Closeness.PART)
        forms[f"{words[0]} {words[-1]}"] = forms[" ".join(words)] = Closeness.ALIAS
        for at, word in enumerate(words[:-1], 1):
            if word in TITLES:
                forms[" ".join(words[at:])] = Closeness.ALIAS
        return {key: closeness for key, closeness in forms.items() if key != value.key}


def _titles(tokens: Tokens) -> tuple[list[int], set[int]]:
    """By token, how many titles come before it. Also the tokens that follow a title."""
    places = np.flatnonzero(tokens.among(TITLES))
    names = places + 1 + tokens.among({"."})[places + 1]
    real = np.isin(names, name_starts(tokens)) & (tokens.sentence[names] == tokens.sentence[places])
    counts = np.bincount(places[real] + 1, minlength=len(tokens)).cumsum()
    return counts.tolist(), set(names[real].tolist())


class Figure(Name):
    """A number and the few tokens after it, as in "3:45 p.m.", "12 percent" and "21st"."""

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        spans = [
            (number.start, end, "figure")
            for number in tokens.once(find_numbers)
            for end in range(number.end, number.end + 4)
            if tokens.joined(number.start, end) and tokens.folded[end - 1] not in ",.:;-()"
        ]
        return named(tokens, spans)


_READERS: dict[str, type[Name | Count | Date | Money]] = {
    **{"PERSON": Person, "CARDINAL": Count, "DATE": Date, "MONEY": Money},
    **dict.fromkeys(("TIME", "PERCENT", "QUANTITY", "ORDINAL"), Figure),
}


class Entity(ValueType):
    def __init__(self, setting: Setting, *, label: str, only: bool = False) -> None:
        self.labels, self.required = frozenset({label}), label if only else None
        self.reader = _READERS.get(label, Name)(setting)

    def read(self, text: str) -> Value | None:
        return self.reader.read(text)

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        found = self.reader.propose(tokens)
        return (c._replace(label=self.required) for c in found) if self.required else iter(found)

    def short_forms(self, value: Value) -> Mapping[str, Closeness]:
        return self.reader.short_forms(value)

    def heeds(self, alias: str) -> bool:
        return self.reader.heeds(alias)
