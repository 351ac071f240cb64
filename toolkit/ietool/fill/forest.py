"""Boosted trees that correct an option's log odds. A forest is kept in LightGBM's text format.

LightGBM takes over a second to import, so only a process that grows or reads a forest does so.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ietool.arrays import Flags, Floats, logit

if TYPE_CHECKING:
    from lightgbm import Booster

SETTINGS = {
    **{"objective": "binary", "learning_rate": 0.1, "num_leaves": 24, "min_data_in_leaf": 20},
    **{"lambda_l2": 10.0, "feature_fraction": 0.5, "max_bin": 63},
    **{"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1},
}


def grow_forest(trees: int, job: tuple[Floats, Flags, Floats]) -> tuple[str, Floats]:
    """From some options' signals and which are right: a forest, and its view of other options."""
    import lightgbm

    table, right, others = job
    data = lightgbm.Dataset(table, right, init_score=logit(table[:, 1]), categorical_feature=[0])
    forest = lightgbm.train(SETTINGS, data, num_boost_round=trees).model_to_string()
    return forest, corrections(forest, others)


def corrections(forest: str, table: Floats) -> Floats:
    return np.asarray(_booster(forest).predict(table, raw_score=True, num_threads=1))


@lru_cache(8)
def _booster(forest: str) -> Booster:
    import lightgbm

    return lightgbm.Booster(model_str=forest)
