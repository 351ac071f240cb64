"""Whether confidences mean what they say, and what raising the threshold would buy."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

type Judged = Iterable[tuple[float, bool]]
"""The confidence of each value that was given, and whether it was right."""


@dataclass(frozen=True)
class Bin:
    """Values of similar confidence: their mean confidence, and the share that were right."""

    confidence: float
    accuracy: float
    count: int


@dataclass(frozen=True)
class Point:
    """Precision and recall if only values of at least `threshold` were kept."""

    threshold: float
    precision: float
    recall: float


def calibration_bins(judged: Judged, *, bins: int = 10) -> list[Bin]:
    """Bins of equal width, lowest first, without the empty ones."""
    grouped = groupby(sorted(judged), key=lambda pair: min(int(pair[0] * bins), bins - 1))
    members = (list(group) for _, group in grouped)
    return [Bin(fmean(c for c, _ in m), fmean(r for _, r in m), len(m)) for m in members]


def calibration_error(judged: Judged, *, bins: int = 10) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy."""
    found = calibration_bins(judged, bins=bins)
    gaps = sum(abs(b.confidence - b.accuracy) * b.count for b in found)
    return gaps / (sum(b.count for b in found) or 1)


def precision_recall_curve(judged: Judged, *, known: int) -> list[Point]:
    """One point for each distinct confidence, highest first. `known` values could be found."""
    points, given, right = [], 0, 0
    for threshold, tied in groupby(sorted(judged, reverse=True), key=lambda pair: pair[0]):
        outcomes = [correct for _, correct in tied]
        given, right = given + len(outcomes), right + sum(outcomes)
        points.append(Point(threshold, right / given, right / (known or 1)))
    return points
