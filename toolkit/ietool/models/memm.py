"""The maximum-entropy Markov model: the local model, with the previous non-NIL label."""

from scipy.sparse import csr_array

from ietool.arrays import Floats
from ietool.models.local import Local
from ietool.models.sequence import Steps
from ietool.supervise.labels import Labels


class Memm(Local):
    def learn(self, steps: Steps, matrix: csr_array, labels: Labels) -> list[tuple[float, Floats]]:
        """It learns from the distant labels' history, and decodes with its own."""
        previous = steps.histories(steps.always(labels.label))
        return [(1.0, self.regress(steps.with_history(matrix, previous), labels, steps.labels))]
