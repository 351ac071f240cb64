"""Expands a slot's alias rules: which names are one value, and which are short for which."""

import re
from collections import Counter, defaultdict
from itertools import islice

import networkx as nx

from ietool.text.english import FUNCTION_WORDS
from ietool.text.words import name_key
from ietool.values.numbers import NUMBER_WORDS, find_numbers, plain_number, tokens_of
from ietool.values.protocol import Setting, Value

MOST_FORMS = 64
"""A rule makes no more than this many names from one value."""


class Aliases:
    """Names that share no words ("S.C.", "South Carolina") form a class with one printed name.

    A name that is part of its partner ("Airbus", "Airbus A320") is only short for it, so it can be
    short for several without merging them.
    """

    def __init__(self, setting: Setting) -> None:
        self.arguments: dict[str, list[str]] = defaultdict(list)
        for rule in setting.slot.alias_rules:
            self.arguments[rule.kind] += rule.arguments
        self.rules = frozenset(self.arguments)
        self.dropped = sorted(filter(None, map(name_key, self.arguments["drop"])), key=len)[::-1]

        self.spelling: dict[str, str] = {}
        self.shorter: dict[str, set[str]] = defaultdict(set)
        graph = nx.Graph()
        for pair in setting.slot.alias_pairs:
            for text in pair:
                self.spelling.setdefault(name_key(text), text)
            short, long = sorted(map(name_key, pair), key=len)
            if f" {short} " in f" {long} ":
                self.shorter[long].add(short)
            elif short:
                graph.add_edge(short, long)

        in_table = Counter(map(name_key, setting.known)) if graph else Counter()
        self.same: dict[str, tuple[str, ...]] = {}
        """Each name's class. The first is printed: the table's own name, or else the longest."""
        for keys in nx.connected_components(graph):
            ranked = sorted(keys, key=lambda k: (not k.isdigit(), -in_table[k], -len(k), k))
            self.same.update(dict.fromkeys(keys, tuple(ranked)))
        self.renames = bool(self.same) or "words" in self.rules

    def spellings(self, text: str) -> list[str]:
        """The other ways to write a name in full: those of its class, and what `drop` leaves."""
        if not (self.same or self.dropped):
            return []
        key = name_key(text)
        stem = self.stem(key)
        return [self.spelling[k] for k in self.same.get(key, ())] + [stem] * (stem != key)

    def canonical(self, value: Value) -> Value:
        if value.number is not None:
            return value
        if "words" in self.rules and (digits := _as_digits(str(value.printed))):
            return value._replace(key=digits, printed=digits)
        if (key := self.same.get(value.key, (value.key,))[0]) == value.key:
            return value
        return value._replace(key=key, printed=self.spelling[key])

    def short_forms(self, value: Value) -> set[str]:
        """Keys that name the same thing less fully."""
        forms = set(self.shorter.get(value.key, ()))
        if "prefixes" in self.rules:
            text = str(value.printed)
            cuts = islice(re.finditer(r"[\s-]+|(?<=\d)(?=[A-Z])", text), MOST_FORMS)
            forms.update(key for cut in cuts if len(key := name_key(text[: cut.start()])) > 2)
        if "initials" in self.rules:
            for key in (value.key, self.stem(value.key)):
                if len(words := [w for w in key.split() if w not in FUNCTION_WORDS]) > 1:
                    forms.add("".join(word[0] for word in words))
        forms.add(self.stem(value.key))
        return forms - {value.key, ""}

    def parts(self, value: Value) -> list[str]:
        """The pieces that `split` cuts a value into."""
        marks = "|".join(map(re.escape, filter(None, self.arguments["split"])))
        pieces = re.split(marks, str(value.printed), maxsplit=MOST_FORMS) if marks else []
        return [piece.strip() for piece in pieces] if len(pieces) > 1 else []

    def stem(self, key: str) -> str:
        """A key without the words that `drop` names."""
        padded = f" {key} "
        for words in self.dropped:
            padded = padded.replace(f" {words} ", " ")
        return padded.strip() or key


def _as_digits(text: str) -> str | None:
    if re.split("[ -]", text)[0].lower() not in NUMBER_WORDS:
        return None
    tokens = tokens_of(text)
    whole = [n for n in find_numbers(tokens) if tokens.spell(n.start, n.end) == text]
    return plain_number(whole[0].amount) if whole else None
