"""What an editor asks of a spec: which words may stand at a place, and what the one there means."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from lark import Token

from ielang import grammar
from ielang.catalogue import Descriptor
from ielang.compiler import Environment
from ielang.diagnostics import LimitReached, Report
from ielang.mistakes import FORMS
from ielang.modules import library_names
from ielang.parser import parse
from ielang.settings import COMPONENTS
from ielang.source import Source, Span
from ielang.spec import Spec
from ielang.unions import nameable_types

type Kind = Literal["keyword", "slot", "type", "method", "parameter", "module"]


@dataclass(frozen=True)
class Offer:
    name: str
    kind: Kind
    signature: str = ""
    summary: str = ""
    definition: Span | None = None


def word_at(source: Source, offset: int) -> Span:
    """The name around a place, dots and all. Between words it is empty."""
    number, column = source.position(offset)
    start = offset - column + 1
    for word in re.finditer(r"\w+(\.\w*)*", source.lines[number - 1]):
        if word.start() < column <= word.end() + 1:
            return Span(source, start + word.start(), start + word.end())
    return Span(source, offset, offset)


def meaning(spec: Spec, offset: int, environment: Environment) -> Offer | None:
    for name, module in spec.imports.items():
        if name.span.start <= offset <= name.span.end:
            return Offer(name.text, "module", name.span.text, module.name, Span(module))
    word = word_at(spec.source, offset)
    offered = offers(spec, word.start, environment)
    return next((offer for offer in offered if offer.name == word.text), None)


def offers(spec: Spec, offset: int, environment: Environment) -> list[Offer]:
    """The words that may begin at a place. The grammar gives the keywords, the spec the names."""
    before = Source(spec.source.path, spec.source.text[:offset])
    try:
        module = parse(before, Report())
    except LimitReached:
        return []
    if module.comments and module.comments[-1].end_pos == offset:
        return []
    tokens = module.statements[-1].tokens if module.statements else ()
    if tokens and tokens[-1].type == "UNCLOSED":
        in_hole = tokens[0] == "documents" and tokens[-1].rstrip().endswith("{")
        return list(_columns(spec)) if in_hole else []
    kinds = _next_kinds(tokens)
    found = list(_names(tokens, kinds, spec, environment)) if tokens and "NAME" in kinds else []
    keywords = (word for kind, word in grammar.keywords().items() if kind in kinds)
    found += (Offer(word, "keyword") for word in keywords)
    fresh_line = not tokens or tokens[-1].end_line != len(before.lines)
    if not tokens or (fresh_line and (grammar.END in kinds or not kinds)):
        openers = [Offer(word, "keyword", form) for word, form in FORMS.items()]
        return openers + found if tokens and before.lines[-1] else openers
    return found


def _next_kinds(tokens: Sequence[Token]) -> list[str]:
    parser = grammar.begin_statement()
    for token in tokens:
        if not grammar.accepts(parser, token.type):
            return []
        parser.feed_token(token)
    return grammar.expected(parser)


def _names(
    tokens: Sequence[Token], kinds: Sequence[str], spec: Spec, environment: Environment
) -> Iterator[Offer]:
    statement, catalogue = str(tokens[0]), environment.catalogue
    methods = {
        "features": catalogue.features,
        "model": catalogue.models,
        "aggregate": catalogue.aggregators,
    }
    entries = methods.get(statement) or nameable_types(catalogue)
    labels = (Offer(label, "type", label, "An entity label.") for label in catalogue.entity_labels)
    types = (*_named_types(spec), *_entries(entries, "type"))
    if callee := entries.get(_open_call(tokens)) if statement != "documents" else None:
        yield from _parameters(callee)
    elif statement in methods:
        yield from _entries(entries, "method")
    elif statement in ("use", "extend"):
        folders = (environment.library, spec.source.path.parent)
        paths = {name: path for folder in folders for name, path in library_names(folder).items()}
        yield from (Offer(name, "module") for name in paths if paths[name] != spec.source.path)
    elif statement == "component":
        yield from (Offer(kind, "method") for kind in COMPONENTS)
    elif tokens[-1].type == "ONLY":
        yield from labels
    elif "REGEX" in kinds:
        yield from (*types, *labels)
    elif statement == "type" or ("STRING" in kinds and ":" in tokens):
        yield from _named_types(spec)
    elif statement in ("alias", "aliases"):
        yield from (*_columns(spec), *types, *labels)
    elif statement != "domain":
        yield from _columns(spec)


def _open_call(tokens: Sequence[Token]) -> str:
    """The word before the innermost bracket that is still open."""
    callers = [""]
    for place, token in enumerate(tokens):
        if token == "(":
            callers.append(tokens[place - 1] if tokens[place - 2] != "relation" else "")
        elif token == ")":
            callers.pop()
    return callers[-1]


def _columns(spec: Spec) -> Iterator[Offer]:
    for name, column in spec.columns.items():
        union = "many " * column.many + " | ".join(each.span.text for each in column.members)
        options = "  ".join(option.span.text for option in column.options.values())
        signature = f"{'key' if column.is_key else 'slot'} {name} : {union}"
        signature += f" {{ {options} }}" if options else ""
        yield Offer(name, "slot", signature, definition=column.name.span)


def _named_types(spec: Spec) -> Iterator[Offer]:
    for name, named in spec.types.items():
        yield Offer(name, "type", named.span.text, definition=named.name.span)


def _entries(entries: Mapping[str, Descriptor], kind: Kind) -> Iterator[Offer]:
    for name, entry in entries.items():
        listed = (p.name if p.required else f"{p.name}: {p.default}" for p in entry.parameters)
        signature = f"{name}({', '.join(listed)})" if entry.parameters else name
        yield Offer(name, kind, signature, entry.summary)


def _parameters(entry: Descriptor) -> Iterator[Offer]:
    for each in entry.parameters:
        signature = each.name if each.required else f"{each.name}: {each.default}"
        yield Offer(each.name, "parameter", signature, each.summary)
        yield from (Offer(c, "keyword", f"{each.name}: {c}", each.summary) for c in each.choices)
