"""Lays a file's statements over those that it extends and uses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ielang import limits, syntax
from ielang.diagnostics import Code, Report, suggest
from ielang.source import Source, Span
from ielang.spec import Column, Spec
from ielang.syntax import Atom, Node

_DECLARING = ("", "slot", "key", "type", "relation")


def merge(
    source: Source, nodes: Sequence[Node], imported: Mapping[Atom, Spec | None], report: Report
) -> Spec:
    """The order of the statements does not matter, so this takes them kind by kind."""
    merger = _Merger(Spec(source), report)
    imports = [node for node in nodes if isinstance(node, syntax.Import)]
    for node in imports:
        extends = node.keyword == "extend" and merger.first("`extend`", node.span)
        if extends and (parent := imported[node.modules[0]]):
            merger.spec = parent.inherited_by(source)
    spec = merger.spec
    spec.incomplete |= None in imported.values()
    spec.imports = {name: module.source for name, module in imported.items() if module}
    merger.remove([n for node in nodes if isinstance(node, syntax.Remove) for n in node.names])
    used = (name for node in imports if node.keyword == "use" for name in node.modules)
    own_types = {node.name.text for node in nodes if isinstance(node, syntax.NamedType)}
    modules = {module.source: module for name in used if (module := imported[name])}
    merger.use(modules.values(), own_types)
    for each in sorted(nodes, key=lambda node: isinstance(node, syntax.Relation)):
        merger.declare(each)
        if len(spec.columns) + len(spec.types) > limits.NAMES:
            message = f"a spec may have at most {limits.NAMES:,} keys, slots and types"
            raise report.stop(each.span, message, "split it into several specs")
    return spec


def options_by_keyword(
    options: Iterable[syntax.Option], report: Report
) -> dict[str, syntax.Option]:
    found: dict[str, syntax.Option] = {}
    for option in options:
        if (first := found.setdefault(option.keyword.text, option)) is not option:
            report.duplicate(f"`{option.keyword.text}`", option.span, first.span)
    return found


class _Merger:
    def __init__(self, spec: Spec, report: Report) -> None:
        self.spec, self.report = spec, report
        self.given: dict[str, Span] = {}

    def first(self, what: str, span: Span, remedy: str = "keep one") -> bool:
        """Whether this file has not yet said `what`. It may still replace what it inherits."""
        if (earlier := self.given.setdefault(what, span)) is not span:
            self.report.duplicate(what, span, earlier, remedy)
        return earlier is span

    def remove(self, names: Sequence[Atom]) -> None:
        spec = self.spec
        for name in names:
            if name.text == "constraints":
                spec.constraints = []
            elif name.text == "requirements":
                spec.requirements = []
            elif name.text not in spec.columns and not spec.may_declare(name.text):
                self._not_inherited(name, "`remove` drops what `extend` brings: delete this name")
        if names:
            spec.remove({name.text for name in names})

    def use(self, modules: Iterable[Spec], own_types: set[str]) -> None:
        spec, settled = self.spec, own_types | set(self.spec.types)
        for module in modules:
            for name, named in module.types.items():
                if (first := spec.types.setdefault(name, named)) is not named:
                    if name not in settled:
                        remedy = f"rename one, or declare `{name}` in {spec.source.path.name}"
                        self.report.duplicate(f"type `{name}`", named.span, first.span, remedy)
                    settled.add(name)
            spec.aliases = list(dict.fromkeys(spec.aliases + module.aliases))
            spec.triggers = list(dict.fromkeys(spec.triggers + module.triggers))
            left_behind = frozenset(module.columns)
            spec.borrowed |= {alias.span.source: left_behind for alias in module.aliases}
            spec.borrowed |= module.borrowed
            spec.doubtful |= module.doubtful
            spec.incomplete |= module.incomplete

    def declare(self, node: Node) -> None:
        spec = self.spec
        match node:
            case syntax.Domain() if self.first("`domain`", node.span):
                spec.domain = node.name.text
            case syntax.Documents() if self.first("`documents`", node.span):
                spec.documents = node
            case syntax.Data() if self.first(f"`{node.keyword}`", node.span):
                spec.data[node.keyword] = node
            case syntax.Method() if self.first(f"`{node.keyword}`", node.span):
                spec.methods[node.keyword] = node
            case syntax.Component() if self.first(f"component `{node.kind.text}`", node.span):
                spec.components[node.kind.text] = node
            case syntax.NamedType(name=name) if self.first(f"type `{name.text}`", name.span):
                spec.types[name.text] = node
            case syntax.Test(name=name) if self.first(
                f"test `{name.text}`", name.span, "rename one"
            ):
                spec.tests[name.text] = node
            case syntax.Columns():
                self._columns(node)
            case syntax.Relation():
                self._relation(node)
            case syntax.Alias():
                spec.aliases.append(node)
            case syntax.Rule():
                spec.rules.append(node)
            case syntax.Constraint():
                spec.constraints.append(node)
            case syntax.Triggers():
                spec.triggers += node.words
            case syntax.Requirement():
                spec.requirements.append(node)
            case syntax.Broken(keyword="use" | "extend"):
                spec.incomplete = True
            case syntax.Broken() if node.keyword in _DECLARING:
                spec.doubtful.update(node.names)

    def _columns(self, node: syntax.Columns) -> None:
        columns, options = self.spec.columns, options_by_keyword(node.options, self.report)
        for name in node.names:
            if not self.first(f"the name `{name.text}`", name.span, "rename one, or remove it"):
                continue
            if node.members:
                is_key = node.keyword == "key"
                columns[name.text] = Column(name, is_key, node.members, node.many, options)
            elif inherited := columns.get(name.text):
                columns[name.text] = replace(inherited, options=inherited.options | options)
            elif not self.spec.may_declare(name.text):
                self._not_inherited(name, f"give it a type: `{node.keyword} {name.text} : TYPE`")
                self.spec.doubtful.add(name.text)

    def _relation(self, node: syntax.Relation) -> None:
        spec, (name,) = self.spec, node.subject.names
        key = spec.columns.get(name.text)
        if spec.subject not in (None, name.text):
            message = f"the relations of a spec share one subject, which is `{spec.subject}`"
            self.report.add(Code.BAD_VALUE, name.span, message, "give this one a spec of its own")
        elif not (key and key.is_key and _spelling(key.members) == _spelling(node.subject.members)):
            self._columns(node.subject)
        spec.subject = spec.subject or name.text
        self._columns(node.object)

    def _not_inherited(self, name: Atom, otherwise: str) -> None:
        inherited = (
            n for n, c in self.spec.columns.items() if c.name.span.source is not name.span.source
        )
        message = f"no slot or key `{name.text}` is inherited"
        self.report.add(
            Code.UNKNOWN_SLOT, name.span, message, suggest(name.text, inherited, otherwise)
        )


def _spelling(members: Iterable[syntax.Member]) -> list[str]:
    return ["".join(member.span.text.split()) for member in members]
