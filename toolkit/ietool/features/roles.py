"""The `roles` group: what a mention does in its sentence, going by the skimmed parse."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ietool.arrays import Flags, Ids, Ints
from ietool.features.protocol import Feature, FeatureGroup, feature, level
from ietool.features.syntax import grammar, root_of
from ietool.features.windows import at, inside
from ietool.features.words import word_classes
from ietool.mentions.table import Mentions
from ietool.text.parser import Syntax
from ietool.text.skim import skim
from ietool.text.words import symbol

_HIGHEST = 5
"""The most steps taken up a tree."""
_DEPENDENTS = {
    "subject": "nsubj nsubjpass",
    "object": "dobj",
    "clause": "relcl acl",
    "apposition": "appos",
    "modifier": "compound amod",
    "preposition": "prep",
    "complement": "pobj",
}


class Roles(FeatureGroup):
    needs_parse = True

    def features(self, mentions: Mentions) -> Iterator[Feature]:
        parse = mentions.tokens.once(skim)
        for name, parts in grammar(mentions, parse):
            yield Feature(f"skimmed {name}", parts)
        yield from _edges(mentions, parse)
        yield from _governors(mentions, _Tree.of(parse))


def skims(groups: Iterable[FeatureGroup]) -> bool:
    return any(isinstance(group, Roles) for group in groups)


@dataclass(frozen=True)
class _Tree:
    parse: Syntax
    verbal: Flags
    sharing: Flags
    """Words that share their head's role, as in "the mayor, Ann Lee, and two aides"."""

    @staticmethod
    def of(parse: Syntax) -> _Tree:
        verbal = _among(parse.tag, "VB VBD VBG VBN VBP VBZ")
        sharing = _among(parse.relation, "conj appos compound nummod amod nmod")
        return _Tree(parse, verbal, sharing & ~verbal)

    def climb(self, nodes: Ints, onward: Flags) -> Ints:
        for _ in range(_HIGHEST):
            nodes = np.where(onward[nodes], self.parse.head[nodes], nodes)
        return nodes

    def dependent(self, nodes: Ints, kind: str) -> Ints:
        """Each node's first dependent of a kind, or zero."""
        children = np.flatnonzero(_among(self.parse.relation, _DEPENDENTS[kind]))[::-1]
        first = np.zeros(len(self.verbal), np.int32)
        first[self.parse.head[children]] = children
        return first[nodes]


def _edges(mentions: Mentions, parse: Syntax) -> Iterator[Feature]:
    """Whether the span is one whole phrase."""
    start, end, words = mentions.start[:, None], mentions.end[:, None], inside(mentions, 8)

    def held(places: Ints) -> Flags:
        head = parse.head[places]
        return np.asarray((head >= start) & (head < end) & (head != places))

    for side, places in (("left", start - 1), ("right", end)):
        within = mentions.tokens.sentence[places] == mentions.sentence[:, None]
        yield feature(f"{side} edge", parse.relation[places] * within, level(held(places)))
    yield feature("phrases", level((~held(words) & (words > 0)).sum(axis=1).clip(max=3)))
    yield feature("tag", at(parse.tag, words[:, :5]))
    yield feature("relations", parse.relation[start], parse.relation[end - 1])


def _governors(mentions: Mentions, tree: _Tree) -> Iterator[Feature]:
    """The word that the mention's phrase depends on, the verb above it, and their dependents."""
    parse, stem = tree.parse, mentions.tokens.stem
    _, middle, narrow = mentions.tokens.once(word_classes)
    root = root_of(mentions, parse)
    noun = tree.climb(root, tree.sharing)
    head, prepositional = parse.head[noun], parse.relation[noun] == symbol("pobj")
    role = np.where(prepositional, stem[head], parse.relation[noun])
    governor = np.where(prepositional, parse.head[head], head)
    yield feature("role", role)
    yield feature("governor", stem[governor])
    yield feature("role, governor", role, stem[governor])
    yield feature("role, governor class", role, middle[governor])
    yield feature("role, governor narrow class", role, narrow[governor])

    verb = tree.climb(governor, ~tree.verbal)
    yield feature("verb", stem[verb])
    yield feature("verb, before", stem[verb], level(verb < root))
    yield feature("verb class, before", narrow[verb], level(verb < root))
    yield feature("verb form", parse.tag[verb], parse.relation[verb])
    others = {"noun": noun * (noun != root)}
    for kind in ("subject", "object"):
        others[kind] = (found := tree.dependent(verb, kind)) * (found != noun)
    for kind, places in others.items():
        yield feature(kind, at(stem, places))
        yield feature(f"{kind} class", at(middle, places))
    for kind in ("clause", "apposition", "modifier", "preposition"):
        yield feature(kind, at(stem, tree.dependent(noun, kind)))
    complement = tree.dependent(tree.dependent(noun, "preposition"), "complement")
    yield feature("complement", at(stem, complement))


def _among(symbols: Ids, names: str) -> Flags:
    return np.asarray(np.logical_or.reduce([symbols == symbol(name) for name in names.split()]))
