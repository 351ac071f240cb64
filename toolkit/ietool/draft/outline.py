"""A spec in the making, and its text."""

import os
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ielang.formatter import format_source
from ielang.plan import CorpusSource, Plan, TableSource
from ielang.source import Source
from ietool.specs import SpecError, compile_text
from ietool.text.quoting import quote

WIDTH = 98


@dataclass(frozen=True)
class Declaration:
    """A key or a slot. Its type, options and alias rules are in the spec language."""

    name: str
    header: str
    type: str
    key: bool = False
    many: bool = False
    options: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def noting(self, note: str) -> Declaration:
        return replace(self, notes=(*self.notes, note))

    def lines(self) -> Iterator[str]:
        options = [f"column {quote(self.header)}"] * (self.header != self.name) + [*self.options]
        block = f" {{ {'  '.join(options)} }}" if options else ""
        yield from _comment(" ".join(self.notes))
        keyword = "key" if self.key else "slot"
        yield f"{keyword} {self.name} : {'many ' * self.many}{self.type}{block}"
        yield from (f"alias {self.name} : {rule}" for rule in self.aliases)


@dataclass(frozen=True)
class Remark:
    """Statements, and the comment that says why they are there."""

    note: str
    statements: tuple[str, ...] = ()

    def lines(self) -> Iterator[str]:
        yield from _comment(self.note)
        yield from self.statements


@dataclass(frozen=True)
class Outline:
    path: Path
    domain: str
    events: TableSource
    corpus: CorpusSource
    modules: tuple[str, ...] = ("std.numbers", "std.places", "std.units", "std.companies")
    link: Remark = Remark("")
    declarations: tuple[Declaration, ...] = ()
    remarks: tuple[Remark, ...] = ()

    def text(self) -> str:
        head = Remark(
            "Drafted by `ietool init` from the table's known rows. Each choice is a guess: edit "
            "freely. `ietool check` shows how well the table and the text agree.",
            (f"domain {self.domain}", f"use {', '.join(self.modules)}"),
        )
        parts: list[Remark | Declaration] = [head, Remark("", self._data()), self.link]
        parts += [*self.declarations, *self.remarks]
        text = "\n\n".join("\n".join(part.lines()) for part in parts) + "\n"
        if not isinstance(formatted := format_source(Source.of(text, str(self.path))), str):
            raise SpecError(formatted)
        return formatted

    def plan(self) -> Plan:
        return compile_text(self.text(), self.path)

    def _data(self) -> tuple[str, str]:
        events, corpus = self.events, self.corpus
        table = {
            "sheet": events.sheet and quote(events.sheet),
            "decimal": events.decimal,
            **_reading(events),
        }
        fields = {part: quote(name) for part, name in corpus.fields.items()}
        return (
            f"events {self._relative([events.path or ''])}{_block(table)}",
            f"corpus {self._relative(corpus.paths)}{_block({**fields, **_reading(corpus)})}",
        )

    def _relative(self, paths: Iterable[str]) -> str:
        """Data in the spec's folder or beside it can move with the spec. The rest stays put."""
        folder = self.path.parent
        near = (
            os.path.relpath(path, folder) if Path(path).is_relative_to(folder) else path
            for path in paths
        )
        return ", ".join(quote(Path(path).as_posix()) for path in near)


def wrapped(statement: str, items: Iterable[str], separator: str = ",") -> str:
    """A statement with a list that runs over as many lines as it needs."""
    lines = [statement]
    for number, item in enumerate(items):
        lines[-1] += separator * (number > 0)
        if len(lines[-1]) + len(item) > WIDTH - 4:
            lines.append(" ")
        lines[-1] += f" {item}"
    return "\n".join(lines)


def _reading(source: TableSource | CorpusSource) -> dict[str, str | None]:
    encoding = None if source.encoding == "utf-8" else quote(source.encoding)
    return {"encoding": encoding, "dates": source.dates}


def _block(options: dict[str, str | None]) -> str:
    given = [f"{name} {value}" for name, value in options.items() if value]
    return f" {{ {'  '.join(given)} }}" if given else ""


def _comment(text: str) -> list[str]:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return [f"# {line}" for line in textwrap.wrap(printable, WIDTH - 2, break_on_hyphens=False)]
