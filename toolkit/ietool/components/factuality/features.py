"""Describes a predicate by its dependents, its path to the root, and the cues over it."""

from collections.abc import Iterator, Sequence

import numpy as np

from ietool.arrays import Floats, Ints
from ietool.components.factuality import scope
from ietool.components.standoff import Record
from ietool.components.tagging.features import Inputs, describe
from ietool.components.tagging.grammar import Grammar
from ietool.features.protocol import Feature, feature
from ietool.text.tokens import Tokens
from ietool.text.words import symbol

_LEVELS = 3


def describe_predicates(
    tokens: Tokens, grammar: Grammar, records: Sequence[Record], anchors: Ints
) -> Inputs:
    """`anchors` has the token that stands for each span of the records."""
    ruled, names = np.zeros((len(tokens), 4), np.float32), np.ones((len(tokens), 2), np.uint32)
    spans = ((record.text, span) for record in records for span in record.spans)
    for at, (text, span) in zip(anchors.tolist(), spans, strict=True):
        cues = scope.cues_over(text, span.start, span.end)
        rating = float(np.prod([factor for _, factor in cues]))
        ruled[at] = rating - 1, abs(rating) - 1, rating < 0, bool(cues)
        names[at, : len(cues)] = [symbol(name) for name, _ in cues[:2]]

    tag, dep = grammar.tag[grammar.node], grammar.dep[grammar.node]
    cued = [feature("cues", *names.T), feature("cue", names[:, 0])]
    cued += [feature("cue tag", names[:, 0], tag), feature("cue role", names[:, 0], dep)]
    inputs = describe(tokens, grammar, *cued, *_paths(tokens, grammar))
    head = grammar.head[grammar.node]
    word_vectors, _ = inputs.own[0]
    own = ((ruled, np.arange(len(tokens))), (_marks(grammar), grammar.node))
    around = ((_marks(grammar), head), (word_vectors * 0.7, grammar.vector_row[head]))
    return Inputs(inputs.ids, inputs.own + own, inputs.around + around)


def _marks(grammar: Grammar) -> Floats:
    """Which relations each node has to its dependents, and to its head."""
    marks = np.zeros((len(grammar.head), 2, len(grammar.relations)), np.float32)
    for column, relation in enumerate(grammar.relations.values()):
        marks[grammar.head[grammar.dep == relation], 0, column] = 1
        marks[grammar.dep == relation, 1, column] = 1
    marks[0] = 0
    return marks.reshape(len(marks), -1)


def _paths(tokens: Tokens, grammar: Grammar) -> Iterator[Feature]:
    classes = scope.word_classes()
    cue = np.ones(len(grammar.head), np.uint32)
    cue[grammar.node] = tokens.symbols(lambda word: classes.get(word.lower(), ""))
    aux, mark = grammar.word[grammar.child("aux")], grammar.word[grammar.child("mark")]
    negated = 1 + (grammar.child("neg") > 0)
    # A negation may also sit on an argument: "no one came", "it has no plans".
    denied = cue == symbol("negation")
    denied |= denied[grammar.child("det")]
    arguments = (grammar.child("nsubj", "nsubjpass"), grammar.child("dobj", "attr"))
    negated += 2 * (denied[arguments[0]] | denied[arguments[1]])

    node, path = grammar.node, list[Ints]()
    for level in range(_LEVELS + 1):
        lemma, tag = grammar.lemma[node], grammar.tag[node]
        yield feature(f"up{level} form", *path, tag, aux[node], negated[node])
        yield feature(f"up{level} negated", *path, negated[node])
        yield feature(f"up{level} aux", *path, aux[node])
        yield feature(f"up{level} mark", *path, mark[node], grammar.dep[node])
        yield feature(f"up{level} lemma", *path, lemma, negated[node])
        yield feature(f"up{level} cue", *path, cue[node], negated[node], negated[grammar.node])
        yield feature(f"up{level} subject", *path, grammar.word[arguments[0][node]], tag)
        if level:
            yield feature("ancestor", lemma)
            yield feature("ancestor's aux", aux[node], negated[node])
            yield feature("ancestor's mark", mark[node])
        path, node = [*path, grammar.dep[node]], grammar.head[node]
    last = tokens.sentence_start[tokens.sentence + 1] - 1
    yield feature("ending", tokens.lower[last], grammar.tag[grammar.node])
