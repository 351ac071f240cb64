"""The syntax tree: what a spec says, with the place of every part."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, dataclass_transform

from ielang.source import Span


@dataclass_transform(frozen_default=True, eq_default=False)
@dataclass(frozen=True, eq=False)
class Node:
    """Subclasses are frozen dataclasses. Two nodes are equal only if they are the same node."""

    span: Span

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)


class Atom(Node):
    """One token. The text of a string or a regular expression is what lies between its marks."""

    kind: Literal["name", "string", "number", "regex", "mark"]
    text: str

    @property
    def path(self) -> Path:
        """The string as a path from its spec's folder. Here a backslash is never an escape."""
        written = self.span.text.strip('"')
        forward = "/" * written.startswith("\\\\") + re.sub(r"\\+", "/", written)
        folder = self.span.source.path.absolute().parent
        return Path(os.path.normpath(folder / os.path.expanduser(forward)))  # noqa: PTH111


class Option(Node):
    """A keyword and what follows it: `pick latest`, `drop "Inc", "Ltd"`."""

    keyword: Atom
    values: tuple[Atom, ...]


class Argument(Node):
    name: Atom | None
    value: Atom


class Call(Node):
    name: Atom
    arguments: tuple[Argument, ...] = ()


class Only(Node):
    label: Atom


class WordList(Node):
    words: tuple[Atom, ...]


class WordFile(Node):
    file: Atom


type Member = Call | Only | WordList | WordFile | Atom
"""One alternative of a type. An atom is a regular expression."""


class Domain(Node):
    name: Atom


class Import(Node):
    keyword: Literal["use", "extend"]
    modules: tuple[Atom, ...]


class Remove(Node):
    names: tuple[Atom, ...]


class Data(Node):
    """`events`, `corpus` or `corrections`."""

    keyword: str
    paths: tuple[Atom, ...]
    options: tuple[Option, ...]


class Query(Node):
    operator: Literal["and", "or"]
    parts: tuple[Query | Atom, ...]


class Window(Node):
    days: Atom
    side: str
    key: Atom


class Documents(Node):
    mode: Literal["mentioning", "by", "listed", "discovered"]
    field: Atom | None = None
    query: Query | Atom | None = None
    window: Window | None = None


class NamedType(Node):
    name: Atom
    members: tuple[Member, ...]


class Columns(Node):
    """`key` or `slot`. With no members, it amends what was inherited."""

    keyword: str
    names: tuple[Atom, ...]
    members: tuple[Member, ...]
    options: tuple[Option, ...] = ()
    many: bool = False


class Relation(Node):
    subject: Columns
    object: Columns


class Alias(Node):
    """Has a chain of names, a rule or a file. With no targets, it is for every slot and key."""

    targets: tuple[Atom, ...]
    chain: tuple[Atom, ...] = ()
    rule: Option | None = None
    file: Atom | None = None


class Step(Node):
    """Any one of some strings and word lists."""

    phrases: tuple[Atom, ...]
    optional: bool


class Rule(Node):
    keyword: Literal["prefer", "forbid", "imply"]
    slots: tuple[Atom, ...]
    patterns: tuple[tuple[Step | Atom, ...], ...]
    value: Atom | None = None


class Constraint(Node):
    """Each side is its slots, numbers and signs, as written."""

    left: tuple[Atom, ...]
    relation: str
    right: tuple[Atom, ...]


class Method(Node):
    """`features`, `model` or `aggregate`."""

    keyword: str
    calls: tuple[Call, ...]


class Triggers(Node):
    words: tuple[Atom, ...]


class Requirement(Node):
    words: tuple[Atom, ...]


class Component(Node):
    kind: Atom
    folder: Atom


class Claim(Node):
    """A line of a test about one key or slot; an `alias` may be about any."""

    kind: Literal["key", "expect", "alias"]
    column: Atom | None
    values: tuple[Atom, ...]


class Test(Node):
    name: Atom
    options: tuple[Option, ...]
    claims: tuple[Claim, ...]


class Broken(Node):
    """A statement with a syntax error, and the names that it may have meant to declare."""

    keyword: str
    names: tuple[str, ...]
