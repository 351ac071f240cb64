"""Reading corrections: a marked-up review sheet, or a plain table of `id`, `slot` and `value`."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import msgspec

from ielang.plan import Plan, Slot, TableSource
from ietool.errors import InputError
from ietool.fill.corrections import Corrections, Ruling, Stated, same_value
from ietool.fill.stated import ValueReader
from ietool.read.cells import Notation
from ietool.read.dates import date_order
from ietool.read.headers import column_key, suggest
from ietool.read.numbers import decimal_mark
from ietool.read.tables import Table, read_table

type Verdict = Literal["right", "only", "wrong", "none"]
_SPELLINGS: dict[Verdict, str] = {
    "right": "right,ok,okay,correct,confirmed,yes,y,true,good,✓,✔,✅",
    "only": "only",
    "wrong": "wrong,incorrect,rejected,no,n,false,bad,✗,✘,✕,❌",
    "none": "none",
}
_VERDICTS = {word: verdict for verdict, words in _SPELLINGS.items() for word in words.split(",")}
_NEVER_VALUES = ("right", "ok", "correct", "wrong", "incorrect")
_COLUMNS = ("id", "slot", "value", "verdict", "correction", "filled", "exact")
_NOTHING = Stated("")


@dataclass(frozen=True)
class _Mark:
    """One thing that a row says. `closed`: the slot has no values but the accepted ones."""

    kind: Literal["confirmed", "typed", "rejected", "closed", "none", "unjudged"]
    place: str
    stated: Stated = _NOTHING


@dataclass(frozen=True)
class _Row:
    id: str
    reader: ValueReader
    judged: str
    """The value that the row is about."""
    exact: bool
    """Whether `judged` is just as a run printed it."""
    verdict: Verdict | None
    replacement: str | None
    """What was typed, beside the value or over it. Empty if the value was deleted."""
    place: str


def read_corrections(path: str, plan: Plan) -> Corrections:
    table = _table(path)
    cells = {name: table.column(name) for name in _COLUMNS if table.find(name) is not None}
    notation, columns = _notation(table, plan), set(cells)
    readers = {slot.name: ValueReader(slot, notation) for slot in plan.slots if not slot.internal}
    plain = not {"verdict", "correction", "filled"} & columns
    comparable = plain or "filled" in columns
    marks: dict[tuple[str, str], list[_Mark]] = defaultdict(list)
    unread = []
    for line, place in enumerate(map(table.place, table.rows)):
        texts = [cells[c][line] if c in cells else "" for c in _COLUMNS]
        _, name, value, verdict, correction, filled, _ = texts
        if name not in readers and value == filled and not (verdict or correction):
            continue  # An unmarked row may outlive its slot.
        row = _row(texts, place, readers, comparable=comparable)
        marks[row.id, row.reader.slot.name] += _marks(row, whole=plain)
        if row.judged and not (comparable or row.verdict or row.replacement):
            unread.append(place)
    rulings: dict[str, dict[str, Ruling]] = {}
    for (id, slot), found in marks.items():
        if any(mark.kind != "unjudged" for mark in found):
            rulings.setdefault(id, {})[slot] = _ruling(found, id, readers[slot])
    notes = [
        f"{place}: this row has no verdict or correction, so its value is not used"
        f" (rows like it: {len(unread)})"
        for place in unread[:1]
    ]
    return Corrections(rulings, tuple(notes))


def _table(path: str) -> Table:
    try:
        table = read_table(TableSource(path), _COLUMNS)
    except InputError as error:
        if "encoding" not in error.remedy:
            raise
        remedy = "save it again as `CSV UTF-8`, or as a workbook"
        raise InputError(error.problem, error.place, remedy) from None
    has_filled = table.find("filled") is not None
    needs_value = has_filled or table.find("correction") is None
    for name in ("id", "slot", "value" if needs_value else "correction"):
        table.require(name)
    if has_filled and not any(table.column("value")) and sum(map(bool, table.column("filled"))) > 2:
        remedy = "restore the column `value`, and mark wrong values under `verdict`"
        raise InputError("every value has been deleted", path, remedy)
    return table


def _notation(table: Table, plan: Plan) -> Notation:
    """The dates of the articles show how a spreadsheet has rewritten the ones that were typed."""

    def texts(*names: str) -> list[str]:
        return [text for n in names if table.find(n) is not None for text in table.column(n)]

    dates = date_order(texts("date", "value", "correction")) or plan.events.dates
    decimal = decimal_mark(texts("correction")) or plan.events.decimal
    return Notation(dates, decimal, english=table.separator != ";")


def _row(
    texts: list[str], place: str, readers: dict[str, ValueReader], *, comparable: bool
) -> _Row:
    """`comparable`: a value that differs from the one under `filled` is the user's."""
    id, slot, value, word, correction, filled, exact = texts
    if not id:
        raise InputError("this row has no id", place, "copy the event's id from the results")
    reader = _reader(slot, readers, place)
    verdict, correction = _verdict(word, correction, reader, place)
    written = _written(exact, id, reader.slot)
    own = value if verdict or correction or not comparable else ""
    id, _, judged, carried = written or (id, slot, own if exact else filled or own, "")
    overtyped = comparable and _tidy(value) not in (_tidy(filled), _tidy(judged))
    if correction and overtyped and value not in ("", correction):
        problem = f"the value was changed to `{value}`, but the correction is `{correction}`"
        raise InputError(problem, place, "keep one of the two")
    if correction not in ("", value) and verdict == "right" != carried and judged:
        problem = f"the value is marked right, but also corrected to `{correction}`"
        raise InputError(problem, place, "clear the verdict or the correction")
    replacement = correction or (value if overtyped else None)
    return _Row(id, reader, judged, bool(written), verdict, replacement, place)


def _tidy(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def _reader(name: str, readers: dict[str, ValueReader], place: str) -> ValueReader:
    if name in readers:
        return readers[name]
    for reader in readers.values():
        if column_key(name) in (column_key(reader.slot.name), column_key(reader.slot.column)):
            return reader
    raise InputError(f"`{name}` is not a slot of this spec", place, suggest(name, readers, "slots"))


def _written(exact: str, id: str, slot: Slot) -> tuple[str, str, str, str] | None:
    """The id, slot, value and verdict that a run wrote, unless the row now names another cell."""
    try:
        written = msgspec.json.decode(exact, type=tuple[str, str, str, str])
    except msgspec.DecodeError:
        return None
    return written if written[1] == slot.name and _rewritten(written[0], id) else None


def _rewritten(written: str, found: str) -> bool:
    """Whether an id is the one that was written, or what a spreadsheet makes of it."""
    if _tidy(written) == _tidy(found):
        return True
    with suppress(ValueError):
        rounding = 1e-2 if "e+" in found.lower() else 0.0
        number = found.replace(",", ".")
        return math.isclose(float(written), float(number), rel_tol=rounding)
    is_date = re.fullmatch(r"\d{1,4}([-/]\d{1,4}){1,2}", written)
    return bool(is_date) and re.sub(r"\d+", "0", written) != re.sub(r"\d+", "0", found)


def _verdict(
    typed: str, correction: str, reader: ValueReader, place: str
) -> tuple[Verdict | None, str]:
    """The verdict and the correction, even if one was plainly typed under the other's heading."""
    word = typed.casefold().rstrip(".!\ufe0f")
    if not word and correction.casefold() in _NEVER_VALUES:
        word, correction = correction.casefold(), ""
    if not typed or word in _VERDICTS:
        return _VERDICTS.get(word), correction
    # 0 and 1 could as well mean wrong and right.
    if reader.numeric and not correction and word not in ("0", "1") and re.search(r"\d", word):
        return None, typed
    remedy = "write right, wrong or none, and put a new value under `correction`"
    raise InputError(f"`{typed}` is not a verdict", place, remedy)


def _marks(row: _Row, *, whole: bool) -> Iterator[_Mark]:
    """With `whole`, a typed value stands for the whole cell, as it does in the events table."""
    reader, place = row.reader, row.place
    if row.verdict is None and row.replacement is None:
        yield from [_Mark("unjudged", place)] * bool(row.judged)
        return
    old = reader.printed(row.judged) if row.exact else reader.typed(row.judged, place)
    new = reader.typed(row.replacement or "", place)
    none = "none" in (row.verdict, (row.replacement or "").casefold())
    if row.verdict in ("right", "only") and row.replacement is None:
        yield from (_Mark("confirmed" if row.exact else "typed", place, stated) for stated in old)
        none = none or not old
    elif row.verdict == "wrong" and not (old or new or row.replacement):
        remedy = "type the right value under `correction`, or clear the verdict"
        raise InputError("a blank is marked wrong, with no value to put there", place, remedy)
    elif row.verdict == "wrong" or reader.slot.many or not new:
        yield from (_Mark("rejected", place, stated) for stated in old if stated not in new)
    yield from (_Mark("typed", place, stated) for stated in new)
    if none:
        yield _Mark("none", place)
    if row.verdict == "only" or (whole and new):
        yield _Mark("closed", place)


def _ruling(marks: list[_Mark], id: str, reader: ValueReader) -> Ruling:
    slot = reader.slot
    accepted = [mark for mark in marks if mark.kind in ("confirmed", "typed")]
    rejected = [mark for mark in marks if mark.kind == "rejected"]
    for mark in accepted:
        for other in marks:
            if claim := _conflict(mark, other, reader):
                problem = f"{slot.name} of {id} is `{mark.stated}` here, but {other.place} {claim}"
                raise InputError(problem, mark.place, "keep the one that is right")
    kinds = {mark.kind for mark in marks}
    values = _distinct([mark.stated for mark in accepted])
    return Ruling(
        accepted=values,
        rejected=_distinct([*values, *(mark.stated for mark in rejected)])[len(values) :],
        closed=bool(kinds & {"closed", "none"} or (accepted and not slot.many)),
        complete="unjudged" not in kinds,
        many=slot.many,
    )


def _conflict(accepted: _Mark, other: _Mark, reader: ValueReader) -> str:
    if other.kind == "none":
        return "says that there is none"
    if other.kind == "rejected" and other.stated == accepted.stated:
        return "marks that wrong"
    # Some models give a slot several names, a town and its country say, and all may be right.
    exclusive = other.kind == "typed" or (other.kind == "confirmed" and reader.kinds == {"count"})
    if exclusive and not reader.slot.many and not same_value(other.stated, accepted.stated):
        return f"gives `{other.stated}`, and the slot takes one value"
    return ""


def _distinct(values: list[Stated]) -> tuple[Stated, ...]:
    return tuple(v for n, v in enumerate(values) if not any(same_value(v, w) for w in values[:n]))
