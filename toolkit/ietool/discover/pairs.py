"""Chooses the pairs of reports that are worth comparing, and scores them as one event or two."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ietool.arrays import Floats, Ints, places_in_runs, ranks, run_starts
from ietool.discover.logistic import fit_logistic
from ietool.discover.sketch import TERMS, VIEWS, Sketches

NEIGHBOURS = 12
BLOCK = 40
"""The most documents that one term brings together. So pairs grow in step with the corpus."""
_CHUNK = 4000
_PULL = 0.5

PRIOR = np.zeros(2 * len(VIEWS) + 9)
"""Weights that suit news in general. They serve until the known events teach better ones."""


@dataclass(frozen=True)
class Pairer:
    weights: Floats = field(default_factory=lambda: PRIOR)
    terms: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """How many of the known reports have each term: a few new ones cannot show what is rare."""
    reports: int = 0

    def score(self, sketches: Sketches) -> tuple[Ints, Floats]:
        """Pairs of rows, and the chance that each is of one event."""
        pairs, table = self.describe(sketches)
        return pairs, expit(table @ self.weights)

    def describe(self, sketches: Sketches) -> tuple[Ints, Floats]:
        counts = _counts(sketches)
        counts[self.terms] += self.counts
        total = len(sketches) + self.reports + 20
        rarity = (np.log(total / np.maximum(counts, 2)) / np.log(total / 2)).astype(np.float32)
        views = {name: _weighted(view, rarity) for name, view in sketches.views.items()}
        pairs = _blocked(views, sketches.day)
        chunks = np.array_split(pairs, len(pairs) // (5 * _CHUNK) + 1)
        return pairs, np.vstack([_features(views, sketches.day, chunk) for chunk in chunks])


def learn_pairer(sketches: Sketches, owner: Ints) -> Pairer:
    """`owner` is equal for the reports of one event."""
    pairs, table = Pairer().describe(sketches)
    same = owner[pairs[:, 0]] == owner[pairs[:, 1]]
    # A table with one report an event would teach that no two reports ever belong together.
    weights = fit_logistic(table, same, prior=PRIOR, pull=_PULL) if same.sum() >= 10 else PRIOR
    counts = _counts(sketches)
    terms = np.flatnonzero(counts > 2).astype(np.int32)
    return Pairer(weights, terms, counts[terms].astype(np.int32), len(sketches))


def _counts(sketches: Sketches) -> Ints:
    whole = (sketches.views[name] for name in VIEWS if name not in ("opening", "first names"))
    return np.bincount(np.concatenate([view.indices for view in whole]), minlength=TERMS)


def _weighted(view: csr_array, rarity: Floats) -> csr_array:
    return csr_array((rarity[view.indices] ** 1.5, view.indices, view.indptr), view.shape)


def _blocked(views: dict[str, csr_array], day: Floats) -> Ints:
    """Each document with those that share most of its rare terms, the lower row first."""
    terms = (views["opening"] + views["names"] + views["phrases"] + views["numbers"]).tocoo()
    rare = terms.data > 0.2
    row, term, weight = terms.row[rare], terms.col[rare], terms.data[rare]
    # A term that too many documents have is cut into blocks of documents close in time.
    order = np.lexsort((row, np.nan_to_num(day)[row], term))
    block = np.cumsum(places_in_runs(run_starts(term[order])) % BLOCK == 0)
    blocks = csr_array((weight[order], (row[order], block)), (len(day), len(block) + 1))
    blocks = csr_array(blocks / np.sqrt(_squares(blocks) + 1)[:, None])
    members, found = blocks.T.tocsr(), [np.zeros((0, 2), np.int64)]
    for first in range(0, len(day), _CHUNK):
        shared = (blocks[first : first + _CHUNK] @ members).tocoo()
        near = shared.data > 0.01
        pairs = np.column_stack([shared.row[near] + first, shared.col[near]])
        found.append(pairs[ranks(pairs[:, 0], shared.data[near]) <= NEIGHBOURS])
    low, high = np.sort(np.vstack(found), axis=1).T
    return np.column_stack(np.divmod(np.unique((low * len(day) + high)[low < high]), len(day)))


def _squares(view: csr_array) -> Floats:
    return np.asarray(view.power(2).sum(axis=1))


def _features(views: dict[str, csr_array], day: Floats, pairs: Ints) -> Floats:
    left, right = pairs.T
    columns = []
    for name in VIEWS:
        view = views[name]
        shared, size = (view[left] * view[right]).sum(axis=1), _squares(view) + 0.5
        columns += [np.sqrt(shared / np.sqrt(size[left] * size[right])), np.log1p(shared)]
    # The names with which one report opens should be somewhere in the other.
    first, names = views["first names"], views["names"]
    size = _squares(first) + 0.3
    held = [(first[a] * names[b]).sum(axis=1) / size[a] for a, b in (pairs.T, pairs.T[::-1])]
    gap = np.abs(day[left] - day[right])
    dated, gap = ~np.isnan(gap), np.nan_to_num(gap)
    with_days = np.diff(views["days"].indptr) > 0
    columns += [np.minimum(*held), np.maximum(*held), with_days[left] & with_days[right]]
    columns += [dated, gap > 1, gap > 7, gap > 60, np.log1p(gap) / 5, np.ones(len(pairs))]
    return np.column_stack(columns)
