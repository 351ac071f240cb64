"""A list of names or seed words, which stands in for labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ielang.plan import TableSource
from ietool.errors import InputError
from ietool.read.cells import is_blank
from ietool.read.files import kind_of, read_text
from ietool.read.tables import read_table
from ietool.text.tokens import Tokens, word_stem
from ietool.text.words import folded_words

_NAME_COLUMNS = ("name", "word", "seed")


@dataclass(frozen=True)
class Listed:
    entries: dict[str, int]
    """Each entry with its label's number."""
    inflected: bool
    """Whether a single word also matches in its other regular forms, as seed words should."""

    def matches(self, tokens: Tokens) -> Iterator[tuple[int, int, int]]:
        """Longest first. A capitalised entry does not match the same word in lower case."""
        spelt = {folded_words(entry): entry for entry in self.entries}
        for start, end in sorted(tokens.find(self.entries), key=lambda span: span[0] - span[1]):
            entry = spelt[tuple(tokens.folded[start:end])]
            if self.inflected or entry.islower() or not tokens.spell(start, end).islower():
                yield start, end, self.entries[entry]
        if self.inflected:
            stems = {word_stem(w[0]): self.entries[e] for w, e in spelt.items() if len(w) == 1}
            for at in np.flatnonzero(tokens.where(lambda w: word_stem(w) in stems)).tolist():
                yield at, at + 1, stems[word_stem(tokens.folded[at])]

    def with_entries(
        self, tokens: Tokens, found: Iterable[tuple[int, int, int]] = ()
    ) -> list[tuple[int, int, int]]:
        """Where spans overlap the longer wins, and the list wins a tie."""
        return disjoint([*self.matches(tokens), *found])


def disjoint(spans: Sequence[tuple[int, int, int]]) -> list[tuple[int, int, int]]:
    taken, kept = set[int](), []
    for start, end, label in sorted(spans, key=lambda span: span[0] - span[1]):
        if start < end and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            kept.append((start, end, label))
    return sorted(kept)


def read_list(path: Path, column: str | None = None) -> dict[str, str | None]:
    """Each entry with its label, if it has one. A `.txt` file has one entry a line."""
    if kind_of(path) == ".txt":
        rows = [(line, "") for line in read_text(path, "utf-8").splitlines()]
    else:
        table = read_table(TableSource(str(path)), [column] if column else _NAME_COLUMNS)

        def first_of(*names: str) -> list[str]:
            name = next((name for name in names if table.find(name) is not None), None)
            return table.column(name) if name else []

        if column:
            rows = [(cell, "") for cell in table.column(column)]
        elif cells := first_of(*_NAME_COLUMNS):
            labels = first_of("label", "type") or [""] * len(cells)
            rows = [*zip(cells, labels, strict=True)]
            rows += zip(first_of("aliases"), labels, strict=False)
        else:
            remedy = "name the column with --column, or put one entry a line in a .txt file"
            raise InputError("the table has nothing in a column `name`", path, remedy)
    entries = {
        name.strip(): label or None
        for cell, label in rows
        for name in cell.replace(" ~ ", "|").split("|")
        if folded_words(name) and not is_blank(name)
    }
    if not entries:
        raise InputError("the list is empty", path, "write one name or word a line")
    return entries
