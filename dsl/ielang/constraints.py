"""Checks constraints, and moves all their terms to one side."""

from collections import Counter
from collections.abc import Iterator

from ielang import syntax
from ielang.arguments import read_argument
from ielang.catalogue import Parameter
from ielang.diagnostics import Code
from ielang.plan import Constraint
from ielang.scope import Scope
from ielang.syntax import Atom
from ielang.unions import Types

_CONSTANT = Parameter("a constant", 1.0, minimum=0, maximum=1e15)


def check_constraints(scope: Scope, types: Types) -> tuple[Constraint, ...]:
    return tuple(dict.fromkeys(_lower(each, scope, types) for each in scope.spec.constraints))


def _lower(written: syntax.Constraint, scope: Scope, types: Types) -> Constraint:
    flip = -1 if written.relation == ">=" else 1
    terms = [*_signed(written.left, flip), *_signed(written.right, -flip)]
    weights: Counter[str] = Counter()
    constant = 0.0
    for atom, sign in terms:
        if atom.kind == "name":
            weights[atom.text] += sign
        else:
            constant += sign * float(str(read_argument(atom, _CONSTANT, scope.report)))
    _check_measures([atom for atom, _ in terms if atom.kind == "name"], scope, types)
    if not any(weights.values()):
        message = "this constraint says nothing about any slot"
        scope.report.add(Code.BAD_VALUE, written.span, message, "name a slot on one side only")
    left, right = (" ".join(atom.text for atom in side) for side in (written.left, written.right))
    return Constraint(
        terms=tuple((name, weight) for name, weight in weights.items() if weight),
        relation="=" if written.relation == "=" else "<=",
        text=f"{left} {written.relation} {right}",
        constant=constant,
    )


def _signed(side: tuple[Atom, ...], direction: int) -> Iterator[tuple[Atom, int]]:
    sign = 1
    for atom in side:
        if atom.kind == "mark":
            sign = -1 if atom.text == "-" else 1
        else:
            yield atom, sign * direction


def _check_measures(names: list[Atom], scope: Scope, types: Types) -> None:
    """Every slot must be ordered, and dates go only with dates, or with counts of days."""
    dates, others = [], []
    for name in names:
        if not (column := scope.slot(name)) or not (union := types.resolve(column.members)).sound:
            continue
        if not (measures := types.measures(union)):
            message = f"`{name.text}` holds no numbers or dates, so it cannot be compared"
            remedy = "give it an ordered type, such as `count`, `date`, `money` or `quantity`"
            scope.report.add(Code.WRONG_TYPE, name.span, message, remedy)
        elif measures == {"date"}:
            dates.append(name)
        else:
            others.append(name)
    if len(dates) == 1:
        other = f"`{others[0].text}`" if others else "a number"
        message = f"`{dates[0].text}` is a date, and cannot be compared with {other}"
        scope.report.add(Code.WRONG_TYPE, dates[0].span, message, "compare it with another date")
