"""Checks keys and slots, with their options."""

import re
from typing import Any

from ielang import syntax
from ielang.arguments import read_argument
from ielang.catalogue import Parameter
from ielang.diagnostics import Code
from ielang.plan import Slot
from ielang.scope import Scope
from ielang.spec import Column
from ielang.syntax import Atom
from ielang.unions import Types

_RESERVED = {"id": "identifies each row", "split": "marks rows as train, dev or test"}
_KEY_OPTIONS = ("column", "many", "separator", "link")
_THRESHOLD = Parameter("threshold", 0.5, minimum=0, maximum=1)
_SCALE = Parameter("scale", 1000.0, minimum=1e-06, maximum=1e12)
_COUNT = re.compile(
    r"[^-0-9.]*[0-9][0-9, ]*(\.0*)?(\+|[^0-9.].*)?|.*(illion|teen|ty|dozen|hundred|thousand)"
    r"|.*\b(no|none|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|both)",
    re.IGNORECASE,
)


def check_columns(scope: Scope, types: Types) -> dict[str, Slot]:
    """Every key and slot by name, as yet without aliases."""
    slots = {name: _slot(column, scope, types) for name, column in scope.spec.columns.items()}
    owners: dict[str, Column] = {}
    for name, column in scope.spec.columns.items():
        if purpose := _RESERVED.get(name.lower()):
            message = f"`{name}` is reserved for the column that {purpose}"
            scope.report.add(Code.RESERVED, column.name.span, message, "choose another name")
        folded = re.sub(r"[\s_]+", " ", slots[name].column).strip().casefold()
        if not slots[name].internal and (first := owners.setdefault(folded, column)) is not column:
            again, earlier = heading(column).span, heading(first).span
            remedy = "give each key and slot a column of its own"
            scope.report.duplicate(f"column `{slots[name].column}`", again, earlier, remedy)
    return slots


def heading(column: Column) -> Atom:
    """The word in the spec that names its column in the table."""
    return column.options["column"].values[0] if "column" in column.options else column.name


def check_value(value: Atom, column: Column, scope: Scope, types: Types) -> str:
    """A value that the spec gives a slot. Only counts are simple enough to check here."""
    union = types.resolve(column.members)
    counts = union.sound and all(choice.name == "count" for choice in union.choices)
    if counts and not _COUNT.fullmatch(value.text[:100].strip()):
        message = f"`{column.name.text}` is a count, and {value.span.text} is not"
        scope.report.add(Code.WRONG_TYPE, value.span, message, "write a whole number, such as 0")
        return value.text
    return scope.texts([value])[0]


def _slot(column: Column, scope: Scope, types: Types) -> Slot:
    union = types.resolve(column.members)
    written = [each.span.text for each in column.options.values()]
    scope.spend([*written, *union.texts], column.name.span)
    settings: dict[str, Any] = {"column": column.name.text, "many": column.many}
    for keyword, option in column.options.items():
        if column.is_key and keyword not in _KEY_OPTIONS:
            message = f"`{keyword}` is for slots, and `{column.name.text}` is a key"
            scope.report.add(Code.WRONG_TYPE, option.span, message, "remove it, or declare a slot")
        else:
            settings |= _setting(option, column, scope, types)
    return Slot(column.name.text, union.choices, **settings)


def _setting(option: syntax.Option, column: Column, scope: Scope, types: Types) -> dict[str, Any]:
    keyword = option.keyword.text
    if not option.values:
        return {keyword: True}
    value, union = option.values[0], types.resolve(column.members)
    match keyword:
        case "blank":
            return {"blank_means_none": True}
        case "default":
            return {keyword: check_value(value, column, scope, types)}
        case "threshold":
            return {keyword: read_argument(value, _THRESHOLD, scope.report)}
        case "scale":
            # Their results name a unit, so that they are not scaled again if read as a table.
            if union.sound and not (union.has("money") or union.has("quantity")):
                message = f"`{column.name.text}` is neither money nor a quantity, so has no scale"
                remedy = "remove it, and multiply the column in the table"
                scope.report.add(Code.WRONG_TYPE, option.span, message, remedy)
            return {keyword: read_argument(value, _SCALE, scope.report)}
        case "separator":
            return {"separators": scope.texts(v for v in option.values if v.kind == "string")}
        case "link" if value.kind == "string":
            scope.texts([value])
            return {keyword: str(value.path)}
        case "pick" if value.text in ("largest", "smallest"):
            if union.sound and not types.measures(union):
                message = f"`{column.name.text}` holds no numbers or dates, so none is {value.text}"
                remedy = "use `pick latest` or `pick earliest`, or an ordered type such as `count`"
                scope.report.add(Code.WRONG_TYPE, option.span, message, remedy)
    return {keyword: scope.texts([value])[0]}
