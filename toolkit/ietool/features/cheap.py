"""The feature groups that need no parse."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Flags, Ints, coarse, highest, ranks, run_starts
from ietool.features.categories import category_features
from ietool.features.keys import key_features
from ietool.features.protocol import Feature, FeatureGroup, feature, level
from ietool.features.windows import EDGE, after, at, before, inside
from ietool.features.words import content_stems, word_classes
from ietool.mentions.table import Mentions
from ietool.text.tokens import Tokens
from ietool.text.words import symbol
from ietool.values.numbers import NUMBER_WORDS

WINDOW = 7


class Form(FeatureGroup):
    def features(self, mentions: Mentions) -> Iterator[Feature]:
        tokens, first, last = mentions.tokens, mentions.start, mentions.end - 1
        kinds = _kinds(mentions)
        yield feature("kind", kinds)
        for side, places in (("left", before(mentions, 1)), ("right", after(mentions, 1))):
            yield feature(f"kind, {side}", kinds[:, 0], at(tokens.stem, places, EDGE))
        yield feature("first", tokens.lower[first])
        yield feature("last", tokens.lower[last])
        yield feature("word", at(tokens.stem, inside(mentions, 4)))
        yield feature("length", level(last - first), kinds[:, 0])
        yield feature(
            "shapes", tokens.shape[first], tokens.shape[last], level(tokens.shouting[first])
        )
        used, value = np.unique(mentions.value, return_inverse=True)
        values = [mentions.as_read[number] for number in used.tolist()]
        yield feature("value", keys := np.array([symbol(v.key) for v in values], np.uint32)[value])
        yield from category_features(mentions, keys)
        amounts = np.array([-1 if v.number is None else abs(v.number) for v in values])[value]
        if (amounts >= 0).any():
            yield feature("size", level(coarse(amounts)) * (amounts >= 0))


class Context(FeatureGroup):
    def features(self, mentions: Mentions) -> Iterator[Feature]:
        tokens = mentions.tokens
        left_places, right_places = before(mentions, WINDOW), after(mentions, WINDOW)
        left, right = (at(tokens.stem, p[:, :3], EDGE) for p in (left_places, right_places))
        for side, words, places in (("left", left, left_places), ("right", right, right_places)):
            # The next word counts double, so that few examples teach it rather than the layout.
            for step in (0, 0, 1, 2):
                yield feature(f"{side}{step + 1}", words[:, step])
            yield feature(f"{side}1,2", words[:, 0], words[:, 1])
            content = at(tokens.once(content_stems), places)
            beyond = np.logical_or.accumulate(tokens.once(_breaks)[places], axis=1)
            yield feature(f"{side} in clause", content * ~beyond)
            yield feature(f"{side} beyond clause", content * beyond)
            nearest = content[np.arange(len(content)), (content != 0).argmax(axis=1)]
            yield feature(f"{side} nearest", nearest, words[:, 0])
        yield feature("between", left[:, 0], right[:, 0])
        yield from key_features(mentions)


class Layout(FeatureGroup):
    def features(self, mentions: Mentions) -> Iterator[Feature]:
        tokens, start = mentions.tokens, mentions.start
        title = tokens.in_title[start]
        sentence = coarse(tokens.place[start])
        yield feature("sentence", level(sentence), level(title))
        first, last = (bound[start] for bound in tokens.document_bounds)
        yield feature("paragraph", level(coarse(tokens.paragraph[start])))
        yield feature("part", level(6 * (start - first) // (last - first)))

        same = same_value(mentions)
        size = int(same.max(initial=0)) + 1
        order = ranks(same, -start)
        yield feature("repeats", level(coarse(np.bincount(same)[same])), level(order.clip(max=2)))
        yield feature("in title", level(highest(same, title, size)[same] > 0), level(title))
        yield feature("first seen", level(-highest(same, -sentence, size, -99)[same]))

        by_value = np.lexsort((start, same))
        new_document = run_starts(same[by_value], tokens.excerpt[start][by_value])
        documents = np.bincount(same[by_value], new_document)[same]
        total = np.array([len(case.excerpts) for case in tokens.cases])[mentions.case]
        yield feature("documents", level(np.ceil(3 * documents / total)), level(total.clip(max=3)))
        yield feature(
            "newer documents",
            level((total - 1 - tokens.excerpt[start]).clip(max=3)),
            level(total > 1),
        )

        amounts = np.array([np.nan if v.number is None else v.number for v in mentions.values])
        amount = amounts[mentions.value]
        if (ordered := ~np.isnan(amount) & (order == 0)).any():
            group = (mentions.case * len(mentions.schema.families) + mentions.family)[ordered]
            for name, sign in (("larger values", 1), ("smaller values", -1)):
                place = np.zeros(size, np.int64)
                place[same[ordered]] = level(coarse(ranks(group, sign * amount[ordered])))
                yield feature(name, place[same])


class Classes(FeatureGroup):
    def features(self, mentions: Mentions) -> Iterator[Feature]:
        broad, middle, narrow = mentions.tokens.once(word_classes)
        first, last = mentions.start, mentions.end - 1
        yield feature("first class", middle[first])
        yield feature("last class", middle[last])
        yield feature("last narrow class", narrow[last])
        yield feature("broad classes", broad[first], broad[last], level(first < last))
        for side, places in (("left", before(mentions, 4)), ("right", after(mentions, 4))):
            yield feature(f"{side}1 class", at(middle, places[:, 0]))
            yield feature(f"{side}2 class", at(middle, places[:, 1]))
            yield feature(
                f"{side} class",
                at(narrow, places * (mentions.tokens.once(content_stems)[places] > 0)),
            )


def _breaks(tokens: Tokens) -> Flags:
    """Tokens beyond which words are probably about something else."""
    return tokens.among(NUMBER_WORDS | {"and", ",", ";", "but"}) | tokens.where(str.isdigit)


def same_value(mentions: Mentions) -> Ints:
    """Numbers the values of each case, so that equal numbers mean mentions of one value."""
    pairs = mentions.identity * len(mentions.tokens.cases) + mentions.case
    return np.unique(pairs, return_inverse=True)[1]


def _kinds(mentions: Mentions) -> Ints:
    used, manner = np.unique(mentions.manner, return_inverse=True)
    manners = [mentions.manners[number] for number in used.tolist()]
    words = [f"{m.kind} {m.qualifier or ''}".split() for m in manners]
    table = np.zeros((len(words), max(map(len, words), default=1)), np.uint32)
    for row, some in zip(table, words, strict=True):
        row[: len(some)] = [symbol(word) for word in some]
    return table[manner]
