"""Judges from all of a case's words whether each slot has a value to find at all."""

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Flags, Floats, Ints
from ietool.features.hashing import hashed
from ietool.features.protocol import feature
from ietool.features.words import content_stems, word_classes
from ietool.models.contest import FOLDS, fold_of
from ietool.models.protocol import Lesson, State
from ietool.text.tokens import Tokens

_BUCKETS = 1 << 15
_OPENING = 60
"""The first tokens of a document count again, as words of their own."""
_RIDGE = 1.0


def topic_scores(tokens: Tokens, weights: Floats) -> Floats:
    """By case and slot. There are no weights if the table has every slot filled."""
    if not len(weights):
        return np.zeros((len(tokens.cases), weights.shape[1]), np.float32)
    return np.asarray(_words(tokens) @ weights)


def learn_topics(lesson: Lesson) -> tuple[Floats, Floats]:
    """The weights of a ridge regression, and the lesson's scores out of fold."""
    tokens, known = lesson.mentions.tokens, lesson.matches.known
    empty = np.zeros_like(known)
    for slot, default in enumerate(lesson.mentions.schema.defaults):
        cells = (row[slot] for row in lesson.matches.cells)
        empty[:, slot] = [
            bool(c and (not c.size or (default and c.match(default)[0]))) for c in cells
        ]
    state = tokens.recall(
        lambda: _regress(_words(tokens), fold_of(tokens.stories), known, empty),
        reads=lambda: (known, empty),
    )
    return state["weights"], state["scores"]


def _regress(words: csr_array, fold: Ints, all_known: Flags, all_empty: Flags) -> State:
    from scipy.sparse.linalg import lsqr

    weights = np.zeros((_BUCKETS, all_known.shape[1]), np.float32)
    held_out = np.zeros(all_known.shape, np.float32)
    for slot, (known, empty) in enumerate(zip(all_known.T, all_empty.T, strict=True)):
        if min(empty.sum(), (known & ~empty).sum()) < 2 * FOLDS:
            continue
        for number in range(FOLDS):
            rows = np.flatnonzero(known & (fold != number))
            target = empty[known].mean() - empty[rows]
            learned = lsqr(words[rows], target, damp=_RIDGE, iter_lim=15)[0]
            held_out[fold == number, slot] = words[fold == number] @ learned
            weights[:, slot] += learned / FOLDS
    return {"weights": weights if weights.any() else weights[:0], "scores": held_out}


def _words(tokens: Tokens) -> csr_array:
    stems = tokens.once(content_stems)
    content = np.flatnonzero(stems)
    stem, case = stems[content], tokens.case[content]
    opening = content - tokens.document_bounds[0][content] < _OPENING
    ids = hashed(
        [
            feature("word", stem),
            feature("opening", stem * opening),
            feature("class", tokens.once(word_classes)[2][content]),
        ]
    )
    rows, columns = np.nonzero(ids)
    counts = csr_array(
        (np.ones(len(rows), np.float32), (case[rows], ids[rows, columns] % _BUCKETS)),
        shape=(len(tokens.cases), _BUCKETS),
    )
    counts.data = np.log1p(counts.data)
    norms = np.sqrt((counts * counts).sum(axis=1)) + 1e-9
    return csr_array(counts * (2 / norms)[:, None])
