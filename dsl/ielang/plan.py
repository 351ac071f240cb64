"""The plan: all that a spec means, as one frozen value that prints as JSON.

Nothing in a plan needs resolving. Modules are merged, named types are expanded, word lists and
alias files are inlined, parameters have their defaults and paths are absolute.
"""

from dataclasses import dataclass, field
from typing import Literal

import msgspec

type Argument = bool | int | float | str | tuple[str, ...]
type DateOrder = Literal["day_first", "month_first"]


@dataclass(frozen=True)
class Choice:
    """An entry of the catalogue, with every one of its parameters given."""

    name: str
    parameters: dict[str, Argument] = field(default_factory=dict)


@dataclass(frozen=True)
class AliasRule:
    """A way to make more names from a value.

    `words`: numbers may be spelled out. `one`: each argument stands for a count of one.
    `prefixes`: a name's first words. `split`: its parts between the arguments.
    `drop`: the name without the arguments. `initials`: its acronym.
    """

    kind: Literal["words", "one", "prefixes", "split", "drop", "initials"]
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Slot:
    """A column of the events table: a key that names the event, or a slot to fill.

    `type` is a union. An entity label is `Choice("entity", {"label": "ORG", "only": False})`, a
    word list `Choice("words", {"words": (...)})`, a pattern `Choice("pattern", {"regex": ...})`.
    """

    name: str
    type: tuple[Choice, ...]
    column: str
    many: bool = False
    default: str | None = None
    pick: Literal["latest", "earliest", "largest", "smallest"] | None = None
    blank_means_none: bool = False
    threshold: float | None = None
    internal: bool = False
    """Has no column and is never printed: constraints supply its known values and use it."""
    link: str | None = None
    """`gazetteer`, or the path of a table of entities."""
    alias_pairs: tuple[tuple[str, str], ...] = ()
    alias_rules: tuple[AliasRule, ...] = ()
    scale: float = 1.0
    """What the bare numbers in its column are multiplied by."""
    separators: tuple[str, ...] = ()
    """What stands between the values in its cells, besides the usual marks."""


@dataclass(frozen=True)
class Step:
    """One element of a pattern: any one of some phrases, `...` or `@`."""

    kind: Literal["words", "gap", "candidate"]
    phrases: tuple[str, ...] = ()
    optional: bool = False


@dataclass(frozen=True)
class Rule:
    """`prefer` and `forbid` have exactly one `@`; `imply` has a value and no `@`."""

    kind: Literal["prefer", "forbid", "imply"]
    slot: str
    pattern: tuple[Step, ...]
    text: str
    """The rule on one line, as shown to its author."""
    value: str | None = None


@dataclass(frozen=True)
class Constraint:
    """`sum(weight * slot for slot, weight in terms) + constant` is zero, or at most zero."""

    terms: tuple[tuple[str, int], ...]
    relation: Literal["=", "<="]
    text: str
    constant: float = 0.0


@dataclass(frozen=True)
class Query:
    """A phrase with `{column}` holes, such as `Route {number}`, or a combination of queries."""

    operator: Literal["phrase", "and", "or"]
    phrase: str = ""
    parts: tuple[Query, ...] = ()


@dataclass(frozen=True)
class Window:
    """How many days before and after the date in a key a document may be dated."""

    key: str
    before: int
    after: int


@dataclass(frozen=True)
class Documents:
    """How each event finds its documents."""

    mode: Literal["mentioning", "by", "listed", "discovered"]
    field: str = ""
    """The document field of `by`, or the table column of `listed in`."""
    query: Query | None = None
    window: Window | None = None
    given: tuple[str, ...] = ()
    """The keys and slots that the query or the window reads. They are never scored."""


@dataclass(frozen=True)
class TableSource:
    """Where the known events are, and the settings that settle an ambiguous file."""

    path: str | None = None
    encoding: str = "utf-8"
    dates: DateOrder | None = None
    decimal: Literal["point", "comma"] | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class CorpusSource:
    """Where the documents are, and how to read them."""

    paths: tuple[str, ...] = ()
    encoding: str = "utf-8"
    dates: DateOrder | None = None
    fields: dict[str, str] = field(default_factory=dict)
    """The file's own names for `id`, `title`, `text`, `date` and `url`, where they differ."""
    skip_broken: bool = False


@dataclass(frozen=True)
class Example:
    """A `test` block."""

    name: str
    texts: tuple[str, ...] = ()
    date: str | None = None
    keys: dict[str, str] = field(default_factory=dict)
    expected: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Values by slot. An empty tuple expects a blank."""
    aliases: tuple[tuple[str, str, str], ...] = ()
    """A slot and two names that it must take for one value."""


@dataclass(frozen=True)
class Plan:
    domain: str
    keys: tuple[Slot, ...]
    slots: tuple[Slot, ...]
    documents: Documents
    features: tuple[Choice, ...]
    model: Choice
    aggregator: Choice
    events: TableSource = TableSource()
    corpus: CorpusSource = field(default_factory=CorpusSource)
    corrections: str | None = None
    rules: tuple[Rule, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    triggers: tuple[str, ...] = ()
    """Seed words for the passages that report this kind of event."""
    components: dict[str, str] = field(default_factory=dict)
    """Folders of trained components by kind, in place of the built-in ones."""
    relation: bool = False
    """Each row is the subject of binary relations: the first key names it."""
    examples: tuple[Example, ...] = ()
    requirements: tuple[tuple[str, ...], ...] = ()
    """Lists of words. A report of this kind of event has a word of each."""

    @property
    def sought(self) -> list[str]:
        """The slots that are filled and scored. One that finds an event's documents is given."""
        return [s.name for s in self.slots if not s.internal and s.name not in self.documents.given]

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"

    @staticmethod
    def from_json(text: str | bytes) -> Plan:
        return msgspec.json.decode(text, type=Plan)
