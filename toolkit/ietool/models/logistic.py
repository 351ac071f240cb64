"""Logistic regression that is drawn toward given weights, so that few examples do no harm."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ietool.arrays import Flags, Floats


def fit_logistic(
    table: Floats | csr_array,
    right: Flags,
    *,
    prior: Floats,
    pull: Floats | float,
    care: Floats | float = 1,
) -> Floats:
    """`care` weighs the examples. Weights are rounded, to be the same on every machine."""
    from scipy.optimize import minimize

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores, drift = table @ weights, weights - prior
        misfit = (care * (np.logaddexp(0, scores) - right * scores)).sum()
        slope = table.T @ (care * (expit(scores) - right))
        return misfit + (pull * drift) @ drift / 2, slope + pull * drift

    options = {"maxiter": 100, "ftol": 1e-5, "maxcor": 5}
    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", options=options)
    return np.asarray(fitted.x.round(4))
