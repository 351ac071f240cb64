"""`ietool check`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from ietool.cli import options
from ietool.cli.console import print_table, say

if TYPE_CHECKING:
    from ietool.supervise.check_data import DataCheck

commands = typer.Typer()


@commands.command()
def check(
    spec: options.Spec,
    events: options.Events = None,
    corpus: options.Corpus = None,
    show: Annotated[int, typer.Option(min=1, help="Examples of each fault.", metavar="N")] = 5,
    workers: options.WorkerCount = None,
    cache: options.CacheFolder = None,
) -> None:
    """Show how well the known rows and their documents agree, without training."""
    from ietool.specs import load_plan
    from ietool.supervise.check_data import check_data

    plan = load_plan(spec, events=events, corpus=corpus or ())
    with options.resources(workers, cache) as resources:
        found = check_data(plan, resources, misses=show)
    print_table(
        f"{plan.domain}: {found.rows} rows to learn from",
        ["slot", "known values", "found in the text", "share", "unreadable cells"],
        [
            [s.slot, s.known, s.found, f"{s.found / (s.known or 1):.0%}", len(s.unreadable)]
            for s in found.slots
        ],
    )
    _show_values(found, show)
    _show_rows(found, show)
    if found.rules:
        print_table(
            "Rules, by the sentences in which they fire",
            ["rule", "right", "wrong", "a wrong one"],
            [[r.rule, r.right, r.wrong, _cut(r.example, 120)] for r in found.rules],
        )


def _show_values(found: DataCheck, show: int) -> None:
    for slot in found.slots:
        _section(
            f"Cells that the type of `{slot.slot}` cannot read: {len(slot.unreadable)}",
            (f"{event.place}: {_cut(text, 80)}" for event, text in slot.unreadable[:show]),
        )
    _section(
        "Near misses. Paste a line into the spec if its two names are one thing",
        (
            f"{miss.remedy}  # {_rows(miss.rows)}"
            for miss in found.near_misses
            if miss.remedy.startswith("alias ")
        ),
    )
    _section(
        "Values that the text states, but the slot's type does not propose",
        (
            f"{miss.slot}: {miss.table}" + f"; {miss.remedy}" * bool(miss.remedy)
            for miss in found.near_misses
            if miss.table == miss.text
        ),
    )
    _section(
        "Amounts and dates that differ a little",
        (
            f"{miss.slot}: {miss.table} in the table, {miss.text} in the text"
            for miss in found.near_misses
            if miss.table != miss.text and not miss.remedy
        ),
    )
    _section(
        "Values claimed by two slots",
        (
            f"{' and '.join(clash.slots)}: {_rows(clash.rows)}, as with `{_cut(clash.example, 60)}`"
            for clash in found.clashes[: 2 * show]
        ),
    )


def _show_rows(found: DataCheck, show: int) -> None:
    _section(
        f"Rows with no document: {len(found.unlinked)}",
        (f"{event.place}: {event.id}" for event in found.unlinked[:show]),
    )
    for breach in found.breaches:
        _section(
            f"Rows that break `{breach.constraint}`: {len(breach.rows)} of {breach.checked}",
            (f"{event.place}: {event.id}" for event in breach.rows[:show]),
        )


def _section(title: str, lines: Iterable[str]) -> None:
    """Plain lines, which can be pasted as they are. A section with none is left out."""
    if shown := list(lines):
        say(title, "bold")
        for line in (*(f"  {line}" for line in shown), ""):
            say(line)


def _rows(count: int) -> str:
    return f"{count} row{'s' * (count != 1)}"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
