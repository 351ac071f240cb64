"""What a spec may name: descriptors that the compiler checks against without importing them."""

from dataclasses import dataclass

from ielang.plan import Argument, Choice


@dataclass(frozen=True)
class Parameter:
    """A setting. Its default gives its type; arguments without a name fill these in order."""

    name: str
    default: Argument
    summary: str = ""
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    required: bool = False
    path: bool = False
    """A file or folder, which the compiler resolves against the spec's folder."""


@dataclass(frozen=True)
class Descriptor:
    """A value type, feature group, model, aggregator or reader."""

    name: str
    target: str
    """`module:attribute`, imported on first use and called with the parameters as keywords."""
    summary: str = ""
    parameters: tuple[Parameter, ...] = ()
    ordered: bool = False
    """For a value type: its values are numbers or dates, so `pick` and constraints apply."""
    aggregator: str = ""
    """For a model: its default aggregator."""
    features: tuple[str, ...] = ()
    """For a model: its default feature groups."""
    suffixes: tuple[str, ...] = ()
    """For a reader: the file endings that it reads, such as `.jsonl`."""
    reserved: bool = True
    """For a value type: if false, a spec's own type of this name takes its place."""

    def with_defaults(self) -> Choice:
        return Choice(self.name, {p.name: p.default for p in self.parameters})


@dataclass(frozen=True)
class Catalogue:
    types: dict[str, Descriptor]
    features: dict[str, Descriptor]
    models: dict[str, Descriptor]
    aggregators: dict[str, Descriptor]
    entity_labels: tuple[str, ...]
    default_model: str
