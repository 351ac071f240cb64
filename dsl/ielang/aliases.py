"""Hands each alias to the keys and slots that it reaches."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, cast

from ielang import syntax
from ielang.diagnostics import Code, suggest
from ielang.files import read_rows
from ielang.plan import AliasRule, Slot
from ielang.scope import Scope
from ielang.syntax import Atom
from ielang.unions import Types


def attach_aliases(slots: Mapping[str, Slot], scope: Scope, types: Types) -> dict[str, Slot]:
    by_type = defaultdict(list)
    for name, column in scope.spec.columns.items():
        for type_name in types.resolve(column.members).names:
            by_type[type_name].append(name)
    pairs: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)
    rules: dict[str, dict[AliasRule, None]] = defaultdict(dict)
    for alias in scope.spec.aliases:
        new_pairs = dict.fromkeys(_pairs(alias, scope))
        rule = _rule(alias.rule, types) if alias.rule else None
        reached = [_reach(target, by_type, scope, types) for target in alias.targets]
        names = set().union(*reached) if reached else set(slots)
        texts = (rule.kind, *rule.arguments) if rule else chain.from_iterable(new_pairs)
        scope.spend(texts, alias.span, copies=max(1, len(names)))
        for name in names:
            pairs[name] |= new_pairs
            if rule:
                rules[name][rule] = None
    return {
        name: replace(slot, alias_pairs=tuple(pairs[name]), alias_rules=tuple(rules[name]))
        for name, slot in slots.items()
    }


def _pairs(alias: syntax.Alias, scope: Scope) -> list[tuple[str, str]]:
    if not alias.file:
        return list(pairwise(scope.texts(alias.chain)))
    rows = read_rows(alias.file, scope.report)
    return [(first, other) for first, *others in rows for other in others]


def _rule(option: syntax.Option, types: Types) -> AliasRule:
    kind = option.keyword.text
    if kind == "split" and all(mark.kind == "string" and mark.text for mark in option.values):
        # A space is a fair mark to split at, though it is no phrase.
        return AliasRule("split", tuple(mark.text for mark in option.values))
    return AliasRule(cast(Any, kind), types.phrases(option.values))


def _reach(target: Atom, by_type: Mapping[str, list[str]], scope: Scope, types: Types) -> list[str]:
    """A slot hides a type of the same name, except from a module, which cannot know of it."""
    spec, name = scope.spec, target.text
    left_behind = spec.borrowed.get(target.span.source)
    if name in types.names and (left_behind is not None or name not in spec.columns):
        return by_type.get(name, [])
    if name in spec.columns:
        return [name]
    excused = name in (left_behind or ()) or name in spec.removed or spec.is_module
    if not (excused or spec.may_declare(name)):
        alike = (each for each in types.names if each.isupper() == name.isupper())
        remedy = suggest(name, (*alike, *spec.columns), f"declare it: `slot {name} : TYPE`")
        message = f"there is no slot, key or type `{name}`"
        scope.report.add(Code.UNKNOWN_SLOT, target.span, message, remedy)
    return []
