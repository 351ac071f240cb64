"""Checks `prefer`, `forbid` and `imply`, and expands them to one rule a slot and pattern."""

from collections.abc import Iterator, Sequence

from ielang import limits, syntax
from ielang.diagnostics import Code, Report
from ielang.plan import Rule, Step
from ielang.scope import Scope
from ielang.slots import check_value
from ielang.syntax import Atom
from ielang.unions import Types

type Pattern = Sequence[syntax.Step | Atom]


def check_rules(scope: Scope, types: Types) -> tuple[Rule, ...]:
    rules = (rule for written in scope.spec.rules for rule in _expand(written, scope, types))
    return tuple(dict.fromkeys(rules))


def _expand(rule: syntax.Rule, scope: Scope, types: Types) -> Iterator[Rule]:
    columns = [column for name in rule.slots if (column := scope.slot(name))]
    for pattern in rule.patterns:
        _check_shape(rule.keyword, pattern, scope.report)
        steps = tuple(_step(element, types) for element in pattern)
        spelled = " ".join(map(_spell, pattern))
        texts = [phrase for step in steps for phrase in step.phrases or [step.kind]]
        texts += [rule.value.text] if rule.value else []
        scope.spend([spelled, *texts], rule.span, copies=len(columns))
        for column in columns:
            head, value = f"{rule.keyword} {column.name.text}", None
            if rule.value:
                value = check_value(rule.value, column, scope, types)
                head += f" = {_spell(rule.value)}"
            yield Rule(rule.keyword, column.name.text, steps, f"{head} : {spelled}", value)


def _step(element: syntax.Step | Atom, types: Types) -> Step:
    if isinstance(element, Atom):
        return Step("candidate" if element.text == "@" else "gap")
    return Step("words", types.phrases(element.phrases), element.optional)


def _check_shape(keyword: str, pattern: Pattern, report: Report) -> None:
    whole = pattern[0].span.to(pattern[-1].span)
    marks = [each for each in pattern if isinstance(each, Atom) and each.text == "@"]
    if len(pattern) > limits.PATTERN_STEPS:
        message = f"a pattern may have at most {limits.PATTERN_STEPS} elements"
        raise report.stop(whole, message, "separate patterns with commas")
    if keyword == "imply" and marks:
        message = "`imply` gives its own value, so its pattern has no `@`"
        report.add(Code.BAD_PATTERN, marks[0].span, message, "remove it, or use `prefer`")
    elif keyword != "imply" and not marks:
        message = f"`{keyword}` needs an `@` to stand for the value"
        report.add(Code.BAD_PATTERN, whole, message, 'add it where the value is, as in "words" @')
    elif len(marks) > 1:
        remedy = "separate patterns with a comma, or write `...` for words that do not matter"
        report.add(Code.BAD_PATTERN, marks[1].span, "a pattern has only one `@`", remedy)
    elif not any(isinstance(each, syntax.Step) and not each.optional for each in pattern):
        message = "this pattern matches everywhere"
        report.add(Code.BAD_PATTERN, whole, message, "add some words that must be there")


def _spell(element: syntax.Step | Atom) -> str:
    """The element on one line, however it was laid out."""
    if isinstance(element, Atom):
        return element.text if element.kind == "number" else " ".join(element.span.text.split())
    choice = " | ".join(map(_spell, element.phrases))
    return (f"({choice})" if len(element.phrases) > 1 else choice) + "?" * element.optional
