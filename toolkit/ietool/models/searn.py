"""Searn (Daumé III, 2006): learns each label from what it costs the whole sentence."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Floats, Ints
from ietool.features.protocol import FeatureGroup
from ietool.models.aggressive import passive_aggressive
from ietool.models.sequence import SequenceModel, Steps, merits
from ietool.supervise.labels import NIL, Labels


class Searn(SequenceModel):
    def __init__(
        self,
        groups: Sequence[FeatureGroup],
        *,
        iterations: int,
        epochs: int,
        beta: float,
        aggressiveness: float,
        sharpness: float,
    ) -> None:
        super().__init__(groups)
        self.iterations, self.epochs, self.beta = iterations, epochs, beta
        self.aggressiveness, self.sharpness = aggressiveness, sharpness

    def learn(self, steps: Steps, matrix: csr_array, labels: Labels) -> list[tuple[float, Floats]]:
        """The current policy is a mixture, from which each step draws the one that it obeys."""
        random, kept = np.random.default_rng(0), labels.kept
        choices = steps.always(labels.label)
        policies = []
        for _ in range(self.iterations):
            previous = steps.histories(choices)
            policy = passive_aggressive(
                steps.with_history(matrix[kept], previous[kept]),
                roll_out(steps, choices, previous, labels.label)[kept],
                epochs=self.epochs,
                aggressiveness=self.aggressiveness,
            )
            policies.append(policy * self.sharpness)
            swayed = random.random(len(steps)) < self.beta
            choices[swayed] = merits(steps, matrix, policy).argmax(axis=2)[swayed]
        # What is left of the distant labels' own policy is dropped.
        return [((1 - self.beta) ** age, policy) for age, policy in enumerate(policies[::-1])]


def roll_out(steps: Steps, choices: Ints, previous: Ints, truth: Ints) -> Floats:
    """Cost vectors: the extra errors in the sentence if a step takes a label and `choices` go on.

    A roll-out depends on its past only through the last non-NIL label, so one pass from the right
    runs them all.
    """
    every = np.arange(steps.labels)
    ahead = np.zeros(choices.shape, np.float32)
    for rank in steps.ranks[:0:-1]:
        chosen = choices[rank]
        later = ahead[rank[:, None], np.where(chosen == NIL, every, chosen)]
        ahead[rank - 1] = (chosen != truth[rank, None]) + later
    history = np.where(every == NIL, previous[:, None], every)
    costs = (every != truth[:, None]) + np.take_along_axis(ahead, history, axis=1)
    return np.asarray(costs - costs.min(axis=1, keepdims=True))
