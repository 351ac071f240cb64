"""Tells the cells that are blank because the text states nothing from those not yet filled in.

A table that was made by reading has a value only where the text has one. Learning from its values
alone would teach that every text states one, and so fill each blank with the next best thing.
"""

from dataclasses import replace

import numpy as np

from ietool.arrays import Floats, Ints
from ietool.models.logistic import fit_logistic
from ietool.models.protocol import Lesson
from ietool.supervise.cells import KnownCell

FEWEST = 5
"""A column needs this many values, and this many blanks."""
CONVINCING = 4.0
"""How much better silence must explain a column's blanks, in log likelihood."""
_SHARES = np.linspace(0, 1, 21)


def with_silent_blanks(lesson: Lesson, scores: Floats) -> Lesson:
    """The lesson in which such cells say that there is no value. `scores` are out of fold."""
    mentions, matches = lesson.mentions, lesson.matches
    cells, settled = [list(row) for row in matches.cells], matches.known.copy()
    for slot, slot_type in enumerate(mentions.schema.types):
        known, blanks = matches.known[:, slot], np.flatnonzero([not row[slot] for row in cells])
        # Rows that hold a default teach "not stated" already, as do the losers in a `many` slot.
        taught = slot_type.slot.many or slot_type.slot.default is not None
        if taught or min(int(known.sum()), len(blanks)) < FEWEST:
            continue
        whole, rest = _odds(mentions.case, scores[:, slot], matches.closeness[:, slot], len(known))
        share = _silent_share(whole[known], rest[known], whole[blanks])
        weakest = blanks[np.argsort(whole[blanks], kind="stable")]
        for case in weakest[: round(share * len(blanks))].tolist():
            cells[case][slot], settled[case, slot] = KnownCell((), slot_type), True
    return replace(lesson, matches=replace(matches, cells=cells, known=settled))


def _odds(case: Ints, chances: Floats, closeness: Ints, cases: int) -> tuple[Floats, Floats]:
    """By case: the log odds that it states a value, and the same without the table's value."""
    whole, rest = (np.bincount(case, c, cases) for c in (chances, chances * (closeness == 0)))
    unstated = np.maximum(1 - whole, 1e-5)
    return np.log(np.maximum(whole, 1e-3) / unstated), np.log(np.maximum(rest, 1e-3) / unstated)


def _silent_share(stated: Floats, silent: Floats, blank: Floats) -> float:
    """The mixture of the first two kinds of odds that best explains the third."""
    odds = np.concatenate([stated, silent])
    slope, intercept = fit_logistic(
        np.stack([odds, np.ones(len(odds))], axis=1),
        np.arange(len(odds)) < len(stated),
        prior=np.array([1.0, 0]),
        pull=np.array([1, 0.01]),
    )
    ratio = np.exp(slope * blank + intercept)
    fit = np.log(_SHARES[:, None] + (1 - _SHARES[:, None]) * ratio).sum(axis=1)
    return float(_SHARES[fit.argmax()]) if fit.max() - fit[0] >= CONVINCING else 0.0
