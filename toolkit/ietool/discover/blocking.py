"""Chooses the pairs of reports that are worth comparing. They grow in step with the corpus."""

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Floats, Ints, distinct, places_in_runs, ranks, run_starts

NEIGHBOURS = 12
BLOCK = 40
"""The most documents that one term brings together."""
_CHUNK = 4000
_COMMON, _NEAR, _CLOSE = 0.1, 0.01, 0.2
_THINNING = 3


def blocked(terms: csr_array, day: Floats) -> Ints:
    """Pairs of rows, the lower first. `terms` has each document's terms, weighted by rarity.

    The reports of a big story crowd each other's neighbours, which would leave it in islands.
    So a few of the crowded ones look for neighbours again, among themselves.
    """
    rows, found = np.arange(len(day)), [np.zeros((0, 2), np.int64)]
    while len(rows) > 1:
        pairs, likeness = _neighbours(terms[rows], day[rows])
        found.append(rows[pairs])
        close = np.bincount(pairs[likeness > _CLOSE, 0], minlength=len(rows))
        crowded = np.random.RandomState(0).permutation(rows[close >= NEIGHBOURS * 0.75])
        rows = np.sort(crowded[::_THINNING])
    low, high = np.sort(np.vstack(found), axis=1).T
    return np.column_stack(np.divmod(distinct((low * len(day) + high)[low < high]), len(day)))


def squared_lengths(view: csr_array) -> Floats:
    return np.asarray(view.power(2).sum(axis=1))


def _neighbours(terms: csr_array, day: Floats) -> tuple[Ints, Floats]:
    """Each document with those that share most of its rare terms, and how alike they are."""
    entries = terms.tocoo()
    rare = entries.data > _COMMON
    row, term, weight = entries.row[rare], entries.col[rare], entries.data[rare]
    # A term that too many documents have is cut into blocks of documents close in time.
    order = np.lexsort((row, np.nan_to_num(day)[row], term))
    block = np.cumsum(places_in_runs(run_starts(term[order])) % BLOCK == 0)
    blocks = csr_array((weight[order], (row[order], block)), (len(day), len(block) + 1))
    blocks = csr_array(blocks / np.sqrt(squared_lengths(blocks) + 0.1)[:, None])
    members, found, likeness = blocks.T.tocsr(), [], []
    for first in range(0, len(day), _CHUNK):
        shared = (blocks[first : first + _CHUNK] @ members).tocoo()
        near = shared.data > _NEAR
        pairs = np.column_stack([shared.row[near] + first, shared.col[near]])
        best = ranks(pairs[:, 0], shared.data[near]) <= NEIGHBOURS
        found.append(pairs[best])
        likeness.append(shared.data[near][best])
    return np.vstack(found), np.concatenate(likeness)
