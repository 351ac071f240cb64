"""Turns Lark's parse tree of a statement into the syntax tree. Methods are named for rules."""

import re
from typing import Any, Literal

from lark import Token, Transformer, Tree

from ielang import syntax
from ielang.source import Source, Span
from ielang.syntax import Atom, Node

type Atoms = tuple[Atom, ...]
type Options = tuple[syntax.Option, ...]
type Members = tuple[syntax.Member, ...]
type Patterns = tuple[tuple[syntax.Step | Atom, ...], ...]

_ESCAPES = {'\\"': '"', "\\\\": "\\", "\\n": "\n"}
_KINDS: dict[str, Literal["name", "number"]] = {"NAME": "name", "NUMBER": "number"}


def build(tree: Tree[Token], source: Source) -> Node:
    return _Builder(source).transform(tree)


class _Builder(Transformer[Token, Node]):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source

    def _call_userfunc(self, tree: Tree[Token], new_children: Any = None) -> Any:
        span = Span(self.source, tree.meta.start_pos, tree.meta.end_pos)
        return getattr(self, tree.data)(span, *new_children)

    def __default_token__(self, token: Token) -> Atom:
        span = Span(self.source, token.start_pos or 0, token.end_pos or 0)
        if token.type == "REGEX":
            return Atom(span, "regex", token[1:-1])
        if token.type != "STRING":
            return Atom(span, _KINDS.get(token.type, "mark"), str(token))
        inside = token[3:-3] if token.startswith('"""') else token[1:-1]
        return Atom(span, "string", re.sub(r'\\["\\n]', lambda found: _ESCAPES[found[0]], inside))

    def items(self, _: Span, *items: object) -> tuple[object, ...]:
        return items

    def number(self, span: Span, *parts: Atom) -> Atom:
        return Atom(span, "number", "".join(part.text for part in parts))

    def option(self, span: Span, keyword: Atom, *values: Any) -> Node:
        return syntax.Option(span, keyword, _flat(values))

    def domain(self, span: Span, name: Atom) -> Node:
        return syntax.Domain(span, name)

    def module(self, span: Span, *parts: Atom) -> Atom:
        return Atom(span, parts[0].kind, ".".join(part.text for part in parts))

    def use(self, span: Span, *modules: Atom) -> Node:
        return syntax.Import(span, "use", modules)

    def extend(self, span: Span, module: Atom) -> Node:
        return syntax.Import(span, "extend", (module,))

    def remove(self, span: Span, names: Atoms) -> Node:
        return syntax.Remove(span, names)

    def data(self, span: Span, keyword: Atom, paths: Atoms | None, options: Options = ()) -> Node:
        return syntax.Data(span, keyword.text, paths or (), options or ())

    def mentioning(self, span: Span, query: syntax.Query, window: syntax.Window | None) -> Node:
        return syntax.Documents(span, "mentioning", query=query, window=window)

    def by(self, span: Span, field: Atom) -> Node:
        return syntax.Documents(span, "by", field)

    def listed(self, span: Span, column: Atom) -> Node:
        return syntax.Documents(span, "listed", column)

    def discovered(self, span: Span) -> Node:
        return syntax.Documents(span, "discovered")

    def query(self, span: Span, *parts: syntax.Query | Atom) -> Node:
        return syntax.Query(span, "or", parts)

    def all_of(self, span: Span, *parts: syntax.Query | Atom) -> Node:
        return syntax.Query(span, "and", parts)

    def window(self, span: Span, *words: Atom) -> Node:
        _, days, _, side, key = words
        return syntax.Window(span, days, side.text, key)

    def named_type(self, span: Span, name: Atom, members: Members) -> Node:
        return syntax.NamedType(span, name, members)

    def columns(self, span: Span, keyword: Atom, names: Atoms, *rest: Any) -> Node:
        many, members, options = rest if len(rest) > 1 else (None, None, *rest)
        return syntax.Columns(span, keyword.text, names, members or (), options or (), bool(many))

    def relation(self, span: Span, _: Atom, *parts: Any) -> Node:
        key, key_type, slot, many, slot_type, options = parts
        return syntax.Relation(
            span,
            syntax.Columns(span, "key", (key,), key_type),
            syntax.Columns(span, "slot", (slot,), slot_type, options or (), bool(many)),
        )

    def union(self, _: Span, *members: Any) -> Members:
        return _flat(members)

    def only(self, span: Span, label: Atom) -> Node:
        return syntax.Only(span, label)

    def word_list(self, span: Span, words: Atoms) -> Node:
        return syntax.WordList(span, words)

    def word_file(self, span: Span, file: Atom) -> Node:
        return syntax.WordFile(span, file)

    def call(self, span: Span, name: Atom, *arguments: syntax.Argument) -> Node:
        return syntax.Call(span, name, arguments)

    def argument(self, span: Span, name: Atom | None, value: Atom) -> Node:
        return syntax.Argument(span, name, value)

    def alias(self, span: Span, targets: Atoms | None, body: syntax.Option | Atoms) -> Node:
        if isinstance(body, syntax.Option):
            return syntax.Alias(span, targets or (), rule=body)
        return syntax.Alias(span, targets or (), chain=body)

    def alias_file(self, span: Span, targets: Atoms, file: Atom) -> Node:
        return syntax.Alias(span, targets, file=file)

    def rule(self, span: Span, keyword: Atom, slots: Atoms, patterns: Patterns) -> Node:
        preferred = keyword.text == "prefer"
        return syntax.Rule(span, "prefer" if preferred else "forbid", slots, patterns)

    def implication(self, span: Span, _: Atom, slot: Atom, value: Atom, patterns: Patterns) -> Node:
        return syntax.Rule(span, "imply", (slot,), patterns, value)

    def step(self, span: Span, *parts: Atom) -> Node:
        return syntax.Step(span, parts[:-1], optional=bool(parts[-1]))

    def constraint(self, span: Span, _: Atom, left: Atoms, relation: Atom, right: Atoms) -> Node:
        return syntax.Constraint(span, left, relation.text, right)

    def method(self, span: Span, keyword: Atom, calls: tuple[syntax.Call, ...]) -> Node:
        return syntax.Method(span, keyword.text, calls)

    def triggers(self, span: Span, words: Atoms) -> Node:
        return syntax.Triggers(span, words)

    def require(self, span: Span, words: Atoms) -> Node:
        return syntax.Requirement(span, words)

    def component(self, span: Span, kind: Atom, folder: Atom) -> Node:
        return syntax.Component(span, kind, folder)

    def test(self, span: Span, name: Atom, *lines: Node) -> Node:
        options = tuple(line for line in lines if isinstance(line, syntax.Option))
        claims = tuple(line for line in lines if isinstance(line, syntax.Claim))
        return syntax.Test(span, name, options, claims)

    def given_key(self, span: Span, *words: Atom) -> Node:
        _, key, _, value = words
        return syntax.Claim(span, "key", key, (value,))

    def expected_values(self, span: Span, *words: Any) -> Node:
        _, slot, _, values = words
        return syntax.Claim(span, "expect", slot, values if isinstance(values, tuple) else ())

    def expected_alias(self, span: Span, *words: Any) -> Node:
        return syntax.Claim(span, "alias", words[2], words[-1])


def _flat(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(each for item in items for each in (item if isinstance(item, tuple) else (item,)))
