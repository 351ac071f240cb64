"""The array types that the stages exchange, and the operations on runs of rows that they share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Flags = NDArray[np.bool_]
type Floats = NDArray[np.floating[Any]]
type Ids = NDArray[np.uint32]
type Ints = NDArray[np.integer[Any]]


def run_starts(*columns: NDArray[Any]) -> Flags:
    """Which rows differ from the row before, in any of the columns."""
    starts = np.ones(len(columns[0]), bool)
    changes: list[Flags] = [column[1:] != column[:-1] for column in columns]
    starts[1:] = np.any(changes, axis=0)
    return starts


def distinct(numbers: Ints) -> Ints:
    """Sorted. `np.unique` hashes them first, which is thirty times as slow if most differ."""
    ordered = np.sort(numbers)
    return ordered[run_starts(ordered)]


def places_in_runs(starts: Flags) -> Ints:
    """Each row's position in its run, from zero."""
    rows = np.arange(len(starts))
    return rows - np.maximum.accumulate(np.where(starts, rows, 0))


def ranks(groups: Ints, scores: NDArray[Any]) -> Ints:
    """Each row's place in its group, from zero for the highest score. Ties go by row order."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(order), np.int64)
    places[order] = places_in_runs(run_starts(groups[order]))
    return places


def highest(groups: Ints, scores: NDArray[Any], size: int, floor: float = 0.0) -> Floats:
    best = np.full(size, floor)
    np.maximum.at(best, groups, scores)
    return best


def coarse(counts: NDArray[Any]) -> Ints:
    """0, 1, 2 and 3 stay apart; larger numbers share ever wider steps."""
    return np.asarray(np.ceil(2 * np.log2(np.maximum(counts, 0) + 1)), np.int64)


def logit(chances: Floats) -> Floats:
    safe = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(safe / (1 - safe)))
