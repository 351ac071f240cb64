"""The `syntax` group: spaCy's parse where there is one, and the sentence's farther words."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Ints
from ietool.features.protocol import Feature, FeatureGroup, feature, level
from ietool.features.windows import after, at, before, inside
from ietool.features.words import content_stems, word_classes
from ietool.mentions.table import Mentions
from ietool.text import parser


class Syntax(FeatureGroup):
    needs_parse = True

    def features(self, mentions: Mentions) -> Iterator[Feature]:
        tokens = mentions.tokens
        syntax = tokens.once(parser.Syntax)
        yield feature("parsed", level(syntax.parsed[mentions.sentence]))
        if syntax.parsed.any():
            yield from grammar(mentions, syntax)
        for side, places in (("left", before(mentions, 20)), ("right", after(mentions, 20))):
            yield feature(f"far {side}", at(tokens.once(content_stems), places[:, 4:]))


def grammar(mentions: Mentions, syntax: parser.Syntax) -> Iterator[Feature]:
    """Entity labels, tags and the path towards the root, wherever the sentence was parsed."""
    tokens, first, last = mentions.tokens, mentions.start, mentions.end - 1
    stem, parsed = tokens.stem, syntax.parsed[mentions.sentence]
    yield feature("entity", level(syntax.label[last]) * parsed)
    edges = (syntax.entity_start[first] == first) + 2 * (syntax.entity_end[last] == last + 1)
    yield feature("entity edges", syntax.label[last], level(edges))
    yield feature("tags", syntax.tag[first], syntax.tag[last])
    yield feature("left tag", at(syntax.tag, before(mentions, 1)), syntax.tag[first])
    yield feature("right tag", syntax.tag[last], at(syntax.tag, after(mentions, 1)))

    node, path = root_of(mentions, syntax), []
    for step in (1, 2, 3):
        path.append(syntax.relation[node])
        node = syntax.head[node]
        yield feature(f"path{step}", *path)
        yield feature(f"head{step}", path[-1], stem[node])
        yield feature(f"head{step} class", path[-1], tokens.once(word_classes)[1][node])
        yield feature("above", stem[node] * parsed)


def root_of(mentions: Mentions, syntax: parser.Syntax) -> Ints:
    """The last token of each mention whose head lies outside it."""
    places = inside(mentions, int((mentions.end - mentions.start).max(initial=1)))
    heads = syntax.head[places]
    leaves = (
        (heads < mentions.start[:, None]) | (heads >= mentions.end[:, None]) | (heads == places)
    )
    return np.asarray(np.maximum((places * leaves).max(axis=1), mentions.start))
