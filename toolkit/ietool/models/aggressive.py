"""The cost-sensitive passive-aggressive learner of Crammer et al. (2006), with averaging."""

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Floats, Ints

BATCH = 32


def passive_aggressive(
    matrix: csr_array, costs: Floats, *, epochs: int, aggressiveness: float
) -> Floats:
    """Weights by column and label. Each example's cheapest label costs zero.

    Examples are taken a batch at a time. Each asks for its own PA-I step, and their sum is
    shortened where they overlap, so that a batch of one is the algorithm as published.
    """
    random = np.random.default_rng(0)
    order = random.permutation(len(costs))
    batches = [_batch(matrix, costs, order[at : at + BATCH]) for at in range(0, len(order), BATCH)]
    weights, lag = np.zeros((2, matrix.shape[1], costs.shape[1]), np.float32)
    turns = np.concatenate([random.permutation(len(batches)) for _ in range(epochs)])
    for time, turn in enumerate(turns.tolist()):
        columns, inputs, transposed, lengths, margins = batches[turn]
        scores, rows = inputs @ weights[columns], np.arange(len(margins))
        best = np.where(margins == 0, scores, -np.inf).argmax(axis=1)
        rival = (scores + margins).argmax(axis=1)
        loss = (scores + margins)[rows, rival] - scores[rows, best]
        step = np.minimum(aggressiveness, loss / lengths)
        pulls = np.zeros_like(scores)
        pulls[rows, best] += step
        pulls[rows, rival] -= step
        change = transposed @ pulls
        if size := float(np.vdot(change, change)):
            change *= min(1.0, float(step @ loss) / size)
            weights[columns] += change
            lag[columns] += time * change
    return np.asarray(weights - lag / len(turns))


def _batch(
    matrix: csr_array, costs: Floats, rows: Ints
) -> tuple[Ints, csr_array, csr_array, Floats, Floats]:
    """Some examples, narrowed to the columns that they use."""
    wide = matrix[rows]
    columns, indices = np.unique(wide.indices, return_inverse=True)
    inputs = csr_array((wide.data, indices, wide.indptr), shape=(len(rows), len(columns)))
    return columns, inputs, inputs.T, 2.0 * np.diff(wide.indptr), np.sqrt(costs[rows])
