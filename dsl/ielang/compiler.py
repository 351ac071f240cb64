"""The whole journey: text, syntax tree, merged spec, plan."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ielang import settings, syntax
from ielang.aliases import attach_aliases
from ielang.catalogue import Catalogue
from ielang.constraints import check_constraints
from ielang.data import Tables, check_data
from ielang.diagnostics import Code, Diagnostic, LimitReached, Report
from ielang.documents import check_documents
from ielang.examples import check_examples
from ielang.files import read_source
from ielang.modules import Loader
from ielang.parser import parse
from ielang.plan import Plan
from ielang.rules import check_rules
from ielang.scope import Scope
from ielang.slots import check_columns
from ielang.source import Source, Span
from ielang.spec import Spec
from ielang.unions import Types


@dataclass(frozen=True)
class Environment:
    """All that the compiler knows of the toolkit."""

    catalogue: Catalogue
    library: Path
    """The folder in which `use` and `extend` find bundled specs."""
    tables: Tables | None = None
    """If given, the data that a spec names is looked for, and its table's header is checked."""


@dataclass(frozen=True)
class Compilation:
    plan: Plan | None
    """None if there are errors, or if the spec is only a module."""
    diagnostics: tuple[Diagnostic, ...]
    spec: Spec | None
    """What could be understood, errors or not."""

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(each for each in self.diagnostics if each.severity == "error")


def compile_spec(
    origin: Source | Path, environment: Environment, *, model: str | None = None
) -> Compilation:
    """Compile a text or a file. `model` replaces the spec's, as on the command line."""
    report, spec, plan = Report(), None, None
    with suppress(LimitReached):
        if source := origin if isinstance(origin, Source) else read_source(origin, report):
            spec = Loader(environment.library, report).load(source)
            if model is not None:
                _override_model(spec, model, report)
            scope = Scope(spec, environment.catalogue, report)
            plan = _lower(scope)
            if environment.tables:
                check_data(plan, scope, environment.tables)
    failed = any(each.severity == "error" for each in report.diagnostics)
    usable = spec is not None and not spec.is_module and not failed
    return Compilation(plan if usable else None, report.diagnostics, spec)


def _override_model(spec: Spec, model: str, report: Report) -> None:
    written = spec.methods.get("model")
    if not (written and written.calls[0].name.text == model):
        node = parse(Source.of(f"model {model}", "--model"), report).nodes[0]
        if isinstance(node, syntax.Method):
            spec.methods["model"] = node


def _lower(scope: Scope) -> Plan:
    """Run every check. After an error the plan is only a draft, for later checks to read."""
    spec, types = scope.spec, Types(scope)
    columns = attach_aliases(check_columns(scope, types), scope, types)
    keys = [columns[name] for name, column in spec.columns.items() if column.is_key]
    slots = tuple(columns[name] for name, column in spec.columns.items() if not column.is_key)
    if not (slots or spec.is_module or spec.incomplete or spec.doubtful):
        message, remedy = "this spec has no slot to fill", "declare one: `slot NAME : TYPE`"
        scope.report.add(Code.NO_SLOTS, Span(spec.source), message, remedy)
    features, model, aggregator = settings.check_methods(scope)
    return Plan(
        domain=spec.domain or spec.source.path.stem,
        keys=tuple(sorted(keys, key=lambda key: key.name != spec.subject)),
        slots=slots,
        documents=check_documents(scope, types),
        features=features,
        model=model,
        aggregator=aggregator,
        events=settings.check_events(scope),
        corpus=settings.check_corpus(scope),
        corrections=settings.check_corrections(scope),
        rules=check_rules(scope, types),
        constraints=check_constraints(scope, types),
        triggers=tuple(dict.fromkeys(scope.texts(spec.triggers))),
        requirements=tuple(scope.texts(line.words) for line in spec.requirements),
        components=settings.check_components(scope),
        relation=spec.subject is not None,
        examples=check_examples(scope),
    )
