"""The merged spec: the declarations that hold once `use`, `extend` and `remove` are applied."""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, field, replace

from ielang import syntax
from ielang.source import Source
from ielang.syntax import Atom


@dataclass(frozen=True)
class Column:
    """One key or slot."""

    name: Atom
    is_key: bool
    members: tuple[syntax.Member, ...]
    many: bool
    options: dict[str, syntax.Option]


@dataclass
class Spec:
    source: Source
    domain: str = ""
    types: dict[str, syntax.NamedType] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)
    subject: str | None = None
    """The key of the relations, if there are any."""
    documents: syntax.Documents | None = None
    data: dict[str, syntax.Data] = field(default_factory=dict)
    methods: dict[str, syntax.Method] = field(default_factory=dict)
    components: dict[str, syntax.Component] = field(default_factory=dict)
    aliases: list[syntax.Alias] = field(default_factory=list)
    rules: list[syntax.Rule] = field(default_factory=list)
    constraints: list[syntax.Constraint] = field(default_factory=list)
    triggers: list[Atom] = field(default_factory=list)
    requirements: list[syntax.Requirement] = field(default_factory=list)
    tests: dict[str, syntax.Test] = field(default_factory=dict)
    borrowed: dict[Source, frozenset[str]] = field(default_factory=dict)
    """The files that came by `use`, each with the keys and slots that it left behind."""
    imports: dict[Atom, Source] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)
    doubtful: set[str] = field(default_factory=set)
    """Names that a broken statement may have declared. Using one is not a second error."""
    incomplete: bool = False
    """A module could not be read, so any name may have been declared."""

    @property
    def is_module(self) -> bool:
        """Whether it only offers types, aliases and triggers to other specs."""
        others = self.columns or self.data or self.documents or self.rules or self.methods
        return bool(self.types or self.aliases or self.triggers) and not (self.domain or others)

    def may_declare(self, name: str) -> bool:
        return self.incomplete or name in self.doubtful

    def inherited_by(self, source: Source) -> Spec:
        copies = {name: copy(value) for name, value in vars(self).items()}
        return replace(Spec(**copies), source=source)

    def remove(self, names: Collection[str]) -> None:
        """Drop keys and slots, with all that speaks of them."""

        def kept(atoms: tuple[Atom, ...]) -> tuple[Atom, ...]:
            return tuple(atom for atom in atoms if atom.kind != "name" or atom.text not in names)

        self.removed.update(names)
        self.columns = {name: each for name, each in self.columns.items() if name not in names}
        self.subject = None if self.subject in names else self.subject
        self.rules = [replace(r, slots=kept(r.slots)) for r in self.rules if kept(r.slots)]
        self.constraints = [
            each for each in self.constraints if kept(terms := each.left + each.right) == terms
        ]
        self.aliases = [
            alias
            if alias.span.source in self.borrowed
            else replace(alias, targets=kept(alias.targets))
            for alias in self.aliases
            if kept(alias.targets) or not alias.targets or alias.span.source in self.borrowed
        ]
        for name, test in list(self.tests.items()):
            claims = tuple(c for c in test.claims if not c.column or c.column.text not in names)
            if any(claim.kind != "key" for claim in claims):
                self.tests[name] = replace(test, claims=claims)
            else:
                del self.tests[name]
