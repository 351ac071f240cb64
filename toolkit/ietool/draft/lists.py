"""Decides whether a column's cells are lists, and what stands between their members."""

from dataclasses import replace

from ietool.draft.columns import LISTS, Column
from ietool.draft.outline import Declaration
from ietool.draft.sample import Sample
from ietool.read.cells import join_cell, separators_of, split_cell
from ietool.records import Cell
from ietool.text.words import name_key
from ietool.values.gazetteer import lookup
from ietool.values.place import BREADTH


def with_commas(column: Column, guess: Declaration, sample: Sample) -> tuple[Column, Declaration]:
    """Commas separate values if the text has the parts, and seldom as one name."""
    lists = [text for text in column.texts if ", " in text and not _one_place(text)]
    closed = 2 * sum(" and " in text.rpartition(",")[2] for text in lists) > len(lists)
    pairs = closed * sum(" and " in text and "," not in text for text in column.texts)
    if column.listed or len(lists) + pairs < max(2, LISTS * len(column.texts)):
        return column, guess
    option = 'separator ","' + ' | "and"' * closed
    listed = replace(guess, many=True, options=(option,))
    cells = [cell if ", " in join_cell(cell) else () for cell in sample.cells(column.name)]
    parts = sample.trial(listed, cells)
    # "Acme, Inc." is in the text as it stands, and "Lee, Ann" as "Ann Lee".
    whole = [sample.trial(replace(guess, type=name), cells).share for name in ("PERSON", "ORG")]
    # Prose lists names as a cell does, so such a list is no less one for being copied.
    if not (closed and all(text.replace(" and ", " ").istitle() for text in lists)):
        copied = sample.copied(column.name, cells)
        whole.append(sum(copied) / max(len(copied), 1))
    if parts.lift < 0.3 or max(whole) > parts.share / 2:
        return column, guess
    marks = separators_of(sample.slot_type(listed).slot)
    split = tuple(split_cell(join_cell(cell), marks) for cell in column.cells)
    return replace(column, cells=split, listed=True), listed


def with_cardinality(column: Column, guess: Declaration) -> Declaration:
    """` | ` separates either the members of a list, or ways to give one answer."""
    several = [cell for cell in column.cells if len(cell) > 1]
    if column.listed or not several:
        return guess
    for related, how in (
        (_nested, "longer and shorter forms"),
        (_widening, "a place and its area"),
    ):
        if sum(map(related, several)) > len(several) / 2:
            return guess.noting(f"Cells hold {how}: any one is right.")
    if len(several) < LISTS * sum(map(bool, column.cells)):
        return guess.noting("A few cells hold several: `many` would seek them all.")
    return replace(guess, many=True)


def _one_place(text: str) -> bool:
    """True of "Leeds, England", but not of "Cuba, Haiti", which are of one level."""
    first, *_, last = map(_breadths, text.split(","))
    return first != last


def _breadths(name: str) -> list[int]:
    """That of the likeliest place of this name, if there is one."""
    return [BREADTH.get(place.level, 0) for place in lookup(name_key(name))[:1]]


def _nested(cell: Cell) -> bool:
    longest, *others = sorted((set(name_key(n[0]).split()) for n in cell), key=len, reverse=True)
    return all(words <= longest for words in others)


def _widening(cell: Cell) -> bool:
    """Whether it goes from a spot to the one region or country that it lies in."""
    breadths = [sum(_breadths(names[0])) for names in cell]
    return len(cell) <= 4 and breadths[-1] > max(breadths[:-1])
