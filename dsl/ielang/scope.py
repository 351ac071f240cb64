"""What every checking pass shares: the names in a spec, the report, and the room left in a plan."""

from collections.abc import Iterable
from dataclasses import dataclass

from ielang import limits
from ielang.catalogue import Catalogue
from ielang.diagnostics import Code, Report, suggest
from ielang.source import Span
from ielang.spec import Column, Spec
from ielang.syntax import Atom


@dataclass
class Scope:
    spec: Spec
    catalogue: Catalogue
    report: Report
    room: int = limits.EXPANSION

    def spend(self, texts: Iterable[str], span: Span, *, copies: int = 1) -> None:
        self.room -= copies * sum(1 + len(text) // limits.ENTRY_LENGTH for text in texts)
        if self.room < 0:
            message = f"words, aliases and rules expand to more than {limits.EXPANSION:,} entries"
            remedy = "shorten the lists, or give them to fewer slots and rules"
            raise self.report.stop(span, message, remedy)

    def column(self, name: Atom) -> Column | None:
        """The key or slot of that name, or None if the report says why there is none."""
        spec = self.spec
        if name.text not in spec.columns and not spec.may_declare(name.text):
            remedy = suggest(name.text, spec.columns, f"declare it: `slot {name.text} : TYPE`")
            if name.text in spec.removed:
                remedy = f"it was removed, so give {spec.source.path.name} a line in place of this"
            message = f"there is no slot or key `{name.text}`"
            self.report.add(Code.UNKNOWN_SLOT, name.span, message, remedy)
        return spec.columns.get(name.text)

    def slot(self, name: Atom) -> Column | None:
        column = self.column(name)
        if column and column.is_key:
            message = f"`{name.text}` is a key, which the table gives and the text does not fill"
            self.report.add(Code.WRONG_TYPE, name.span, message, "name a slot here")
            return None
        return column

    def texts(self, strings: Iterable[Atom]) -> tuple[str, ...]:
        """The strings' texts, none of which may be blank."""
        strings = tuple(strings)
        for string in strings:
            if not string.text.strip():
                message = "this string is empty"
                self.report.add(Code.BAD_VALUE, string.span, message, "fill it in, or remove it")
        return tuple(string.text for string in strings)
