"""A linear-chain CRF over the mentions of a sentence. CRFsuite learns it; we keep the weights."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
from scipy.sparse import csr_array
from scipy.special import logsumexp, softmax

from ietool.arrays import Floats
from ietool.features.protocol import FeatureGroup
from ietool.models.sequence import SequenceModel, Steps
from ietool.supervise.labels import NIL, Labels


class Crf(SequenceModel):
    """Here the previous label is that of the adjacent mention, NIL or not."""

    def __init__(self, groups: Sequence[FeatureGroup], *, rounds: int, damping: float) -> None:
        super().__init__(groups)
        self.rounds, self.damping = rounds, damping

    def learn(self, steps: Steps, matrix: csr_array, labels: Labels) -> list[tuple[float, Floats]]:
        trainer = pycrfsuite.Trainer("lbfgs", verbose=False)
        trainer.set_params(
            {"max_iterations": self.rounds, "c2": 1.0, "feature.possible_transitions": True}
        )
        names = np.arange(matrix.shape[1]).astype(bytes).astype(object)
        inputs = np.split(names[matrix.indices], matrix.indptr[1:-1])
        for chain in np.split(np.arange(len(steps)), np.flatnonzero(steps.opens)[1:]):
            # A chain stays whole: dropping its NIL steps would make strangers adjacent.
            if labels.kept[chain].any():
                items = [inputs[step].tolist() for step in chain]
                trainer.append(items, labels.label[chain].astype(str).tolist())
        with TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "crf")))
            with pycrfsuite.Tagger().open(path) as tagger:
                learned = tagger.info()

        weights = np.zeros((len(names) + steps.labels, steps.labels))
        for offset, part in ((0, learned.state_features), (len(names), learned.transitions)):
            for (source, label), weight in part.items():
                weights[offset + int(source), int(label)] = weight
        weights[: len(names), NIL] /= self.damping
        return [(1.0, weights)]

    def decode(self, steps: Steps, matrix: csr_array) -> Floats:
        """Marginals, by the forward-backward algorithm on all sentences at once."""
        weights, transitions = np.split(self.policies[0], [-steps.labels])
        own = matrix @ weights + steps.barrier
        forward, backward = own.copy(), np.zeros_like(own)
        for rank in steps.ranks[1:]:
            forward[rank] += logsumexp(forward[rank - 1, :, None] + transitions, axis=1)
        for rank in steps.ranks[:0:-1]:
            ahead = own[rank] + backward[rank]
            backward[rank - 1] = logsumexp(transitions + ahead[:, None, :], axis=2)
        return np.asarray(softmax(forward + backward, axis=1))
