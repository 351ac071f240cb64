"""The local model: logistic regression on each mention by itself."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ietool.arrays import Floats
from ietool.features.protocol import FeatureGroup
from ietool.models.sequence import SequenceModel, Steps
from ietool.supervise.labels import Labels


class Local(SequenceModel):
    def __init__(self, groups: Sequence[FeatureGroup], *, penalty: float) -> None:
        super().__init__(groups)
        self.penalty = penalty

    def learn(self, steps: Steps, matrix: csr_array, labels: Labels) -> list[tuple[float, Floats]]:
        weights = self.regress(matrix, labels, steps.labels)
        return [(1.0, np.pad(weights, ((0, steps.labels), (0, 0))))]

    def regress(self, matrix: csr_array, labels: Labels, count: int) -> Floats:
        """Weights by column and label."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        weights = np.zeros((matrix.shape[1], count))
        seen = np.unique(labels.label[labels.kept])
        if len(seen) > 1 and matrix.shape[1]:
            regression = LogisticRegression(alpha=self.penalty, fit_intercept=False, tol=1e-3)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)
                regression.fit(matrix[labels.kept], labels.label[labels.kept])
            # With two labels there is one row of weights, for the second.
            weights[:, seen[-len(regression.coef_) :]] = regression.coef_.T
        return weights
