"""Some known events with their documents, on which a declaration can be tried."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ietool.draft.columns import is_date
from ietool.draft.outline import Declaration, Outline, Remark
from ietool.mentions.schema import known_names
from ietool.read.cells import join_cell, rescaled, separators_of, split_cell
from ietool.read.dates import read_date
from ietool.records import Case, Cell, Document
from ietool.retrieve.phrases import Haystack
from ietool.supervise.cells import KnownCell
from ietool.text.skim import skim
from ietool.text.tokens import Tokens
from ietool.text.words import symbol
from ietool.values.protocol import Candidate, Closeness, Setting, Value
from ietool.values.slot_type import SlotType, reads_table


@dataclass(frozen=True)
class Trial:
    """How many of a column's values a type finds. Zeros are left out: texts seldom state them."""

    known: int
    hits: tuple[Candidate, ...]
    """One for each value that was found."""
    by_chance: int
    """How many it finds in the documents of other events."""

    @property
    def share(self) -> float:
        return len(self.hits) / max(self.known, 1)

    @property
    def lift(self) -> float:
        return (len(self.hits) - self.by_chance) / max(self.known, 1)


class Sample:
    def __init__(self, outline: Outline, cases: Sequence[Case]) -> None:
        self.outline, self.cases, self.tokens = outline, cases, Tokens(cases)
        self._candidates: dict[str, list[dict[Value, Candidate]]] = {}

    def cells(self, name: str) -> list[Cell]:
        return [case.event.cells.get(name, ()) for case in self.cases]

    def slot_type(self, declaration: Declaration) -> SlotType:
        alone = (replace(declaration, key=False),)
        plan = replace(self.outline, link=Remark(""), declarations=alone, remarks=()).plan()
        known = known_names(plan.slots, [case.event for case in self.cases])
        return SlotType(Setting(plan.slots[0], known.get(declaration.name, {}), plan.corpus.dates))

    def trial(self, declaration: Declaration, cells: Sequence[Cell] | None = None) -> Trial:
        slot_type = self.slot_type(declaration)
        candidates = self._proposed(slot_type)
        known, by_chance, hits = 0, 0, list[Candidate]()
        for number, cell in enumerate(self.cells(declaration.name) if cells is None else cells):
            if cell and cell != (("0",),):
                meant = _dated(cell) if declaration.type == "date" else cell
                if slot_type.slot.separators:
                    meant = split_cell(join_cell(meant), separators_of(slot_type.slot))
                wanted = KnownCell(rescaled(meant, slot_type.slot.scale), slot_type)
                known += wanted.size
                hits += _found(wanted, candidates[number])
                by_chance += len(_found(wanted, candidates[number - 1])) if number else 0
        return Trial(known, tuple(hits), by_chance)

    def copied(self, name: str, cells: Sequence[Cell] | None = None) -> list[bool]:
        """For each of a column's values: whether its documents have it word for word."""
        return [
            any(map(text.has, names))
            for text, cell in zip(self._texts, cells or self.cells(name), strict=True)
            for names in cell
        ]

    @cached_property
    def _texts(self) -> list[Haystack]:
        return [haystack(excerpt.document for excerpt in case.excerpts) for case in self.cases]

    def labels(self, hits: Sequence[Candidate]) -> Counter[str]:
        """The entity labels that the skim gives the hits, with "" for none."""
        syntax = self.tokens.once(skim)
        return Counter(syntax.names.get(int(syntax.label[hit.end - 1]), "") for hit in hits)

    def _proposed(self, slot_type: SlotType) -> list[dict[Value, Candidate]]:
        """By case: the first candidate for each value."""
        slot = slot_type.slot
        family = repr((slot.type, slot.alias_pairs, reads_table(slot) and slot.name))
        if family not in self._candidates:
            by_case: dict[int, dict[Value, Candidate]] = defaultdict(dict)
            case = self.tokens.case.tolist()
            for candidate in slot_type.propose(self.tokens):
                by_case[case[candidate.start]].setdefault(candidate.value, candidate)
            self._candidates[family] = [by_case[number] for number in range(len(self.cases))]
        return self._candidates[family]


def _dated(cell: Cell) -> Cell:
    """The cells were read under a first guess, which takes 42087 for a count."""
    return tuple(tuple(read_date(n, "day_first") for n in names if is_date(n)) for names in cell)


def _found(cell: KnownCell, candidates: dict[Value, Candidate]) -> list[Candidate]:
    best: dict[int, tuple[Closeness, Candidate]] = {}
    for value, candidate in candidates.items():
        closeness, place = cell.match(value)
        if closeness >= Closeness.ALIAS and closeness > best.get(place, (0,))[0]:
            best[place] = closeness, candidate
    return [best[place][1] for place in sorted(best)][: cell.size]


def haystack(documents: Iterable[Document]) -> Haystack:
    return Haystack(*(text for each in documents for text in (each.title, each.text)))


def spread[T](items: Sequence[T], most: int) -> list[T]:
    """Evenly spaced, and no more than `most`."""
    return list(items[:: -(-len(items) // most) or 1])


def within(cases: Iterable[Case], *, characters: int, least: int = 40) -> list[Case]:
    """The first cases that have documents, until there is enough text."""
    taken: list[Case] = []
    for case in cases:
        if characters <= 0 and len(taken) >= least:
            break
        if case.excerpts:
            taken.append(replace(case, excerpts=tuple(spread(case.excerpts, 10))))
            characters -= sum(len(excerpt.document.text) for excerpt in taken[-1].excerpts)
    return taken


def shuffled[T](items: Iterable[T]) -> list[T]:
    """In an order that looks random but depends only on the items."""
    return sorted(items, key=lambda item: (symbol(repr(item)), repr(item)))
