"""A linear-chain CRF over BIO tags, on top of any scorer.

Tag 0 is outside; a label numbered n from 0 has 2n + 1 to begin a span and 2n + 2 to go on.
CRFsuite cannot serve here: it takes neither a network's scores nor tokens whose tag is unknown.
"""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Flags, Floats, Ints
from ietool.components.tagging.network import Adagrad
from ietool.components.tagging.text import grids

UNKNOWN = -1
_NEVER = -60.0


class ChainLoss:
    """The negative log-likelihood of the known tags. It learns the transitions as it is used."""

    def __init__(self, tags: Ints, count: int) -> None:
        self.tags, self.transitions = tags, np.zeros((count, count))
        for tag in range(2, count, 2):
            self.transitions[:, tag] = _NEVER
            self.transitions[tag - 1 : tag + 1, tag] = 0
        self._optimiser = Adagrad(self.transitions, 0.1)

    def __call__(self, grid: Ints, real: Flags, scores: Floats) -> Floats:
        tags = self.tags[grid][..., None]
        allowed = (tags == UNKNOWN) | (tags == np.arange(len(self.transitions)))
        both = np.stack([scores, np.where(allowed, scores, -np.inf)]).astype(np.float64)
        (free, known), (free_pairs, known_pairs) = _marginals(both, real, self.transitions)
        self._optimiser.step(free_pairs - known_pairs)
        return np.asarray((free - known) * real[..., None])


def decode(scores: Floats, windows: Ints, transitions: Floats) -> Iterator[tuple[int, int, int]]:
    """The start, end and label of each span on the best paths."""
    tags = np.zeros(len(scores) + 1, np.int64)
    for grid, real in grids(windows, size=1 << 14):
        tags[grid[real]] = _best_paths(scores[grid], real, transitions)[real]
    stops = np.flatnonzero((tags == 0) | (tags % 2 == 1))
    starts = np.flatnonzero(tags % 2)
    ends = stops[stops.searchsorted(starts, "right")]
    return zip(starts.tolist(), ends.tolist(), (tags[starts] // 2).tolist(), strict=True)


def _best_paths(scores: Floats, real: Flags, transitions: Floats) -> Ints:
    best, pointers = scores[:, 0] + transitions[0], []
    for at in range(1, real.shape[1]):
        ways, live = best[:, :, None] + transitions, real[:, at, None]
        pointers.append(np.where(live, ways.argmax(axis=1), np.arange(len(transitions))))
        best = np.where(live, ways.max(axis=1) + scores[:, at], best)
    path = [best.argmax(axis=1)]
    for pointer in reversed(pointers):
        path.append(pointer[np.arange(len(pointer)), path[-1]])
    return np.stack(path[::-1], axis=1)


def _marginals(scores: Floats, real: Flags, transitions: Floats) -> tuple[Floats, Floats]:
    """For each stack of score grids: every tag's chance, and every transition's expected count."""
    emit, move = np.exp(scores - scores.max(axis=-1, keepdims=True)), np.exp(transitions)
    forward, backward = np.empty_like(emit), np.ones_like(emit)
    reach = move[0]
    for at in range(real.shape[1]):
        step = reach * emit[:, :, at]
        forward[:, :, at] = step = step / step.sum(axis=-1, keepdims=True)
        reach = step @ move
    for at in range(real.shape[1] - 1, 0, -1):
        step = (backward[:, :, at] * emit[:, :, at]) @ move.T
        backward[:, :, at - 1] = np.where(real[:, at, None], step / step.sum(-1, keepdims=True), 1)
    chances = forward * backward
    before, after = forward[:, :, :-1], (emit * backward)[:, :, 1:]
    after = after * real[:, 1:, None] / (before @ move * after).sum(axis=-1, keepdims=True)
    pairs = np.einsum("sbti,sbtj->sij", before, after, optimize=True) * move
    return chances / chances.sum(axis=-1, keepdims=True), pairs
