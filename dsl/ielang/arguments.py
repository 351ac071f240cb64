"""Checks the arguments of a type, feature group, model or aggregator against its descriptor."""

import math

from ielang.catalogue import Descriptor, Parameter
from ielang.diagnostics import Code, Report, either, suggest
from ielang.plan import Argument, Choice
from ielang.syntax import Atom, Call

_LARGEST = 10**15
"""Whole numbers above this lose digits as floats, which JSON readers make of them."""


def bind(call: Call, descriptor: Descriptor, report: Report) -> Choice:
    """Arguments without a name fill the parameters in order; a list takes all that remain."""
    parameters = {parameter.name: parameter for parameter in descriptor.parameters}
    waiting = list(descriptor.parameters)
    given: dict[str, list[Atom]] = {}
    complete = True
    for argument in call.arguments:
        if argument.name:
            parameter = parameters.get(argument.name.text)
        else:
            parameter = waiting[0] if waiting else None
        if parameter is None:
            complete = False
            _report_extra(argument.name, argument.value, descriptor, report)
        elif isinstance(parameter.default, tuple):
            given.setdefault(parameter.name, []).append(argument.value)
        elif parameter.name in given:
            report.duplicate(f"`{parameter.name}`", argument.span, given[parameter.name][0].span)
        else:
            given[parameter.name] = [argument.value]
            waiting.remove(parameter)
    for name, parameter in parameters.items():
        if parameter.required and name not in given and complete:
            message = f"`{descriptor.name}` needs its `{name}`"
            remedy = f"write `{descriptor.name}({name.upper()})`. {parameter.summary}".strip()
            report.add(Code.PARAMETER, call.span, message, remedy)
    values = {name: _value(atoms, parameters[name], report) for name, atoms in given.items()}
    return Choice(descriptor.name, descriptor.with_defaults().parameters | values)


def read_argument(atom: Atom, parameter: Parameter, report: Report) -> Argument:
    """The atom as a value of the parameter's type; its default, if the report says why not."""
    default, text = parameter.default, atom.text
    if isinstance(default, bool):
        if text in ("true", "false"):
            return text == "true"
        wanted, remedy = "true or false", suggest(text, ("true", "false"))
    elif isinstance(default, int | float):
        low = -_LARGEST if parameter.minimum is None else parameter.minimum
        high = _LARGEST if parameter.maximum is None else parameter.maximum
        number = float(text) if atom.kind == "number" else math.nan
        if low <= number <= high and (isinstance(default, float) or number.is_integer()):
            return type(default)(number)
        wanted, remedy = _numbers(parameter), f"write a value such as {default}"
    elif parameter.choices and text not in parameter.choices:
        wanted, remedy = either(parameter.choices), suggest(text, parameter.choices)
    elif parameter.required and not text.strip():
        wanted, remedy = "given", "fill it in"
    else:
        return str(atom.path) if parameter.path and text else text
    message = f"`{parameter.name}` must be {wanted}, not `{atom.span.text}`"
    report.add(Code.BAD_VALUE, atom.span, message, remedy)
    return default


def _value(atoms: list[Atom], parameter: Parameter, report: Report) -> Argument:
    values = [read_argument(atom, parameter, report) for atom in atoms]
    return tuple(map(str, values)) if isinstance(parameter.default, tuple) else values[0]


def _numbers(parameter: Parameter) -> str:
    kind = "a whole number" if isinstance(parameter.default, int) else "a number"
    low, high = parameter.minimum, parameter.maximum
    if low is not None and high is not None:
        return f"{kind} from {low:g} to {high:g}"
    if low is not None:
        return f"{kind} of at least {low:g}"
    return kind if high is None else f"{kind} of at most {high:g}"


def _report_extra(name: Atom | None, value: Atom, descriptor: Descriptor, report: Report) -> None:
    names = [parameter.name for parameter in descriptor.parameters]
    if not names:
        message, remedy = f"`{descriptor.name}` has no parameters", "remove the brackets"
    elif name:
        message = f"`{descriptor.name}` has no parameter `{name.text}`"
        remedy = suggest(name.text, names)
    else:
        message = f"this is one argument too many for `{descriptor.name}`"
        remedy = f"it takes only {', '.join(names)}"
    report.add(Code.PARAMETER, (name or value).span, message, remedy)
