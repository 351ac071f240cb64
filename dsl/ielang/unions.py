"""Resolves types: each becomes a union of catalogue entries, with named types expanded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ielang import limits, syntax
from ielang.arguments import bind
from ielang.catalogue import Catalogue, Descriptor
from ielang.diagnostics import Code, suggest
from ielang.files import read_words
from ielang.plan import Choice
from ielang.regexes import check_regex
from ielang.scope import Scope
from ielang.syntax import Atom

_OWN_SYNTAX = ("entity", "words", "pattern")
"""Entries of the catalogue that are written as `ORG`, `words "a"` and `/a/`, never by name."""


@dataclass(frozen=True)
class Union:
    choices: tuple[Choice, ...] = ()
    names: frozenset[str] = frozenset()
    """Every type name that it includes, at any depth: what an alias may call it."""
    sound: bool = True
    """False if part of it has an error, so that checks on it would only repeat that error."""

    def has(self, name: str) -> bool:
        return any(choice.name == name for choice in self.choices)

    @property
    def texts(self) -> tuple[str, ...]:
        """The values of all its parameters. Those of a word list are its words."""
        values = (value for choice in self.choices for value in choice.parameters.values())
        lists = (value if isinstance(value, tuple) else (str(value),) for value in values)
        return tuple(text for texts in lists for text in texts)


_UNSOUND = Union(sound=False)


def nameable_types(catalogue: Catalogue) -> dict[str, Descriptor]:
    return {name: entry for name, entry in catalogue.types.items() if name not in _OWN_SYNTAX}


class Types:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.report = scope, scope.report
        self.labels = scope.catalogue.entity_labels
        self.built_in = {
            name: entry
            for name, entry in nameable_types(scope.catalogue).items()
            if entry.reserved or name not in scope.spec.types
        }
        self.names = dict.fromkeys((*scope.spec.types, *self.built_in, *self.labels))
        self._resolved: dict[Sequence[syntax.Member], Union] = {}
        self._open: list[str] = []
        reserved = {*self.built_in, *self.labels, *_OWN_SYNTAX, "many", "only"}
        for name, named in scope.spec.types.items():
            if name in reserved:
                message, remedy = f"`{name}` is built in", f"call yours `my_{name.lower()}`"
                self.report.add(Code.RESERVED, named.name.span, message, remedy)
            else:
                self._named(named.name)

    def resolve(self, members: tuple[syntax.Member, ...]) -> Union:
        if members not in self._resolved:
            self._resolved[members] = self._join(members)
        return self._resolved[members]

    def measures(self, union: Union) -> set[str]:
        """The members whose values are numbers or dates."""
        types = self.built_in
        return {c.name for c in union.choices if c.name in types and types[c.name].ordered}

    def phrases(self, atoms: Iterable[Atom]) -> tuple[str, ...]:
        """Strings, and the words of the word lists named among them."""
        found: list[str] = []
        for atom in atoms:
            words = self._word_list(atom) if atom.kind == "name" else self.scope.texts([atom])
            self.scope.spend(words, atom.span)
            found += words
        return tuple(dict.fromkeys(found))

    def _word_list(self, name: Atom) -> tuple[str, ...]:
        spec = self.scope.spec
        if name.text not in self.names:
            quote = f'if it is a word to match, put it in double quotes: "{name.text}"'
            self._unknown(name, "word list", suggest(name.text, spec.types, quote))
            return ()
        union = self._call(syntax.Call(name.span, name))
        if any(choice.name != "words" for choice in union.choices):
            remedy = 'name a type that is only words, such as `type NAME = words "a", "b"`'
            self.report.add(Code.WRONG_TYPE, name.span, f"`{name.text}` is not a word list", remedy)
        return union.texts

    def _join(self, members: tuple[syntax.Member, ...]) -> Union:
        parts = [self._member(member) for member in members]
        choices: list[Choice] = []
        for member, part in zip(members, parts, strict=True):
            choices += [choice for choice in part.choices if choice not in choices]
            if len(choices) > limits.UNION_MEMBERS:
                message = f"a type may have at most {limits.UNION_MEMBERS} alternatives"
                raise self.report.stop(member.span, message, "join word lists into one")
        names = frozenset[str]().union(*(part.names for part in parts))
        self.scope.spend(names, members[0].span)
        return Union(tuple(choices), names, all(part.sound for part in parts))

    def _member(self, member: syntax.Member) -> Union:
        match member:
            case syntax.Call():
                return self._call(member)
            case syntax.Only(label=label) if label.text in self.labels:
                return _entity(label.text, only=True)
            case syntax.Only(label=label):
                message = f"`only` needs an entity label, and `{label.text}` is not one"
                remedy = suggest(label.text, self.labels)
                self.report.add(Code.UNKNOWN_TYPE, label.span, message, remedy)
                return _UNSOUND
            case syntax.WordList():
                words = self.scope.texts(member.words)
            case syntax.WordFile():
                words = read_words(member.file, self.report)
            case _:
                check_regex(member, self.report)
                return Union((Choice("pattern", {"regex": member.text}),))
        self.scope.spend(words, member.span)
        return Union((Choice("words", {"words": tuple(dict.fromkeys(words))}),))

    def _call(self, call: syntax.Call) -> Union:
        name = call.name.text
        if name in self.built_in:
            return Union((bind(call, self.built_in[name], self.report),), frozenset({name}))
        if name not in self.names:
            kind = "entity label" if name.isupper() else "type"
            choices = self.labels if name.isupper() else [*self.scope.spec.types, *self.built_in]
            self._unknown(call.name, kind, suggest(name, self.names, suggest(name, choices)))
            return _UNSOUND
        bind(call, Descriptor(name, target=""), self.report)
        return _entity(name, only=False) if name in self.labels else self._named(call.name)

    def _named(self, name: Atom) -> Union:
        if name.text in self._open:
            cycle = " -> ".join((*self._open[self._open.index(name.text) :], name.text))
            message, remedy = f"these types form a cycle: {cycle}", "remove this alternative"
            self.report.add(Code.CYCLE, name.span, message, remedy)
            return _UNSOUND
        if len(self._open) >= limits.NESTING:
            message = f"types are nested more than {limits.NESTING} deep"
            raise self.report.stop(name.span, message, "write some of them out")
        self._open.append(name.text)
        union = self.resolve(self.scope.spec.types[name.text].members)
        self._open.pop()
        return Union(union.choices, union.names | {name.text}, union.sound)

    def _unknown(self, name: Atom, kind: str, remedy: str) -> None:
        if not self.scope.spec.may_declare(name.text):
            self.report.add(
                Code.UNKNOWN_TYPE, name.span, f"there is no {kind} `{name.text}`", remedy
            )


def _entity(label: str, *, only: bool) -> Union:
    return Union((Choice("entity", {"label": label, "only": only}),), frozenset({label}))
