"""What ships with the toolkit, offered through the same hooks that plugins use."""

from ielang.catalogue import Descriptor
from ietool.builtin import cascade, paper, readers, types
from ietool.plugins import hookimpl


@hookimpl
def ietool_value_types() -> list[Descriptor]:
    return types.VALUE_TYPES


@hookimpl
def ietool_feature_groups() -> list[Descriptor]:
    return [*cascade.FEATURE_GROUPS, *paper.FEATURE_GROUPS]


@hookimpl
def ietool_models() -> list[Descriptor]:
    return [*cascade.MODELS, *paper.MODELS]


@hookimpl
def ietool_aggregators() -> list[Descriptor]:
    return [*cascade.AGGREGATORS, *paper.AGGREGATORS]


@hookimpl
def ietool_readers() -> list[Descriptor]:
    return readers.READERS
