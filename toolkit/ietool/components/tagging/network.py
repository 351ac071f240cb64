"""The light scorer: a linear layer over hashed features, plus one hidden layer over vectors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from ietool.arrays import Flags, Floats, Ints
from ietool.components.tagging.features import Inputs
from ietool.components.tagging.text import grids
from ietool.features.hashing import Columns
from ietool.runtime.progress import Progress, silent

type Loss = Callable[[Ints, Flags, Floats], Floats]
"""From a grid of tokens, which of them are real, and their scores: the scores' gradient."""

_HIDDEN, _DROPOUT = 128, 0.3
_LEAST_STEPS = 150


class Pace(NamedTuple):
    epochs: int
    batch: int
    """Tokens in a step."""
    wide_rate: float
    deep_rate: float


@dataclass(frozen=True)
class Network:
    columns: Columns
    wide: Floats
    inner: Floats
    bias: Floats
    outer: Floats

    def scores(self, inputs: Inputs) -> Floats:
        parts = []
        for at in np.array_split(np.arange(len(inputs.ids)), len(inputs.ids) // 4096 + 1):
            hidden = np.maximum(inputs.vectors(at) @ self.inner + self.bias, 0)
            parts.append(self.columns.matrix(inputs.ids[at]) @ self.wide + hidden @ self.outer)
        return np.vstack(parts)

    def state(self) -> dict[str, Any]:
        return {**vars(self), "columns": self.columns.buckets}

    @staticmethod
    def from_state(state: dict[str, Any]) -> Network:
        weights = (state[name] for name in ("wide", "inner", "bias", "outer"))
        return Network(Columns(state["columns"]), *weights)


class Adagrad:
    """Updates an array in place, with smaller steps for weights that have moved much."""

    def __init__(self, weights: Floats, rate: float) -> None:
        self.weights, self.rate, self.seen = weights, rate, np.full_like(weights, 1e-2)

    def step(self, gradient: Floats, rows: Ints | slice = slice(None)) -> None:
        self.seen[rows] = seen = self.seen[rows] + gradient**2
        self.weights[rows] -= self.rate * gradient / np.sqrt(seen)


def schedule(
    windows: Ints, epochs: int, size: int, progress: Progress
) -> Iterator[tuple[Ints, Flags, float]]:
    """Shuffled batches, with the share of training done. A small set gets more passes."""
    batches, random = list(grids(windows, size=size)), np.random.default_rng(0)
    passes = max(epochs, min(-(-_LEAST_STEPS // len(batches)), 5 * epochs))
    order = np.concatenate([random.permutation(len(batches)) for _ in range(passes)])
    for step, number in enumerate(order):
        grid, real = batches[number]
        yield grid, real, step / len(order)
        progress("Training", step + 1, len(order))


def fit_network(
    inputs: Inputs,
    windows: Ints,
    loss: Loss,
    outputs: int,
    pace: Pace,
    *,
    progress: Progress = silent,
) -> Network:
    random = np.random.default_rng(0)

    def noise(*shape: int) -> Floats:
        return random.standard_normal(shape, np.float32) / np.float32(np.sqrt(shape[0]))

    def kept(shape: tuple[int, ...]) -> Floats:
        return (random.random(shape, np.float32) >= _DROPOUT) / np.float32(1 - _DROPOUT)

    taught = np.concatenate([np.arange(start, end) for start, end in windows])
    columns = Columns.seen_in(inputs.ids[taught], at_least=2)
    net = Network(
        columns,
        np.zeros((len(columns), outputs), np.float32),
        noise(inputs.vectors(np.arange(1)).shape[1], _HIDDEN),
        np.zeros(_HIDDEN, np.float32),
        noise(_HIDDEN, outputs),
    )
    wide = Adagrad(net.wide, pace.wide_rate)
    inner, bias, outer = (
        Adagrad(each, pace.deep_rate) for each in (net.inner, net.bias, net.outer)
    )
    with threadpool_limits(1):  # The matrices are small, and sums then keep one order.
        for grid, real, _ in schedule(windows, pace.epochs, pace.batch, progress):
            full, vectors = columns.matrix(inputs.ids[grid[real]]), inputs.vectors(grid[real])
            rows, places = np.unique(full.indices, return_inverse=True)
            cells = (kept(places.shape), places, full.indptr)
            features = csr_array(cells, shape=(len(vectors), len(rows)))
            vectors *= kept(vectors.shape)
            hidden = vectors @ net.inner + net.bias
            gate = (hidden > 0) * kept(hidden.shape)
            hidden *= gate
            scores = np.zeros((*grid.shape, outputs), np.float32)
            scores[real] = features @ net.wide[rows] + hidden @ net.outer

            gradient = loss(grid, real, scores)[real].astype(np.float32)
            back = gradient @ net.outer.T * gate
            wide.step(features.T @ gradient, rows)
            outer.step(hidden.T @ gradient)
            inner.step(vectors.T @ back)
            bias.step(back.sum(axis=0))
    return net
