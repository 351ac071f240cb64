"""Boosted trees that correct an option's log odds. A forest is kept in LightGBM's text format."""

from __future__ import annotations

from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from ietool.arrays import Flags, Floats, logit
from ietool.runtime.imports import import_alone

SETTINGS = {
    **{"objective": "binary", "learning_rate": 0.1, "num_leaves": 24, "min_data_in_leaf": 20},
    **{"lambda_l2": 10.0, "feature_fraction": 0.5, "max_bin": 63},
    **{"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1},
}


def library() -> ModuleType:
    """LightGBM. Its adapters to scikit-learn and pandas would take over a second to import."""
    return import_alone("lightgbm", without=("sklearn", "pandas"))


def grow_forest(trees: int, job: tuple[Floats, Flags, Floats]) -> tuple[str, Floats]:
    """From some options' signals and which are right: a forest, and its view of other options."""
    lightgbm, (table, right, others) = library(), job
    data = lightgbm.Dataset(table, right, init_score=logit(table[:, 1]), categorical_feature=[0])
    forest = lightgbm.train(SETTINGS, data, num_boost_round=trees).model_to_string()
    return forest, corrections(forest, others)


def corrections(forest: str, table: Floats) -> Floats:
    return np.asarray(_booster(forest).predict(table, raw_score=True, num_threads=1))


@lru_cache(8)
def _booster(forest: str) -> Any:
    return library().Booster(model_str=forest)
