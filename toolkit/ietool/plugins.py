"""The hooks through which value types, feature groups, models, aggregators and readers arrive."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

import pluggy

from ielang.catalogue import Catalogue, Descriptor
from ielang.plan import Choice
from ietool.errors import InputError

type Kind = Literal["value_types", "feature_groups", "models", "aggregators", "readers"]

hookimpl = pluggy.HookimplMarker("ietool")
_hookspec = pluggy.HookspecMarker("ietool")

ENTITY_LABELS = (
    *("PERSON", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW"),
    *("LANGUAGE", "DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"),
)


class Hooks:
    """A plugin is a module in the `ietool` entry-point group that implements any of these."""

    @_hookspec
    def ietool_value_types(self) -> Iterable[Descriptor]:
        """Targets build an `ietool.values.protocol.ValueType`."""
        return ()

    @_hookspec
    def ietool_feature_groups(self) -> Iterable[Descriptor]:
        """Targets build an `ietool.features.protocol.FeatureGroup`."""
        return ()

    @_hookspec
    def ietool_models(self) -> Iterable[Descriptor]:
        """Targets build an `ietool.models.protocol.Model`."""
        return ()

    @_hookspec
    def ietool_aggregators(self) -> Iterable[Descriptor]:
        """Targets build an `ietool.fill.protocol.Aggregator`."""
        return ()

    @_hookspec
    def ietool_readers(self) -> Iterable[Descriptor]:
        """Targets read the records of a corpus file; see `ietool.read.formats`."""
        return ()


@cache
def _manager() -> pluggy.PluginManager:
    from ietool import builtin

    manager = pluggy.PluginManager("ietool")
    manager.add_hookspecs(Hooks)
    manager.register(builtin)
    manager.load_setuptools_entrypoints("ietool")
    return manager


@cache
def descriptors(kind: Kind) -> dict[str, Descriptor]:
    """All that is on offer of one kind. A plugin's entry replaces a built-in of the same name."""
    offers = getattr(_manager().hook, f"ietool_{kind}")()
    return {entry.name: entry for offer in reversed(offers) for entry in offer}


def catalogue() -> Catalogue:
    return Catalogue(
        types=descriptors("value_types"),
        features=descriptors("feature_groups"),
        models=descriptors("models"),
        aggregators=descriptors("aggregators"),
        entity_labels=ENTITY_LABELS,
        default_model="cascade",
    )


def choose(kind: Kind, name: str) -> Choice:
    """An entry with its default parameters."""
    return _find(kind, name).with_defaults()


def build(kind: Kind, choice: Choice, *arguments: object) -> Any:
    """Import what a plan chose, and call it with its parameters."""
    return pkgutil.resolve_name(_find(kind, choice.name).target)(*arguments, **choice.parameters)


def versions() -> dict[str, str]:
    """The installed plugins, for cache keys."""
    return {dist.project_name: dist.version for _, dist in _manager().list_plugin_distinfo()}


def _find(kind: Kind, name: str) -> Descriptor:
    offered = descriptors(kind)
    if name not in offered:
        raise InputError(
            f"`{name}` is not among the {kind.replace('_', ' ')}",
            remedy=f"use one of {', '.join(offered)}, or install the plugin that provides it",
        )
    return offered[name]
