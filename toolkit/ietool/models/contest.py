"""Learns a softmax in which the mentions of a group compete with each other and "not stated".

Training raises the summed chance of the mentions that match the table, so a mention that matches
by accident is not forced to be a positive. All slots and all folds are columns of one weight
matrix, and so are trained in the same pass over the features.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Floats, Ids, Ints, run_starts
from ietool.features.hashing import Columns

FOLDS = 4
BATCHES = 12
HOPELESS = 3e-3
"""A mention with less chance than this after two passes is left out of the later ones."""
BARRED = -50.0
"""The offset of a mention that cannot fill a slot."""


@dataclass(frozen=True)
class Contest:
    """Each array has one row a mention. The rows of a group are adjacent."""

    ids: Ids
    group: Ints
    story: Ints
    offset: Floats
    """By slot: the score before learning."""
    credit: Floats
    """By slot: how right the mention is, from 0 to 1."""
    silence: Floats
    """By slot: how right "not stated" is for the mention's group. Negative where unknown."""


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    damping: float
    """The squared gradient that a feature starts with. It keeps rare features from jumping."""
    decay: float
    dropout: float = 0.0
    """The share of features hidden from each step, so that no few of them decide alone."""


@dataclass(frozen=True)
class Weights:
    columns: Columns
    by_slot: Floats

    def scores(self, ids: Ids) -> Floats:
        return np.asarray(self.columns.matrix(ids) @ self.by_slot)


def fold_of(story: Ints) -> Ints:
    return story % FOLDS


def chances(scores: Floats, group: Ints) -> Floats:
    """The softmax of each group of adjacent rows, beside a "not stated" that scores zero."""
    if not len(scores):
        return scores
    starts = run_starts(group)
    odds = np.exp(scores.clip(BARRED, 30))
    return np.asarray(
        odds / (1 + np.add.reduceat(odds, np.flatnonzero(starts)))[np.cumsum(starts) - 1]
    )


def learn(contest: Contest, schedule: Schedule, threads: Executor) -> tuple[Weights, Floats]:
    """The mean of the folds' weights, and each mention's learned score out of fold."""
    columns = Columns.seen_in(contest.ids, at_least=2)
    slots = contest.offset.shape[1]
    batch_of = (contest.story // FOLDS) % BATCHES
    rows = [np.flatnonzero(batch_of == number) for number in np.unique(batch_of)]
    batches = list(threads.map(partial(_Batch, contest, columns.matrix_maker()), rows))

    weights = np.zeros((len(columns), FOLDS * slots), np.float32)
    squares = np.full_like(weights, schedule.damping)
    random = np.random.default_rng(0)
    for epoch in range(schedule.epochs * BATCHES // max(len(batches), 1)):
        for batch in batches:
            used = batch.used
            local, seen = weights.take(used, axis=0), squares.take(used, axis=0)
            kept = (random.random((len(used), 1)) >= schedule.dropout) / np.float32(
                1 - schedule.dropout
            )
            gradient = batch.gradient(local * kept, prune=epoch == 1)
            gradient *= kept
            seen += gradient * gradient
            _rows(squares)[used] = _rows(seen)
            gradient += schedule.decay * local
            local -= schedule.rate * gradient / np.sqrt(seen)
            _rows(weights)[used] = _rows(local)

    held_out = np.zeros(contest.offset.shape, np.float32)
    for some, batch in zip(rows, batches, strict=True):
        by_fold = (batch.whole @ weights).reshape(len(some), FOLDS, slots)
        held_out[some] = by_fold[np.arange(len(some)), fold_of(contest.story[some])]
    return Weights(columns, weights.reshape(len(columns), FOLDS, slots).mean(axis=1)), held_out


def _rows(table: Floats) -> Floats:
    """A view with each row as one item, which is scattered several times as fast."""
    return table.view(f"V{table.shape[1] * table.itemsize}")[:, 0]


class _Batch:
    """Some cases' rows, over only the columns that they use."""

    def __init__(self, contest: Contest, matrix: Callable[[Ids], csr_array], rows: Ints) -> None:
        self.whole = matrix(contest.ids.take(rows, axis=0))
        self.used = np.arange(self.whole.shape[1])
        silence = np.tile(contest.silence[rows], FOLDS)
        column_fold = np.repeat(np.arange(FOLDS), contest.silence.shape[1])
        teaches = (silence >= 0) & (fold_of(contest.story[rows])[:, None] != column_fold)
        self.matrix, self.group = self.whole, contest.group[rows]
        self.offset = np.tile(contest.offset[rows], FOLDS)
        self.credit = np.tile(contest.credit[rows], FOLDS)
        self.silence, self.teaches = np.maximum(silence, 1e-12), teaches
        self._keep(np.flatnonzero(teaches.any(axis=1)))

    def gradient(self, weights: Floats, *, prune: bool) -> Floats:
        if not len(self.group):
            return np.zeros_like(weights)
        odds = np.exp(np.clip(self.matrix @ weights + self.offset, BARRED, 30))
        right = odds * self.credit
        chance = odds / (1 + self.groups @ odds).take(self.member, axis=0)
        right /= (self.groups @ right).take(self.member, axis=0) + self.silence
        error = (chance - right) * self.teaches
        gradient = np.asarray(self.matrix.T @ error)
        if prune:
            self._keep(np.flatnonzero((chance.max(axis=1) > HOPELESS) | self.credit.any(axis=1)))
        return gradient

    def _keep(self, rows: Ints) -> None:
        for name in ("matrix", "group", "offset", "credit", "silence", "teaches"):
            setattr(self, name, getattr(self, name)[rows])
        starts, places = run_starts(self.group), np.arange(len(rows))
        self.member, ones = np.cumsum(starts) - 1, np.ones(len(rows), np.float32)
        edges = np.append(np.flatnonzero(starts), len(rows))
        self.groups = csr_array((ones, places, edges), (len(edges) - 1, len(rows)))

        matrix, present = self.matrix, np.zeros(len(self.used), bool)
        present[matrix.indices] = True
        self.used = self.used[present]
        local = (np.cumsum(present, dtype=np.int32) - 1).take(matrix.indices)
        self.matrix = csr_array((matrix.data, local, matrix.indptr), (len(rows), len(self.used)))
