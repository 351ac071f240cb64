"""Checks `test` blocks."""

import datetime
from itertools import pairwise

from ielang import syntax
from ielang.diagnostics import Code
from ielang.merge import options_by_keyword
from ielang.plan import Example
from ielang.scope import Scope
from ielang.syntax import Atom


def check_examples(scope: Scope) -> tuple[Example, ...]:
    return tuple(_example(test, scope) for test in scope.spec.tests.values())


def _example(test: syntax.Test, scope: Scope) -> Example:
    texts = tuple(o.values[0].text for o in test.options if o.keyword.text == "text")
    dated = options_by_keyword((o for o in test.options if o.keyword.text == "date"), scope.report)
    kinds = {claim.kind for claim in test.claims}
    if not kinds - {"key"}:
        message, remedy = "this test expects nothing", "add `expect SLOT = VALUE`"
        scope.report.add(Code.BAD_TEST, test.name.span, message, remedy)
    elif "expect" in kinds and not texts:
        message, remedy = "this test has no text to read", 'add `text "..."`'
        scope.report.add(Code.BAD_TEST, test.name.span, message, remedy)
    aliases: list[tuple[str, str, str]] = []
    for claim in test.claims:
        if claim.kind == "alias":
            slot = claim.column.text if claim.column and scope.column(claim.column) else ""
            aliases += ((slot, *pair) for pair in pairwise(scope.texts(claim.values)))
    return Example(
        name=test.name.text,
        texts=texts,
        date=_date(dated["date"].values[0], scope) if dated else None,
        keys={name: values[0] for name, values in _claims(test, "key", scope).items()},
        expected=_claims(test, "expect", scope),
        aliases=tuple(aliases),
    )


def _claims(test: syntax.Test, kind: str, scope: Scope) -> dict[str, tuple[str, ...]]:
    claims: dict[str, syntax.Claim] = {}
    find = scope.slot if kind == "expect" else scope.column
    for claim in test.claims:
        if claim.kind == kind and claim.column and find(claim.column):
            name = claim.column.text
            if (first := claims.setdefault(name, claim)) is not claim:
                remedy = "list the values on one line" if kind == "expect" else "keep one"
                scope.report.duplicate(f"`{kind} {name}`", claim.span, first.span, remedy)
    return {name: scope.texts(claim.values) for name, claim in claims.items()}


def _date(written: Atom, scope: Scope) -> str | None:
    try:
        return datetime.date.fromisoformat(written.text).isoformat()
    except ValueError:
        remedy = 'write the year, the month and the day, as in "2015-03-24"'
        scope.report.add(Code.BAD_VALUE, written.span, f"`{written.text}` is not a date", remedy)
        return None
