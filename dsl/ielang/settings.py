"""Checks where the data is, and the methods and components that learn from it."""

from collections.abc import Mapping
from typing import Any

from ielang import syntax
from ielang.arguments import bind
from ielang.catalogue import Descriptor
from ielang.diagnostics import Code, suggest
from ielang.merge import options_by_keyword
from ielang.plan import Choice, CorpusSource, TableSource
from ielang.scope import Scope
from ielang.syntax import Atom

COMPONENTS = ("triggers", "coreference", "factuality", "linking")
_FIELDS = ("id", "title", "text", "date", "url")
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "latin-1", "mac-roman", "shift-jis")


def check_events(scope: Scope) -> TableSource:
    return TableSource(next(iter(_paths("events", scope)), None), **_options("events", scope))


def check_corpus(scope: Scope) -> CorpusSource:
    options = _options("corpus", scope)
    fields = {name: options.pop(name) for name in _FIELDS if name in options}
    skip_broken = bool(options.pop("skip", ""))
    return CorpusSource(_paths("corpus", scope), fields=fields, skip_broken=skip_broken, **options)


def check_corrections(scope: Scope) -> str | None:
    return next(iter(_paths("corrections", scope)), None)


def check_components(scope: Scope) -> dict[str, str]:
    for kind, component in scope.spec.components.items():
        scope.texts([component.folder])
        if kind not in COMPONENTS:
            message, remedy = f"a spec has no component `{kind}`", suggest(kind, COMPONENTS)
            scope.report.add(Code.UNKNOWN_METHOD, component.kind.span, message, remedy)
    return {kind: str(each.folder.path) for kind, each in scope.spec.components.items()}


def check_methods(scope: Scope) -> tuple[tuple[Choice, ...], Choice, Choice]:
    """The feature groups, the model and the aggregator. The model gives the others' defaults."""
    offer = scope.catalogue
    models = _chosen("model", "model", offer.models, scope)
    model = models[0] if models else offer.models[offer.default_model].with_defaults()
    usual = offer.models[model.name]
    features = _chosen("features", "feature group", offer.features, scope)
    aggregators = _chosen("aggregate", "aggregator", offer.aggregators, scope)
    aggregator = usual.aggregator or offer.models[offer.default_model].aggregator
    return (
        features or tuple(offer.features[name].with_defaults() for name in usual.features),
        model,
        aggregators[0] if aggregators else offer.aggregators[aggregator].with_defaults(),
    )


def _chosen(
    keyword: str, kind: str, offered: Mapping[str, Descriptor], scope: Scope
) -> tuple[Choice, ...]:
    method = scope.spec.methods.get(keyword)
    seen: dict[str, syntax.Call] = {}
    for call in method.calls if method else ():
        name = call.name.text
        if name not in offered:
            message = f"there is no {kind} `{name}`"
            scope.report.add(Code.UNKNOWN_METHOD, call.name.span, message, suggest(name, offered))
        elif (first := seen.setdefault(name, call)) is not call:
            scope.report.duplicate(f"`{name}`", call.span, first.span)
    return tuple(bind(call, offered[name], scope.report) for name, call in seen.items())


def _paths(keyword: str, scope: Scope) -> tuple[str, ...]:
    paths = scope.spec.data[keyword].paths if keyword in scope.spec.data else ()
    scope.texts(paths)
    return tuple(dict.fromkeys(str(path.path) for path in paths))


def _options(keyword: str, scope: Scope) -> dict[str, Any]:
    data = scope.spec.data.get(keyword)
    options = options_by_keyword(data.options if data else (), scope.report)
    if "encoding" in options:
        _check_encoding(options["encoding"].values[0], scope)
    return {name: scope.texts(option.values)[0] for name, option in options.items()}


def _check_encoding(name: Atom, scope: Scope) -> None:
    try:
        "a".encode(name.text)
    except LookupError, ValueError:
        message = f"there is no encoding `{name.text}`"
        scope.report.add(Code.BAD_VALUE, name.span, message, suggest(name.text, _ENCODINGS))
