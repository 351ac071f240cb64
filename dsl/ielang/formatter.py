"""Formats a spec. It changes only the space between tokens, so comments and meaning stay."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from lark import Token

from ielang import syntax
from ielang.diagnostics import Diagnostic, LimitReached, Report
from ielang.files import is_text
from ielang.parser import Module, Statement, parse
from ielang.source import Source

_INDENT = "  "
_FAMILIES = {
    **dict.fromkeys(("key", "slot"), "columns"),
    **dict.fromkeys(("prefer", "forbid", "imply"), "rules"),
    "alias": "aliases",
    "type": "types",
}
"""Neighbouring statements of one family are lined up."""
_WIDEST = {"keyword": 8, "head": 30, "body": 50, "block": 70}
"""A line that is wider than this at the end of a cell does not push its neighbours along."""


@dataclass
class _Line:
    """Cells, in the order of `_WIDEST`, and a comment. A line with neither is blank."""

    cells: dict[str, str] = field(default_factory=dict)
    comment: str = ""
    family: str = ""
    opens_statement: bool = False
    text: str = ""


def format_source(source: Source) -> str | tuple[Diagnostic, ...]:
    """The formatted text, or the syntax errors that prevent it."""
    report = Report()
    with suppress(LimitReached):
        module = parse(source, report) if is_text(source, report) else None
        if module and not report.diagnostics:
            lines = _lines(module)
            for _, paragraph in groupby(lines, key=lambda line: bool(line.cells or line.comment)):
                _align(list(paragraph))
            return "".join(f"{line.text}\n" for line in lines)
    return report.diagnostics


def _lines(module: Module) -> list[_Line]:
    """The author's line breaks stay. A statement and each line of a test get one too."""
    placed = [each for statement in module.statements for each in _place(statement)]
    placed += (_Placed(comment) for comment in module.comments)
    placed.sort(key=lambda each: each.token.start_pos or 0)
    lines: list[_Line] = []
    last_line, indent = 0, ""
    for each in placed:
        token, distance = each.token, (each.token.line or 0) - last_line
        last_line = token.end_line or 0
        if distance > 1 and lines:
            lines.append(_Line())
        if distance or each.breaks:
            opens = each.cell == "keyword"
            family = _FAMILIES.get(token, "") if opens else ""
            margin = indent if token.type == "COMMENT" else each.indent
            lines.append(_Line(family=family, opens_statement=opens, text=margin))
        line = lines[-1]
        if token.type == "COMMENT":
            line.comment = token.rstrip()
        else:
            cell = each.cell if line.family else "body"
            gap = each.gap if cell in line.cells else ""
            line.cells[cell] = line.cells.get(cell, "") + gap + token
            indent = each.indent_after
    return lines


@dataclass(frozen=True)
class _Placed:
    token: Token
    cell: str = ""
    gap: str = ""
    """What goes before it in the middle of a line."""
    indent: str = ""
    """What goes before it at the start of one."""
    indent_after: str = ""
    breaks: bool = False


def _place(statement: Statement) -> Iterator[_Placed]:
    tokens, items = statement.tokens, _item_starts(statement.node)
    is_test = isinstance(statement.node, syntax.Test)
    divider = "=" if tokens[0] == "type" else ":"
    cell = "head" if divider in tokens or isinstance(statement.node, syntax.Columns) else "block"
    depth = 0
    for place, token in enumerate(tokens):
        depth -= token in (")", "}")
        if token == divider and cell == "head":
            cell = "body"
        elif token == "{":
            cell = "block"
        begins_item = token.start_pos in items
        gap = _gap(tokens[max(0, place - 2) : place], token, statement.node, depth) if place else ""
        if begins_item and tokens[place - 1] not in ("{", ","):
            gap = "  "
        indent = _INDENT * (depth if token in ("{", "}", ")") or not place else max(1, depth))
        depth += token in ("(", "{")
        after = _INDENT * max(1, depth) if place + 1 < len(tokens) else ""
        breaks = not place or (is_test and (begins_item or token == "}"))
        yield _Placed(token, cell if place else "keyword", gap, indent, after, breaks)


def _item_starts(node: syntax.Node) -> set[int]:
    """Where each option of a block, or each line of a test, begins."""
    match node:
        case syntax.Relation():
            return _item_starts(node.object)
        case syntax.Test():
            return {item.span.start for item in (*node.options, *node.claims)}
        case syntax.Columns() | syntax.Data():
            return {option.span.start for option in node.options}
    return set()


def _gap(before: Sequence[Token], token: Token, node: syntax.Node, depth: int) -> str:
    last = before[-1]
    called = (last.type == "NAME" or last == "any") and not isinstance(node, syntax.Rule)
    subtracts = isinstance(node, syntax.Constraint) and before[0].type in ("NAME", "NUMBER")
    tight = (
        token in (",", ")", "?", ".")
        or last in ("(", ".")
        or (token == "(" and called)
        or (token == ":" and depth > 0 and not isinstance(node, syntax.Test))
        or (last == "-" and not subtracts)
    )
    return "" if tight else " "


def _align(paragraph: Sequence[_Line]) -> None:
    openers = (line for line in paragraph if line.opens_statement)
    runs = [list(run) for family, run in groupby(openers, lambda line: line.family) if family]
    for run in runs + [[line] for line in paragraph if not line.family]:
        widest = 0
        for cell, next_widest in _WIDEST.items():
            having = [line for line in run if cell in line.cells]
            _append(having, [line.cells[cell] for line in having], widest, " ")
            widest = next_widest
    commented = [line for line in paragraph if line.comment and line.cells]
    _append(commented, [line.comment for line in commented], _WIDEST["block"], "  ")
    for line in paragraph:
        line.text += "" if line.cells else line.comment


def _append(lines: Sequence[_Line], texts: Sequence[str], widest: int, gap: str) -> None:
    width = max((len(line.text) for line in lines if len(line.text) <= widest), default=0)
    for line, text in zip(lines, texts, strict=True):
        line.text = line.text.ljust(width) + gap + text if line.text.strip() else line.text + text
