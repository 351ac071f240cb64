"""A slot's whole type: the union of its value types, with its aliases."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from ielang.plan import Slot
from ietool import plugins
from ietool.text.tokens import Tokens
from ietool.text.words import REMEMBERED
from ietool.values.aliases import Aliases
from ietool.values.names import named
from ietool.values.protocol import Candidate, Closeness, Setting, Value, ValueType
from ietool.values.words import TableValues

FROM_TABLE = ("known", "category")
"""The types whose candidates are their own column's values."""


class SlotType:
    def __init__(self, setting: Setting) -> None:
        self.slot, self.aliases = setting.slot, Aliases(setting)
        self.types: list[ValueType] = [
            plugins.build("value_types", choice, setting) for choice in setting.slot.type
        ]
        self.setting = setting
        self.table = TableValues(setting)
        self.labels = frozenset().union(*(each.labels for each in self.types))
        self.read = lru_cache(REMEMBERED)(self._read)
        self.short_forms = lru_cache(REMEMBERED)(self._short_forms)

    @cached_property
    def finder(self) -> SlotType:
        """This type without the alias pairs that only rename what it finds."""
        slot = replace(self.slot, alias_pairs=tuple(filter(self._heeded, self.slot.alias_pairs)))
        known = self.setting.known if needs_known(slot) else {}
        return SlotType(Setting(slot, known, self.setting.dates))

    def _heeded(self, pair: tuple[str, str]) -> bool:
        # A plugin's type need not derive from `ValueType`.
        tests = (getattr(each, "heeds", bool) for each in self.types)
        return any(test(name) for test in (self._is_numeric, *tests) for name in pair)

    def _is_numeric(self, text: str) -> bool:
        return (value := self.read(text)) is not None and value.number is not None

    def _read(self, text: str) -> Value | None:
        """The value that the first type able to read the text gives, or failing that an alias."""
        for name in (text, *self.aliases.spellings(text)):
            for each in self.types:
                if value := each.read(name):
                    return self.aliases.canonical(value)
        return None

    def _short_forms(self, value: Value) -> dict[str, Closeness]:
        forms: dict[str, Closeness] = {}
        for each in self.types:
            forms.update(each.short_forms(value))
        if value.number is None:
            forms.update(dict.fromkeys(self.aliases.short_forms(value), Closeness.ALIAS))
        return {self.aliases.same.get(key, (key,))[0]: close for key, close in forms.items()}

    def part_keys(self, value: Value) -> set[str]:
        return {part.key for text in self.aliases.parts(value) if (part := self.read(text))}

    def propose(self, tokens: Tokens) -> list[Candidate]:
        """One candidate for each span and value, with the kinds of all that proposed it."""
        merged: dict[tuple[int, int, str], Candidate] = {}
        canonical = lru_cache(None)(self.aliases.canonical) if self.aliases.renames else None
        for source in (*(each.propose(tokens) for each in self.types), self._aliased(tokens)):
            for found in source:
                if canonical and (value := canonical(found.value)) != found.value:
                    found = found._replace(value=value)
                first = merged.setdefault((found.start, found.end, found.value.key), found)
                if first is not found and (first.kind, first.label) != (found.kind, found.label):
                    merged[found.start, found.end, found.value.key] = _merge(first, found)
        return list(merged.values())

    def _aliased(self, tokens: Tokens) -> Iterator[Candidate]:
        """Words that only an alias makes a number or a date: `alias "a score" <-> 20`."""
        spellings = [self.aliases.spelling[key] for key in self.aliases.same]
        numeric = filter(self._is_numeric, spellings)
        for found in named(tokens, ((*span, "alias") for span in tokens.find(numeric))):
            value = self.read(str(found.value.printed))
            if value and not any(each.read(str(found.value.printed)) for each in self.types):
                yield found._replace(value=value)


def needs_known(slot: Slot) -> bool:
    """Whether the table's names bear on what the slot's type finds or prints."""
    return bool(slot.alias_pairs) or any(c.name in ("place", *FROM_TABLE) for c in slot.type)


def reads_table(slot: Slot) -> bool:
    return any(choice.name in FROM_TABLE for choice in slot.type)


def _merge(first: Candidate, second: Candidate) -> Candidate:
    kinds = dict.fromkeys(f"{first.kind} {second.kind}".split())
    label = f"{first.label} {second.label}" if first.label and second.label else None
    return first._replace(kind=" ".join(kinds), label=label)
