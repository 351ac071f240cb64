"""Checks what the kinds that are given spans need before they train."""

from ietool.components.protocol import Options
from ietool.components.standoff import Record, Span
from ietool.errors import InputError


def identifier(record: Record, span: Span, name: str, *, nullable: bool = False) -> str:
    """A span's field as text, so that 7 and "7" are one id. Null is the empty string."""
    value = span.fields.get(name, "")
    if value is None and nullable:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
        remedy = f'give every span an id, as in "{name}": "7"' + ", or null for none" * nullable
        raise InputError(f"the span at {span.start} has no usable `{name}`", record.place, remedy)
    return str(value)


def require_light(kind: str, options: Options) -> None:
    if options.neural or options.epochs is not None:
        remedy = "leave out --neural, --encoder and --epochs"
        raise InputError(f"`{kind}` has no neural version", remedy=remedy)
    if options.entities:
        raise InputError(f"`{kind}` reads no table of entities", remedy="leave out --entities")
