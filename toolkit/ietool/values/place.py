"""The `place` type: names checked against the gazetteer, and the regions that they lie in."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from ietool.text.tokens import Tokens
from ietool.text.words import name_key
from ietool.values.aliases import Aliases
from ietool.values.entity import Name
from ietool.values.gazetteer import Location, listed, lookup, lookup_largest, nationalities
from ietool.values.names import find_names, name_keys, names_among
from ietool.values.protocol import Candidate, Closeness, Setting, Value

_GENERIC = frozenset("airport international island islands county province state".split())
_QUARTERS = frozenset(
    {"central", "centre", "federal", "republic"}
    | {side + ending for side in ("north", "south", "east", "west") for ending in ("", "ern")}
)
"""Some region has each of these for its whole name, but a text hardly ever means that one."""
BREADTH = {"region": 1, "country": 2}
_LIKELY = 0.15
"""An area is proposed if the text's places give it this much support."""
_NOTABLE = 30_000
"""A town of this size is known even if a region or a country has its name."""

type _Found = tuple[Candidate, tuple[Location, ...]]


class Place(Name):
    labels = frozenset({"GPE", "LOC", "FAC"})

    def __init__(self, setting: Setting, *, level: str = "any") -> None:
        self.level, self.aliases = level, Aliases(setting)
        self._area = lru_cache(None)(self._area_value)
        self._shares = lru_cache(1 << 14)(lambda places: _shares(places, level))

    def short_forms(self, value: Value) -> Mapping[str, Closeness]:
        """`Sochi, Russia` and `Sochi Airport` are both Sochi."""
        text = str(value.printed)
        head = name_key(text.split(",")[0]) if "," in text else value.key
        bare = " ".join(word for word in head.split() if word not in _GENERIC)
        return {key: Closeness.ALIAS for key in (head, bare) if key and key != value.key}

    def heeds(self, alias: str) -> bool:
        key = name_key(alias)
        return any(map(lookup, self.aliases.same.get(key, ())))

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        keys = (*tokens.once(_listed), *self.aliases.same)
        located = {key: places for key in keys if (places := self._locate(key))}
        if self.level == "any":
            names = tokens.once(find_names)
        else:
            names = names_among(tokens, located, or_whole=self.level not in BREADTH)
        if self.level in ("any", "country"):
            yield from self._adjectives(tokens)
        case = tokens.case.data
        for _, some in groupby(names, lambda name: case[name.start]):
            found = [(c, located.get(c.value.key, ())) for c in some if c.end - c.start < 7]
            found = self._without_parts(found)
            if self.level != "any":
                found = _without_namesakes(found)
            yield from self._areas(found) if self.level in BREADTH else self._places(tokens, found)

    def _adjectives(self, tokens: Tokens) -> Iterator[Candidate]:
        """`Swiss` points to Switzerland, but `Indian Ocean` does not to India."""
        for start, end, value, kind, *_ in names_among(tokens, nationalities(), or_whole=False):
            if kind == "whole" or tokens.shouting[start]:
                country = self._area(nationalities()[value.key], "country")
                yield Candidate(start, end, country, "adjective", derived=True)

    def _locate(self, key: str) -> tuple[Location, ...]:
        if key in _QUARTERS:
            return ()
        if key in nationalities():  # There is a town called Canadian, which is seldom meant.
            return tuple(place for place in lookup(key) if place.level != "town")
        return lookup_largest(self.aliases.same.get(key, (key,)))

    def _without_parts(self, found: list[_Found]) -> list[_Found]:
        """There is no Sudan in "South Sudan", though there is a Kharkiv in "Kharkiv Oblast"."""
        areas = {
            at: name
            for name, places in found
            if name.end - name.start > 1 and places and places[0].level in BREADTH
            for at in range(name.start, name.end)
        }

        def is_part(name: Candidate) -> bool:
            area = areas.get(name.start, name)
            inside = name.end <= area.end and name[:2] != area[:2]
            return inside and not self._lies_in(name.value, area.value)

        return [each for each in found if not (each[1] and is_part(each[0]))] if areas else found

    def _area_value(self, name: str, level: str) -> Value:
        return self.aliases.canonical(Value(name_key(name), name, breadth=BREADTH[level]))

    def _places(self, tokens: Tokens, found: list[_Found]) -> Iterator[Candidate]:
        """The names of one case, each with what the gazetteer says of it."""
        areas = {
            place.name for _, places in found for place in places[:3] if place.level in BREADTH
        }
        unlisted = ("whole", "head", "tail") if self.level == "any" else ("whole",)
        broad = {}
        for (start, end, value, kind, *_), places in found:
            if self.level == "town" and places and not _may_be_town(places, areas):
                continue
            if places:
                place, inside = _likeliest(places, areas)
                wider = self._wider(place) if self.level == "any" else ()
                value = Value(*value[:4], BREADTH.get(place.level, 0), wider)
                written = str(value.printed)
                if (written.isupper() or written.islower()) and name_key(place.name) == value.key:
                    value = value._replace(printed=place.name)  # As in a dateline.
                kind = f"{kind} {place.level} {place.level}{_size(place)}" + " placed" * inside
                yield (candidate := Candidate(start, end, value, kind))
                if value.breadth:
                    broad[start] = candidate
            elif kind in unlisted and value.key.replace(" ", "").isalpha():
                yield Candidate(start, end, value, f"{kind} unlisted")
        for (start, comma, _, kind, *_), _ in found if self.level == "any" else ():
            area, own = broad.get(comma + 1), broad.get(start)
            if area and tokens.folded[comma] == "," and tokens.joined(start, area.end):
                if own and own.end == comma and not self._lies_in(own.value, area.value):
                    continue  # "Peru, Chile" is a list.
                text, wider = tokens.spell(start, area.end), (area.value, *area.value.wider)
                value = Value(name_key(text), text, wider=wider)
                yield Candidate(start, area.end, value, f"{kind} with-area")

    def _lies_in(self, name: Value, area: Value) -> bool:
        """Whether any place of this name does, as one Washington lies in Iowa."""
        areas = {place.name for place in self._locate(area.key) if place.level in BREADTH}
        inner = self._locate(name.key)
        if inner and inner[0].level == "country":
            return False
        return any({place.region, place.country} & areas for place in inner)

    def _wider(self, place: Location) -> tuple[Value, ...]:
        names = ((getattr(place, level), level) for level in BREADTH)
        return tuple(
            self._area(name, level) for name, level in names if name not in ("", place.name)
        )

    def _areas(self, found: list[_Found]) -> Iterator[Candidate]:
        """A case's regions or countries: those named, and those that its places may lie in."""
        shares = {key: self._shares(p) for key, p in {c.value.key: p for c, p in found}.items()}
        distinct = {c.value.key for c, _ in found if c.kind == "whole"}
        support: dict[str, float] = defaultdict(float)
        for key in sorted(distinct):
            for area, share, _ in shares[key]:
                support[area] += share
        seen = Counter[str]()
        for (start, end, value, kind, *_), _ in found:
            seen[value.key] += 1
            for area, share, facts in shares[value.key]:
                others = support[area] - share * (value.key in distinct)
                stated = facts.startswith("stated")
                if stated or (share + others > _LIKELY and seen[value.key] <= 3):
                    words = f"{facts} {kind} backed{min(round(3 * others), 6)}"
                    yield Candidate(
                        start, end, self._area(area, self.level), words, None, not stated
                    )


def _listed(tokens: Tokens) -> set[str]:
    return listed(name_keys(tokens) - {""})


def _without_namesakes(found: list[_Found]) -> list[_Found]:
    """A text that names Britain, and no place in America, means no Southampton in New York."""
    likeliest = [places[0] for name, places in found if places and name.kind == "whole"]
    if not (named := {place.country for place in likeliest if place.level == "country"}):
        return found
    likely = {place.country for place in likeliest}
    return [
        (name, tuple(p for p in places if p.country in likely or p.level == "country"))
        if any(place.country in named for place in places)
        else (name, places)
        for name, places in found
    ]


def _shares(places: tuple[Location, ...], level: str) -> list[tuple[str, float, str]]:
    """Each area that a name may point to, how likely it is by population, and its kind."""
    weights, largest = Counter[str](), dict[str, Location]()
    for place in places:
        if area := getattr(place, level):
            weights[area] += int(math.sqrt(place.population or 30_000))
            largest.setdefault(area, place)
    stated = {place.name for place in places if place.level == level}
    shares = []
    for area, weight in weights.items():
        place, share = largest[area], weight / weights.total()
        how = "stated" if area in stated else f"from-{place.level}"
        country = place.country.replace(" ", "")
        shares.append(
            (area, share, f"{how} share{round(4 * share)} size{_size(place)} in-{country}")
        )
    return shares


def _size(place: Location) -> int:
    return int(math.log10(place.population + 1))


def _may_be_town(places: tuple[Location, ...], areas: set[str]) -> bool:
    """California is a small town too, but is not taken for it unless the text names its state."""
    if places[0].level not in BREADTH:
        return True
    if not (towns := [place for place in places if place.level not in BREADTH]):
        return any(place.level == "region" for place in places)
    others = areas - {places[0].name}
    return any(town.population >= _NOTABLE or town.region in others for town in towns)


def _likeliest(places: tuple[Location, ...], areas: set[str]) -> tuple[Location, bool]:
    """The largest, unless a smaller one lies in an area that the text names."""
    if places[0].level not in BREADTH:
        for place in places:
            if place.region in areas or place.country in areas:
                return place, True
    return places[0], False
