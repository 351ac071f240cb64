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

_GENERIC = frozenset("airport international island islands county province state city".split())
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
        for candidate, places in names:
            kind = f"{candidate.kind} {_describe(places, areas[tokens.case[candidate.start]])}"
            broad = any(place.level == "country" for place in places)
            value = candidate.value._replace(broad=True) if broad else candidate.value
            if places or not any(map(str.isdigit, value.key)):
                yield Candidate(candidate.start, candidate.end, value, kind)
        if self.level == "any":
            yield from _with_area(tokens, names, located)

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


def _describe(places: tuple[Location, ...], areas: set[str]) -> str:
    if not places:
        return "unlisted"
    placed = any(p.level == "town" and {p.region, p.country} & areas for p in places[:40])
    return f"{places[0].level} {places[0].level}{_size(places[0])}" + " placed" * placed


def _with_area(tokens: Tokens, names: list[_Found], located: list[_Found]) -> Iterator[Candidate]:
    """A name, a comma and a region or country: "Sochi, Russia"."""
    areas = {
        candidate.start: candidate.end
        for candidate, places in located
        if any(place.level in ("region", "country") for place in places)
    }
    for (start, comma, _, kind, *_), _ in names:
        end = areas.get(comma + 1)
        if end and tokens.folded[comma] == "," and tokens.joined(start, end):
            if value := name(tokens.spell(start, end)):
                yield Candidate(start, end, value, f"{kind} with-area")
