"""Describes each entity that a name may refer to, given the text and the names around it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from ietool.components.linking.entities import Entities, Entity, abbreviates, key_of
from ietool.text.words import fold

type Features = dict[str, float]
type Choices = list[tuple[Entity | None, Features]]
"""A name's candidates. The last is None, which stands for no entity of the table."""
type Links = Mapping[str, Mapping[str, int]]
"""By name key, how many training documents linked it to each id ("" for none)."""

_WORD = re.compile(r"\w{3,}")
_JOINS = (",", "(", "in")
"""Between a name and one that says which it is."""
_NEAR = 40
"""How many characters on each side of a name are searched for its nearest words."""


class Query(NamedTuple):
    """A name in a text, and what it may refer to."""

    text: str
    start: int
    end: int
    choices: Choices


@dataclass(frozen=True)
class Describer:
    entities: Entities
    links: Links = field(default_factory=dict)
    by_id: Mapping[str, Entity] = field(default_factory=dict)
    """Holds at least the entities in `links`."""

    def describe(
        self, text: str, spans: Sequence[tuple[int, int]], *, only: int | None = None
    ) -> list[Choices]:
        """The choices for each span, or for the first `only` of them."""
        keys = [key_of(text[start:end]) for start, end in spans]
        candidates = [self._candidates(text[start:end]) for start, end in spans]
        votes = {key: self._votes(key, found) for key, found in zip(keys, candidates, strict=True)}
        words, qualifiers = _words(text), _qualifiers(text, spans)
        described = []
        for (start, end), key, found in list(zip(spans, keys, candidates, strict=True))[:only]:
            support: dict[tuple[str, str], float] = defaultdict(float)
            for other in (other for other in votes if other != key):
                for vote, weight in votes[other].items():
                    support[vote] += weight
            before = text[max(start - _NEAR, 0) : start].lower().split()[-2:]
            after = text[end : end + _NEAR].lower().split()[:1]
            cues = [f"after {' '.join(before[-1:])}", f"before {' '.join(after)}"]
            cues += [f"ends {key.rpartition(' ')[2]}", f"dotted {text[start:end].endswith('.')}"]
            nearby = _words(" ".join([*before, key, *after]))
            top = max((entity.popularity or 0 for entity in found), default=0)
            choices: Choices = []
            for entity in found:
                features = {
                    **_likeness(key, entity),
                    **_coherence(entity, support, qualifiers[key]),
                    **self._history(key, entity.id),
                    "popularity": math.log10(1 + (entity.popularity or 0)) / 5,
                    "most popular": 0 < top == entity.popularity,
                    "type match": bool(_words(entity.type) & nearby),
                    "context cosine": _cosine(_words(entity.description) - nearby, words),
                    f"type {entity.type}": 1.0,
                    **{f"type {entity.type} {cue}": 0.5 for cue in cues},
                    **{f"in {group}": 0.5 for group in entity.groups},
                }
                choices.append((entity, features))
            none = {"none": 1.0, **{f"none {k}": v for k, v in self._history(key, "").items()}}
            described.append([*choices, (None, none | {f"none {cue}": 0.5 for cue in cues})])
        return described

    def _candidates(self, name: str) -> list[Entity]:
        seen = (self.by_id[i] for i in self.links.get(key_of(name), ()) if i in self.by_id)
        return list(dict.fromkeys([*self.entities.named(name), *seen]))

    def _history(self, key: str, identity: str) -> Features:
        counts = self.links.get(key, {})
        count = counts.get(identity, 0)
        return {"linked before": count > 0, "share of links": count / (sum(counts.values()) + 1)}

    def _votes(self, key: str, found: Sequence[Entity]) -> dict[tuple[str, str], float]:
        """What a name says of the groups that its document is about."""
        counts = self.links.get(key, {})
        priors = [(1000 + (e.popularity or 0)) ** 0.7 for e in found]
        whole, seen = sum(priors), sum(counts.values())
        votes: dict[tuple[str, str], float] = defaultdict(float)
        for entity, prior in zip(found, priors, strict=True):
            chance = (prior / whole + 2 * counts.get(entity.id, 0)) / (1 + 2 * seen)
            votes["named", key_of(entity.name)] += chance
            for group in entity.groups[:1]:
                votes["likely", group] += chance
            for group in entity.groups[1:]:
                votes["wider", group] += chance
        narrowest = Counter(entity.groups[0] for entity in found if entity.groups)
        return votes | {("possible", group): len(narrowest) ** -0.5 for group in narrowest}


def _qualifiers(text: str, spans: Sequence[tuple[int, int]]) -> dict[str, set[str]]:
    """By name, the names that follow it anywhere: one name keeps one sense in a document."""
    qualifiers = defaultdict(set)
    for (start, end), (begin, stop) in pairwise(sorted(spans)):
        if text[end:begin].strip() in _JOINS:
            qualifiers[key_of(text[start:end])].add(key_of(text[begin:stop]))
    return qualifiers


def _likeness(key: str, entity: Entity) -> Features:
    own = key_of(entity.name)
    alias = key != own and key in map(key_of, entity.aliases)
    return {
        "same name": key == own,
        "alias": alias,
        f"alias of {entity.type}": alias,
        "abbreviation": abbreviates(key, own),
        "similarity": fuzz.ratio(key, own) / 100,
    }


def _coherence(
    entity: Entity, support: Mapping[tuple[str, str], float], qualifiers: set[str]
) -> Features:
    def votes(kind: str, *groups: str) -> float:
        return math.log1p(sum(support.get((kind, group), 0) for group in groups))

    groups, own = entity.groups, key_of(entity.name)
    qualified = any(q == group or abbreviates(q, group) for q in qualifiers for group in groups)
    return {
        "qualified": qualified,
        "group named": votes("named", *groups[:1]),
        "wider group named": votes("named", *groups[1:]),
        "likely peers": votes("likely", *groups[:1]),
        "possible peers": votes("possible", *groups[:1]),
        "wider peers": votes("wider", *groups[-1:]),
        f"members of {entity.type}": votes("likely", own),
    }


@lru_cache(1 << 10)
def _words(text: str) -> frozenset[str]:
    return frozenset(map(fold, _WORD.findall(text)))


def _cosine(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / (math.sqrt(len(one) * len(other)) or 1)
