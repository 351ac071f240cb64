"""Scores pairs of reports as one event or two, by their words, names, numbers and dates."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from ietool.arrays import Floats, Ints, highest
from ietool.discover.blocking import blocked, squared_lengths
from ietool.discover.group import JOIN
from ietool.discover.sketch import VIEWS, Sketches
from ietool.features.background import background
from ietool.features.terms import TERMS
from ietool.models.logistic import fit_logistic

_GENERAL = 1000
"""Articles of general news that count toward rarity, so that a big story's names stay rare."""
_BLOCKED = ("names", "phrases", "numbers", "codes")
_COUNTED = ("phrases", "numbers", "codes", "days")
_BURST, _PERIOD = 12, 14
_CHUNK = 20_000
_PULL = 1.0
_PLAIN = 0.2
_UNDATED = 0.3
_FEWEST, _APART = 10, 0.6
"""From this many known reports, the share that must be too unlike all others to join one."""

PRIOR = np.array(
    [
        # Two for each view: cosine and overlap. Plain words tell by their number, and the
        # rarer kinds of term by their share.
        *(1.0, 2.5) * 2,
        *(2.5, -1.0) * 5,
        *(4.0, 2.0),
        *(0.0, 2.5, -1.5, -7.0),  # Opening names held, days named, and the intercept.
        *(1.5, -0.5, -1.0, -1.0, 0.5),  # Close dates join two reports, and distant ones part them.
    ]
)
"""Round starting values. They serve until the known events teach better weights."""
_INTERCEPT, _DATED = -6, slice(-5, None)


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
        counts = _counts(sketches) + _GENERAL * background().share
        counts[self.terms] += self.counts
        total = len(sketches) + self.reports + _GENERAL
        rarity = (np.log(total / np.maximum(counts, 2)) / np.log(total / 2)).astype(np.float32)
        views = {name: _weighted(view, rarity) for name, view in sketches.views.items()}
        pairs = blocked(sum((views[name] for name in _BLOCKED), views["opening"]), sketches.day)
        chunks = np.array_split(pairs, len(pairs) // _CHUNK + 1)
        return pairs, np.vstack([_features(views, sketches.day, chunk) for chunk in chunks])


def learn_pairer(sketches: Sketches, owner: Ints) -> Pairer:
    """`owner` is equal for the reports of one event, and -1 for a report of no known event."""
    pairs, table = Pairer().describe(sketches)
    # An unlinked report that probably belongs to a known event is one that the links missed.
    linked = (owner[pairs] >= 0).sum(axis=1)
    judged = (linked == 2) | ((linked == 1) & (expit(table @ PRIOR) < _PLAIN))
    same, table = np.equal(*owner[pairs[judged]].T), table[judged]
    # A table with one report an event would teach that no two reports ever belong together.
    if same.sum() < 10:
        weights = _stricter(pairs[judged][~same], table[~same], owner)
    else:
        undated = table.copy()  # The corpus that the model reads later may have no dates.
        undated[:, _DATED] = 0
        both, care = np.vstack([table, undated]), np.repeat([1, _UNDATED], len(same))
        weights = fit_logistic(both, np.tile(same, 2), prior=PRIOR, pull=_PULL, care=care)
    counts = _counts(sketches)
    terms = np.flatnonzero(counts > 2).astype(np.int32)
    return Pairer(weights, terms, counts[terms].astype(np.int32), len(sketches))


def _stricter(pairs: Ints, table: Floats, owner: Ints) -> Floats:
    """The starting weights, with a higher bar in a domain whose reports are all much alike."""
    known, weights = owner >= 0, PRIOR.copy()
    if known.sum() >= _FEWEST:
        nearest = highest(pairs.ravel(), np.repeat(table @ PRIOR, 2), len(owner), -20.0)
        excess = float(np.quantile(nearest[known], _APART) - logit(JOIN))
        weights[_INTERCEPT] -= round(max(excess, 0), 4)
    return weights


def _counts(sketches: Sketches) -> Ints:
    """By term: how many documents have it. A burst of reports on one story counts as a few."""
    entries = sum((sketches.views[name] for name in _COUNTED), sketches.views["words"]).tocoo()
    period = np.where(np.isnan(sketches.day), -np.arange(len(sketches)), sketches.day // _PERIOD)
    keys, counts = np.unique(
        period.astype(np.int64)[entries.row] * TERMS + entries.col, return_counts=True
    )
    return np.bincount(keys % TERMS, np.minimum(counts, _BURST), TERMS).astype(np.int64)


def _weighted(view: csr_array, rarity: Floats) -> csr_array:
    return csr_array((rarity[view.indices] ** 1.5, view.indices, view.indptr), view.shape)


def _features(views: dict[str, csr_array], day: Floats, pairs: Ints) -> Floats:
    left, right = pairs.T
    columns = []
    for name in VIEWS:
        view = views[name]
        shared, size = (view[left] * view[right]).sum(axis=1), squared_lengths(view) + 0.5
        columns += [np.sqrt(shared / np.sqrt(size[left] * size[right])), np.log1p(shared)]
    # The names with which one report opens should be somewhere in the other.
    first, names = views["first names"], views["names"]
    size = squared_lengths(first) + 0.3
    held = [(first[a] * names[b]).sum(axis=1) / size[a] for a, b in (pairs.T, pairs.T[::-1])]
    gap = np.abs(day[left] - day[right])
    dated, gap = ~np.isnan(gap), np.nan_to_num(gap)
    with_days = np.diff(views["days"].indptr) > 0
    columns += [np.minimum(*held), np.maximum(*held), with_days[left] & with_days[right]]
    columns += [np.ones(len(pairs)), dated, gap > 1, gap > 7, gap > 60, np.log1p(gap) / 5]
    return np.column_stack(columns)
