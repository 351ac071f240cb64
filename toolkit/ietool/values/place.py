"""The `place` type: names checked against the gazetteer, and the regions that they lie in."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from ietool.text.tokens import Tokens
from ietool.text.words import name_key
from ietool.values.aliases import Aliases
from ietool.values.entity import Name
from ietool.values.gazetteer import Location, lookup
from ietool.values.names import find_names, name
from ietool.values.protocol import Candidate, Closeness, Setting, Value

_GENERIC = frozenset("airport international island islands county province state".split())
_BREADTH = {"region": 1, "country": 2}
_Found = tuple[Candidate, tuple[Location, ...]]


class Place(Name):
    labels = frozenset({"GPE", "LOC", "FAC"})

    def __init__(self, setting: Setting, *, level: str = "any") -> None:
        self.level, self.aliases = level, Aliases(setting)

    def short_forms(self, value: Value) -> Mapping[str, Closeness]:
        """`Sochi, Russia` and `Sochi Airport` are both Sochi."""
        head = name_key(str(value.printed).split(",")[0])
        bare = " ".join(word for word in head.split() if word not in _GENERIC)
        return {key: Closeness.ALIAS for key in (head, bare) if key and key != value.key}

    def propose(self, tokens: Tokens) -> Iterator[Candidate]:
        names = [
            (c, self._locate(tokens, c)) for c in tokens.once(find_names) if c.end - c.start < 7
        ]
        located = [(candidate, places) for candidate, places in names if places]
        if self.level in ("region", "country"):
            yield from self._areas(tokens, located)
            return
        areas = _areas_named(tokens, located)
        placed = []
        for candidate, places in names:
            start, end, value, kind = candidate[:4]
            if places:
                place, inside = _likeliest(places, areas[tokens.case[start]])
                kind = f"{kind} {place.level} {place.level}{_size(place)}" + " placed" * inside
                wider = self._wider(place) if self.level == "any" else ()
                value = Value(*value[:4], _BREADTH.get(place.level, 0), wider)
                placed.append(Candidate(start, end, value, kind))
            elif not any(map(str.isdigit, value.key)):
                yield Candidate(start, end, value, f"{kind} unlisted")
        yield from placed
        if self.level == "any":
            yield from _with_area(tokens, names, placed)

    def _wider(self, place: Location) -> tuple[Value, ...]:
        areas = ((place.region, 1), (place.country, 2))
        values = (Value(name_key(a), a, breadth=b) for a, b in areas if a and a != place.name)
        return tuple(map(self.aliases.canonical, values))

    def _locate(self, tokens: Tokens, candidate: Candidate) -> tuple[Location, ...]:
        key = candidate.value.key
        return next(filter(None, map(lookup, self.aliases.same.get(key, (key,)))), ())

    def _areas(self, tokens: Tokens, located: list[_Found]) -> Iterator[Candidate]:
        """Regions or countries: those named, and those that a place that is named may lie in."""
        shares = [self._shares(places) for _, places in located]
        support: dict[int, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        for (candidate, _), options in zip(located, shares, strict=True):
            for area, share in options.items():
                if candidate.kind == "whole":
                    support[tokens.case[candidate.start]][area][candidate.value.key] = share
        for (candidate, places), options in zip(located, shares, strict=True):
            start, end = candidate[:2]
            stated = next((place.name for place in places if place.level == self.level), None)
            for area, share in options.items():
                backers = support[tokens.case[start]].get(area, {})
                others = sum(backers.values()) - backers.get(candidate.value.key, 0)
                if (area == stated or share + others > 0.15) and (value := name(area)):
                    how = "stated" if area == stated else f"from-{places[0].level}"
                    kind = (
                        f"{how}-{candidate.kind} share{round(4 * share)} size{_size(places[0])} "
                        f"backed{min(round(3 * others), 6)} in-{name_key(_country(places, area))}"
                    )
                    yield Candidate(start, end, value, kind, derived=area != stated)

    def _shares(self, places: tuple[Location, ...]) -> dict[str, float]:
        """How likely each area is to be meant, going by population."""
        weights = Counter[str]()
        for place in places[:40]:
            if area := getattr(place, self.level):
                weights[area] += int(math.sqrt(place.population or 30_000))
        total = weights.total()
        return {area: weight / total for area, weight in weights.items()}


def _country(places: tuple[Location, ...], area: str) -> str:
    country = next(place.country for place in places if area in (place.region, place.country))
    return country.replace(" ", "")


def _size(place: Location) -> int:
    return int(math.log10(place.population + 1))


def _areas_named(tokens: Tokens, located: list[_Found]) -> dict[int, set[str]]:
    areas = defaultdict(set)
    for candidate, places in located:
        for place in places:
            if place.level in ("region", "country"):
                areas[int(tokens.case[candidate.start])].add(place.name)
    return areas


def _likeliest(places: tuple[Location, ...], areas: set[str]) -> tuple[Location, bool]:
    """The largest, unless a smaller one lies in an area that the text names."""
    if places[0].level == "town" or places[0].level == "county":
        for place in places[:40]:
            if place.region in areas or place.country in areas:
                return place, True
    return places[0], False


def _with_area(tokens: Tokens, names: list[_Found], placed: list[Candidate]) -> Iterator[Candidate]:
    """A name, a comma and a region or country: "Sochi, Russia"."""
    areas = {found.start: found for found in placed if found.value.breadth}
    for (start, comma, _, kind, *_), _ in names:
        area = areas.get(comma + 1)
        if area and tokens.folded[comma] == "," and tokens.joined(start, area.end):
            text, wider = tokens.spell(start, area.end), (area.value, *area.value.wider)
            yield Candidate(
                start, area.end, Value(name_key(text), text, wider=wider), f"{kind} with-area"
            )
