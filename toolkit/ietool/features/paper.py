"""The five feature groups of Table 3 in Reschke et al. (2014)."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Ints, ranks
from ietool.features.protocol import Feature, FeatureGroup, feature, level
from ietool.features.windows import EDGE, after, at, before, inside
from ietool.mentions.table import Mentions
from ietool.text.parser import Syntax

LONGEST_MENTION = 6
LONGEST_SENTENCE = 60
MOST_DEPENDENTS = 3


class Entity(FeatureGroup):
    needs_parse = True

    def features(self, mentions: Mentions) -> Iterator[Feature]:
        yield from _bags("entity", mentions, inside(mentions, LONGEST_MENTION))
        yield feature("entity.length", level(mentions.end - mentions.start))
        yield feature("entity.type", mentions.tokens.once(Syntax).label[mentions.start])


class Local(FeatureGroup):
    needs_parse = True

    def __init__(self, *, window: int) -> None:
        self.window = window

    def features(self, mentions: Mentions) -> Iterator[Feature]:
        tokens = mentions.tokens
        sides = {"before": before(mentions, self.window), "after": after(mentions, self.window)}
        yield from _bags("near", mentions, np.hstack(list(sides.values())))
        for side, places in sides.items():
            for distance, place in enumerate(places.T[:3], 1):
                yield feature(f"{side}{distance}.word", at(tokens.lower, place, EDGE))
                yield feature(f"{side}{distance}.tag", at(tokens.once(Syntax).tag, place))


class Sentence(FeatureGroup):
    needs_parse = True

    def features(self, mentions: Mentions) -> Iterator[Feature]:
        """Of a very long sentence, the part around the mention."""
        edges = mentions.tokens.sentence_start
        first, end = edges[mentions.sentence], edges[mentions.sentence + 1]
        centred = np.minimum(mentions.start - LONGEST_SENTENCE // 2, end - LONGEST_SENTENCE)
        places = np.maximum(first, centred)[:, None] + np.arange(LONGEST_SENTENCE)
        yield from _bags("sentence", mentions, places * (places < end[:, None]))


class Dependency(FeatureGroup):
    needs_parse = True

    def features(self, mentions: Mentions) -> Iterator[Feature]:
        tokens, syntax = mentions.tokens, mentions.tokens.once(Syntax)
        words = inside(mentions, LONGEST_MENTION)
        leaving = _outside(mentions, syntax.head[words]) & (words > 0)
        root = np.where(leaving.any(axis=1), (words * leaving).max(axis=1), mentions.end - 1)
        yield feature("in", syntax.relation[root])
        yield feature("in.word", syntax.relation[root], tokens.lower[syntax.head[root]])

        place = ranks(syntax.head, -np.arange(len(tokens)))
        attached = np.flatnonzero((place < MOST_DEPENDENTS) & (syntax.relation != 0))
        dependents = np.zeros((len(tokens), MOST_DEPENDENTS), np.int32)
        dependents[syntax.head[attached], place[attached]] = attached
        ours = dependents[root] * _outside(mentions, dependents[root])
        yield feature("out", at(syntax.relation, ours))
        yield feature("out.word", at(syntax.relation, ours), at(tokens.lower, ours))


class Position(FeatureGroup):
    def features(self, mentions: Mentions) -> Iterator[Feature]:
        first, end = (edge[mentions.start] for edge in mentions.tokens.document_bounds)
        yield feature("quarter", level(1 + 4 * (mentions.start - first) // (end - first)))


def _bags(name: str, mentions: Mentions, places: Ints) -> Iterator[Feature]:
    """The words and the tags at some places, each counted once."""
    tokens = mentions.tokens
    for kind, symbols in (("word", tokens.lower), ("tag", tokens.once(Syntax).tag)):
        bag = np.sort(at(symbols, places), axis=1)
        bag[:, 1:] *= bag[:, 1:] != bag[:, :-1]
        yield feature(f"{name}.{kind}", bag)


def _outside(mentions: Mentions, places: Ints) -> Ints:
    start, end = mentions.start[:, None], mentions.end[:, None]
    return np.asarray((places < start) | (places >= end))
