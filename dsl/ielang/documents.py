"""Checks the `documents` statement: how each event finds its documents."""

import re

from ielang import syntax
from ielang.arguments import read_argument
from ielang.catalogue import Parameter
from ielang.diagnostics import Code
from ielang.plan import Documents, Query, Window
from ielang.scope import Scope
from ielang.source import Span
from ielang.spec import Spec
from ielang.syntax import Atom
from ielang.unions import Types

_HOLE = re.compile(r"\{\s*([^{}]*?)\s*\}|[{}]")
_DAYS = Parameter("days", 7, minimum=0, maximum=100_000)


def check_documents(scope: Scope, types: Types) -> Documents:
    written = scope.spec.documents
    if written is None:
        return _by_default(scope.spec)
    if written.query is None:
        return Documents(written.mode, scope.texts([written.field])[0] if written.field else "")
    given: list[Atom] = []
    query = _query(written.query, given, scope)
    window = _window(written.window, scope, types) if written.window else None
    if written.window:
        given.append(written.window.key)
    for name in given:
        if (column := scope.column(name)) and "internal" in column.options:
            message = f"`{name.text}` is internal, so the table has no value to search for"
            scope.report.add(Code.WRONG_TYPE, name.span, message, "name a key here")
    if not given:
        message = "this names no key, so every event gets the same documents"
        remedy = 'put a key in braces, as in "words {KEY}"'
        scope.report.add(Code.SAME_DOCUMENTS, written.query.span, message, remedy)
    names = tuple(dict.fromkeys(name.text for name in given))
    return Documents("mentioning", query=query, window=window, given=names)


def _by_default(spec: Spec) -> Documents:
    keys = [spec.subject] if spec.subject else [n for n, c in spec.columns.items() if c.is_key]
    if not keys:
        return Documents("discovered")
    parts = tuple(Query("phrase", f"{{{key}}}") for key in keys)
    query = Query("and", parts=parts) if len(parts) > 1 else parts[0]
    return Documents("mentioning", query=query, given=tuple(keys))


def _query(written: syntax.Query | Atom, given: list[Atom], scope: Scope) -> Query:
    if isinstance(written, syntax.Query):
        parts = tuple(_query(part, given, scope) for part in written.parts)
        return Query(written.operator, parts=parts) if len(parts) > 1 else parts[0]
    if written.kind == "name":
        given.append(written)
        return Query("phrase", f"{{{written.text}}}")
    source, offset = written.span.source, written.span.start
    for hole in _HOLE.finditer(written.span.text):
        start, end = hole.span(1 if hole[1] else 0)
        span = Span(source, offset + start, offset + end)
        if hole[1]:
            given.append(Atom(span, "name", hole[1]))
        else:
            message, remedy = "this brace holds no key", 'write "words {KEY}"'
            scope.report.add(Code.BAD_VALUE, span, message, remedy)
    return Query("phrase", _HOLE.sub(r"{\1}", scope.texts([written])[0]))


def _window(written: syntax.Window, scope: Scope, types: Types) -> Window:
    days, key = int(str(read_argument(written.days, _DAYS, scope.report))), written.key
    column = scope.spec.columns.get(key.text)
    if column and (union := types.resolve(column.members)).sound and not union.has("date"):
        remedy = f"name a date, or declare `key {key.text} : date`"
        scope.report.add(Code.WRONG_TYPE, key.span, f"`{key.text}` is not a date", remedy)
    before, after = (0 if written.side == side else days for side in ("after", "before"))
    return Window(key.text, before, after)
