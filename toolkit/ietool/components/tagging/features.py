"""Describes every token, by hashed features and by vectors, with or without a parse."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Floats, Ids, Ints, places_in_runs, run_starts
from ietool.components.tagging.grammar import Grammar
from ietool.features.hashing import hashed
from ietool.features.protocol import Feature, feature
from ietool.text.english import FUNCTION_WORDS
from ietool.text.lexicon import lexicon
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens
from ietool.text.words import fold

type Block = tuple[Floats, Ints]
"""A table of vectors, and each token's row in it."""

_DEPENDENTS = (
    ("aux",),
    ("auxpass",),
    ("neg",),
    ("mark",),
    ("advmod",),
    ("nsubj", "nsubjpass"),
    ("dobj",),
    ("det", "poss"),
    ("prep", "prt"),
)


@dataclass(frozen=True)
class Inputs:
    ids: Ids
    own: tuple[Block, ...]
    around: tuple[Block, ...] = ()
    """Vectors of the neighbours, which a scorer that reads the whole sequence can do without."""

    def rows(self, at: Ints) -> Inputs:
        blocks = tuple((table, rows[at]) for table, rows in self.own + self.around)
        return Inputs(self.ids[at], blocks)

    def vectors(self, at: Ints) -> Floats:
        blocks = self.own + self.around
        return np.hstack([table[rows[at]] for table, rows in blocks], dtype=np.float32)


def describe(tokens: Tokens, grammar: Grammar | None = None, *more: Feature) -> Inputs:
    features, small = [*_surface(tokens), *more], lexicon().vectors * 3
    own = [(small, tokens.vector_row), _topic(tokens, tokens.passage + 1)]
    around = [(small, _beside(tokens, tokens.vector_row, step)) for step in (-1, 1)]
    around.append(_topic(tokens, tokens.sentence))
    if grammar:
        features += _syntax(tokens, grammar)
        lengths = np.linalg.norm(grammar.vectors, axis=1, keepdims=True) + 1e-6
        context = grammar.context.astype(np.float32) * 0.3
        own[0] = (grammar.vectors * (6 / lengths), grammar.vector_row[grammar.node])
        own += [(context, grammar.node), (context * 0.5, grammar.head[grammar.node])]
    return Inputs(hashed(features), tuple(own), tuple(around))


def _beside(tokens: Tokens, column: Ints, step: int, *, outside: int = 0) -> Ints:
    """Each token's neighbour in its own passage."""
    inside = np.roll(tokens.passage, -step) == tokens.passage
    return np.where(inside, np.roll(column, -step), outside)


def _surface(tokens: Tokens) -> Iterator[Feature]:
    def near(column: Ints, step: int) -> Ints:
        return _beside(tokens, column, step, outside=1)

    word, shape, stem = tokens.lower, tokens.shape, tokens.stem
    broad, middle, narrow = lexicon().classes[tokens.vector_row].T + 1
    opens = run_starts(tokens.sentence)
    spaced = np.where(opens, 3, 1 + (tokens.gap != Gap.NONE))
    chunk = np.arange(len(tokens)) - places_in_runs(tokens.gap != Gap.NONE)
    yield feature("shape", shape, spaced, 1 + tokens.shouting)
    yield feature("spacing", spaced, near(spaced, 1))
    yield feature("glued to", np.where(spaced == 1, word[chunk], 0))
    yield feature("shapes", near(shape, -1), shape, near(shape, 1))
    yield feature("shape class", shape, broad, spaced)
    yield feature("quoted", _quoted(tokens), broad)
    yield feature("narrow", narrow)
    yield feature("prefix", tokens.symbols(lambda text: fold(text)[:3]))
    yield feature("suffix2", tokens.symbols(lambda text: fold(text)[-2:]))
    yield feature("suffix3", tokens.symbols(lambda text: fold(text)[-3:]))
    for step in range(-2, 3):
        yield feature(f"word{step}", near(word, step))
        yield feature(f"middle{step}", near(middle, step))
    for step in (-1, 1):
        yield feature(f"stems{step}", near(stem, step), stem)
        yield feature(f"word{step} shape", near(word, step), shape)
        yield feature(f"word{step} class", near(word, step), broad)
        yield feature(f"words{step}", near(word, step), near(word, 2 * step))
    yield feature("stem", stem)
    yield feature("stems before", np.stack([near(stem, -step) for step in (1, 2, 3, 4)], axis=1))
    yield feature("stems after", np.stack([near(stem, step) for step in (1, 2, 3, 4)], axis=1))


def _quoted(tokens: Tokens) -> Ints:
    marks = np.cumsum(tokens.among({'"'}))
    first = np.arange(len(tokens)) - places_in_runs(run_starts(tokens.passage, tokens.paragraph))
    toggled = (marks - marks[first] + tokens.among({'"'})[first]) % 2
    # Curly marks say which way they face, so one that is missing does not spoil the rest.
    opening, closing = tokens.where("“".__eq__), tokens.where("”".__eq__)
    latest = np.arange(len(tokens)) - places_in_runs(opening | closing | run_starts(tokens.passage))
    return np.asarray(1 + np.where((opening | closing)[latest], opening[latest], toggled))


def _topic(tokens: Tokens, group: Ints) -> Block:
    """The direction of the content words of each token's sentence or passage."""
    content = tokens.where(str.isalpha) & ~tokens.among(FUNCTION_WORDS)
    vectors = lexicon().vectors
    cells = (content.astype(np.float32), (group, tokens.vector_row))
    sums = csr_array(cells, shape=(int(group.max()) + 1, len(vectors))) @ vectors
    return sums * (2 / (np.linalg.norm(sums, axis=1, keepdims=True) + 1)), group


def _syntax(tokens: Tokens, grammar: Grammar) -> Iterator[Feature]:
    own = grammar.node
    head = grammar.head[own]
    lemma, tag, dep = grammar.lemma[own], grammar.tag[own], grammar.dep[own]
    pos, entity = grammar.pos[own], grammar.entity[own]
    yield feature("lemma", lemma, pos)
    yield feature("lemma role", lemma, dep)
    yield feature("role", tag, dep)
    yield feature("role quoted", tag, _quoted(tokens))
    yield feature("entity", entity, grammar.boundary[own])
    yield feature("entity shape", entity, tag, tokens.shape)
    yield feature("head", dep, grammar.lemma[head])
    yield feature("head pair", lemma, grammar.lemma[head])
    yield feature("path", tag, dep, grammar.tag[head], grammar.dep[head])
    yield feature("grandparent", dep, grammar.dep[head], grammar.lemma[grammar.head[head]])
    for step in (-1, 1):
        yield feature(f"tags{step}", tag, _beside(tokens, tag, step, outside=1))
        yield feature(f"entity{step}", entity, _beside(tokens, entity, step, outside=1))
    for relations in _DEPENDENTS:
        child = grammar.child(*relations)
        word = np.where(child > 0, grammar.word[child], 0)
        yield feature(relations[0], word[own], pos)
        if relations[0] in ("aux", "neg", "mark"):
            yield feature(f"head's {relations[0]}", word[head], dep)
        if relations[0] in ("dobj", "prep", "nsubj"):
            yield feature(f"lemma {relations[0]}", word[own], lemma)
