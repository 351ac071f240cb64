"""How sure a score is, by drawing the events again with replacement."""

import numpy as np

from ietool.arrays import Floats, Ints
from ietool.results import Evaluation, Tally

TRIALS = 10_000
_AT_ONCE = 250


def interval(evaluation: Evaluation, *, trials: int = TRIALS) -> tuple[float, float]:
    """The middle 95% of F1."""
    low, high = np.quantile(_resampled([evaluation], trials), (0.025, 0.975))
    return float(low), float(high)


def paired_bootstrap(first: Evaluation, second: Evaluation, *, trials: int = TRIALS) -> float:
    """The p-value of "`first` has the higher F1": the share of trials in which it does not."""
    ours, theirs = _resampled([first, second], trials)
    return float(np.mean(ours <= theirs))


def _resampled(evaluations: list[Evaluation], trials: int) -> Floats:
    """F1 by system and trial. In a trial, all systems meet the same events."""
    events = sorted({event for evaluation in evaluations for event in evaluation.tallies})
    tallies = [[sum(e.tallies.get(n, {}).values(), Tally()) for n in events] for e in evaluations]
    right = np.array([[2.0 * t.right for t in row] for row in tallies])
    total = np.array([[float(t.guessed + t.known) for t in row] for row in tallies])
    random, even, scores = np.random.default_rng(0), np.full(len(events), 1 / len(events)), []
    for done in range(0, trials, _AT_ONCE):
        draws: Ints = random.multinomial(len(events), even, min(_AT_ONCE, trials - done)).T
        size: Floats = total @ draws
        scores.append(right @ draws / size.clip(min=1))
    return np.hstack(scores)
