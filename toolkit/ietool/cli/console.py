"""Printing that keeps users' text as text: no markup, emoji codes or terminal escapes."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", str(text)), style=style)


def say(text: object, style: str = "") -> None:
    out.print(plain(text, style), soft_wrap=True)


def print_error(error: object) -> None:
    err.print(plain("error: ", "bold red") + plain(error), soft_wrap=True)


def print_note(note: object) -> None:
    err.print(plain("note: ", "bold yellow") + plain(note), soft_wrap=True)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Floats get three decimals."""
    table = Table(title=plain(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for name in header:
        table.add_column(plain(name), overflow="fold", no_wrap=name == "slot")
    for row in rows:
        table.add_row(*(plain(f"{x:.3f}" if isinstance(x, float) else x) for x in row))
    out.print(table)
