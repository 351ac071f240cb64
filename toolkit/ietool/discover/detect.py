"""Judges from a document's opening whether it reports an event of the domain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from ietool.arrays import Flags, Floats, Ints, highest
from ietool.discover.sketch import OPENING, term_sets, tokenise
from ietool.discover.triggers import learn_triggers
from ietool.features.background import background
from ietool.features.terms import stem_terms
from ietool.models.logistic import fit_logistic
from ietool.records import Document, Event
from ietool.text.patterns import count_triggers

REPORT, DOUBTFUL, RELATED = 3, 2, 1
"""A report makes an event. A doubtful one does if it states a value. A related one may join."""

type TriggerCounter = Callable[[Sequence[Document]], list[int]]

FEWEST = 6
"""With fewer known events than this, the triggers alone decide."""
_FOLDS = 3
_PULL = 0.3
_MISSED, _ORDINARY = 0.02, 0.5
"""The shares of the known events whose best report may score below zero, and below `typical`."""
_SURE = 5
"""How many learned triggers stand in for seeds, if the spec has none."""
_MARGIN = 1.5


@dataclass(frozen=True)
class Detector:
    triggers: Sequence[str]
    terms: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    weights: Floats = field(default_factory=lambda: np.zeros(0))
    """One for each term, and last the intercept. A report scores above zero."""
    hints: Sequence[str] = ()
    """Learned triggers. Stories on nearby subjects use them too, so they ask for a higher score."""
    typical: float = 0.0

    @property
    def knows_something(self) -> bool:
        return bool(self.triggers or len(self.terms))

    def judge(self, documents: Sequence[Document], tagger: TriggerCounter | None = None) -> Ints:
        """By document: one of the grades above, or zero. A `tagger` replaces the trigger words."""
        tokens, taught = tokenise(documents, OPENING), len(self.terms) > 0
        score = np.ones(len(documents))
        if taught:
            score = _table(term_sets(tokens, stem_terms(tokens)), self.terms) @ self.weights
        triggers = count_triggers(tokens, self.triggers)
        if tagger and (likely := np.flatnonzero(score > 0).tolist()):
            triggers[likely] = tagger([documents[row] for row in likely])
        if not taught:
            return np.select([triggers > 1, triggers > 0], [REPORT, DOUBTFUL])
        hinted = (count_triggers(tokens, self.hints) > 0) | (not (self.triggers or self.hints))
        report = ((triggers > 0) & (score > 0)) | (hinted & (score > self.typical))
        return np.select([report, score > -_MARGIN], [REPORT, RELATED])


def learn_detector(
    seeds: Sequence[str],
    events: Sequence[Event],
    reports: Sequence[Document],
    owner: Ints,
    unlinked: Sequence[Document],
) -> Detector:
    """`owner` gives each report's place in `events`. Unlinked documents may be reports too."""
    if not reports:
        return Detector(seeds)
    tokens, rest = tokenise(reports, OPENING), tokenise(unlinked, OPENING)
    hints = learn_triggers(tokens, owner, events)
    if len(events) < FEWEST:
        return Detector(seeds or hints[:_SURE])
    known = term_sets(tokens, stem_terms(tokens))
    pools = (term_sets(rest, stem_terms(rest)), background().openings)
    others = vstack([pool[~_unlisted_reports(known, owner, pool)] for pool in pools], "csr")

    sets = vstack([known, others], "csr")
    terms = np.flatnonzero(np.bincount(sets.indices) > 1).astype(np.int32)
    table, right = _table(sets, terms), np.arange(sets.shape[0]) < len(owner)
    # Each event counts once, however many reports it has, and all count as much as the others do.
    care = np.ones(len(right))
    care[right] = others.shape[0] / len(events) / np.bincount(owner)[owner]
    fold = np.append(owner, np.arange(others.shape[0])) % _FOLDS
    weights, held_out = np.zeros(len(terms) + 1), np.zeros(len(right))
    for number in range(_FOLDS):
        rows = fold != number
        learned = fit_logistic(
            table[rows], right[rows], prior=np.zeros_like(weights), pull=_PULL, care=care[rows]
        )
        held_out[~rows] = table[~rows] @ learned
        weights += learned / _FOLDS
    best = highest(owner, held_out[right], len(events), -np.inf)
    least, typical = np.quantile(best, [_MISSED, _ORDINARY])
    weights[-1] -= (least := np.clip(least, -1.0, 0.5))
    typical = round(max(float(typical - least), 0.0), 3)
    return Detector(seeds or hints[:_SURE], terms, weights.astype(np.float32), hints, typical)


def _table(sets: csr_array, terms: Ints) -> csr_array:
    scale = 1 / np.sqrt(np.diff(sets.indptr) + 10)
    return hstack([sets[:, terms] * scale[:, None], np.ones((len(scale), 1))], "csr")


def _unlisted_reports(known: csr_array, owner: Ints, pool: csr_array) -> Flags:
    """Which of the pool are probably reports of events that the table lacks.

    Half of all reports are more typical than the median known one, and hardly anything else is.
    So twice the pool's count above that median is how many reports it holds.
    """
    share, likeness, typical = background().share, [], np.zeros(pool.shape[0])
    for half in (owner % 2 == 0, owner % 2 == 1):
        terms, counts = np.unique(known[half].indices, return_counts=True)
        # In one expression, NumPy's overloads take mypy minutes.
        rate: Floats = (counts - 1) / int(half.sum())
        usual: Floats = share[terms]
        lift: Floats = rate / usual
        worth: Floats = np.sqrt(rate) * np.log(lift.clip(min=1))
        weights = np.append(worth, 0)
        likeness.append(_table(known[~half], terms) @ weights)
        typical += _table(pool, terms) @ weights / 2
    reports = 2 * (typical > np.median(np.concatenate(likeness))).sum()
    if reports > 0.7 * len(typical):
        return np.ones(len(typical), bool)
    return np.asarray(np.argsort(np.argsort(-typical, kind="stable")) < reports)
