"""The entities that names link to: a user's table, or the gazetteer."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from rapidfuzz import fuzz, process

from ielang.plan import TableSource
from ietool.errors import InputError
from ietool.read.cells import is_blank
from ietool.read.numbers import DecimalMark, decimal_mark, plain_numbers
from ietool.read.tables import read_table
from ietool.text.words import REMEMBERED, fold, name_key
from ietool.values import gazetteer

key_of = lru_cache(REMEMBERED)(name_key)

_NEAR = 88
"""How alike, out of 100, a misspelt name and a known one must be."""
_RANGES = {"popularity": (0, math.inf), "latitude": (-90, 90), "longitude": (-180, 180)}


class Entity(NamedTuple):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    type: str = ""
    description: str = ""
    popularity: float | None = None
    latitude: float | None = None
    longitude: float | None = None

    @property
    def groups(self) -> tuple[str, ...]:
        """What it belongs to, narrowest first: its description's parts between commas."""
        return _groups(self.description)


class Entities(Protocol):
    def named(self, name: str) -> Sequence[Entity]:
        """The entities that this name may refer to."""


class Gazetteer:
    def named(self, name: str) -> Sequence[Entity]:
        return _places(key_of(name))


class EntityTable:
    def __init__(self, entities: Iterable[Entity]) -> None:
        self.by_id = {entity.id: entity for entity in entities}
        self._by_key: dict[str, list[Entity]] = defaultdict(list)
        self._by_word: dict[str, list[Entity]] = defaultdict(list)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        groups = {group for entity in self.by_id.values() for group in entity.groups}
        self._groups = [e for e in self.by_id.values() if key_of(e.name) in groups]
        for entity in self.by_id.values():
            for key in {key_of(entity.name), *map(name_key, entity.aliases)} - {""}:
                self._by_key[key].append(entity)
            words = key_of(entity.name).split()
            for word in {*words[:1], *words[-1:]}:
                self._by_word[word].append(entity)
        for key in self._by_key:
            self._spellings[key[:2]].append(key)

    def named(self, name: str) -> Sequence[Entity]:
        """Those of that name or abbreviation; failing that, those of a name near it."""
        key = key_of(name)
        found = self._by_key.get(key, [])
        if name.endswith("."):
            found = found + [e for e in self._groups if abbreviates(key, key_of(e.name))]
        if not found:
            spellings = self._spellings.get(key[:2], [])
            near = process.extract(key, spellings, scorer=fuzz.ratio, score_cutoff=_NEAR)
            # Names that differ in a number are different things, not different spellings.
            keys = [other for other, _, _ in near if _digits(other) == _digits(key)]
            found = [e for other in keys for e in self._by_key[other]] + self._by_word.get(key, [])
        return list(dict.fromkeys(found))


def abbreviates(short: str, full: str) -> bool:
    """`calif` for `california`, `fla` for `florida`, `wva` for `west virginia`."""
    short = short.replace(" ", "")
    if not 1 < len(short) < min(len(full), 6) or short[0] != full[0]:
        return False
    letters = iter(full)
    initials = "".join(word[0] for word in full.split())
    ends_alike = short[-1] == full[-1] and all(letter in letters for letter in short)
    return full.startswith(short) or short == initials or ends_alike


def read_entities(path: Path) -> EntityTable:
    """Needs `id` and `name`. The other fields of `Entity` are optional; `|` parts aliases."""
    table = read_table(TableSource(str(path)), ("id", "name"))
    columns = {name: table.find(name) for name in Entity._fields}
    columns |= {name: table.require(name) for name in ("id", "name")}
    counts = [] if columns["popularity"] is None else table.column("popularity")
    decimal = decimal_mark(counts) or ("comma" if table.separator == ";" else "point")
    entities: dict[str, Entity] = {}
    for row in table.rows:
        cells = {name: "" if at is None else row.cells[at] for name, at in columns.items()}
        place = table.place(row)
        if not (cells["id"] and cells["name"]):
            raise InputError("this entity has no id or no name", place, "give it both")
        entity = Entity(
            cells["id"],
            cells["name"],
            tuple(filter(None, map(str.strip, cells["aliases"].split("|")))),
            cells["type"],
            cells["description"],
            *(_number(cells[column], column, decimal, place) for column in _RANGES),
        )
        if entities.setdefault(entity.id, entity) != entity:
            remedy = "give each entity one row, with its other names under `aliases`"
            raise InputError(f"two entities have the id `{entity.id}`", place, remedy)
    if not entities:
        raise InputError("the table has no entities", path, "add a row for each")
    return EntityTable(entities.values())


def _number(cell: str, column: str, decimal: DecimalMark, place: str) -> float | None:
    if is_blank(cell):
        return None
    low, high = _RANGES[column]
    try:
        if column == "popularity":
            number = float(plain_numbers(fold(cell), decimal))
        else:  # Degrees have no thousands, so any comma in them is decimal.
            number = float(fold(cell).replace(",", "."))
    except ValueError:
        number = math.nan
    if not (math.isfinite(number) and low <= number <= high):
        remedy = f"write a plain number such as 12.5, from {low} to {high}, or leave it blank"
        raise InputError(f"`{cell}` is not a {column}", place, remedy)
    return number


def _digits(key: str) -> list[str]:
    return [word for word in key.split() if word.isdigit()]


@lru_cache(REMEMBERED)
def _groups(description: str) -> tuple[str, ...]:
    return tuple(filter(None, map(name_key, description.split(","))))


@lru_cache(1 << 14)
def _places(key: str) -> tuple[Entity, ...]:
    return tuple(map(_entity, gazetteer.lookup(key)))


def _entity(place: gazetteer.Location) -> Entity:
    within = {"country": (), "region": (place.country,)}.get(
        place.level, (place.region, place.country)
    )
    description = ", ".join(filter(None, within))
    position = (place.latitude, place.longitude)
    return Entity(place.id, place.name, (), place.level, description, place.population, *position)
