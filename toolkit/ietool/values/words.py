"""The types that look for listed names: a word list, and the table's own `known` values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ietool.text.tokens import Tokens
from ietool.text.words import name_key
from ietool.values.entity import Name
from ietool.values.names import name, named
from ietool.values.protocol import Candidate, Setting


class Words(Name):
    """A listed name is printed as the list spells it."""

    def __init__(self, setting: Setting, *, words: Sequence[str]) -> None:
        self.words = words
        self.values = {value.key: value for word in words if (value := name(word))}

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        for found in named(tokens, ((*span, "listed") for span in tokens.find(self.words))):
            yield found._replace(value=self.values.get(found.value.key, found.value))


class Known(Name):
    def __init__(self, setting: Setting) -> None:
        self.slot, self.names = setting.slot.name, setting.known
        self.rows = Counter[str]()
        for known, rows in setting.known.items():
            self.rows[name_key(known)] += rows

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        """An event's own row does not count, or learning would see a hint that use never has."""
        cells = [case.event.cells.get(self.slot, ()) for case in tokens.cases]
        own = [Counter(map(name_key, {n for names in cell for n in names})) for cell in cells]
        for found in named(tokens, ((*span, "known") for span in tokens.find(self.names))):
            if self.rows[found.value.key] > own[tokens.case[found.start]][found.value.key]:
                yield found
