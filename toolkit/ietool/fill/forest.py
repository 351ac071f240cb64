"""Boosted trees that correct an option's log odds. A forest is kept in LightGBM's text format."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from ietool.arrays import Flags, Floats, logit
from ietool.runtime.imports import import_alone

SETTINGS = {
    **{"objective": "binary", "learning_rate": 0.1, "num_leaves": 24, "min_data_in_leaf": 20},
    **{"lambda_l2": 10.0, "feature_fraction": 0.5, "max_bin": 63},
    **{"bin_construct_sample_cnt": 5000, "enable_bundle": False},
    **{"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbose": -1},
}


def library() -> ModuleType:
    """LightGBM. Its adapters to scikit-learn and pandas would take over a second to import."""
    return import_alone("lightgbm", without=("sklearn", "pandas"))


def grow_forests(
    jobs: Iterable[tuple[Floats, Flags, Floats]], trees: int, *, threads: int
) -> list[tuple[str, Floats]]:
    """From some options' signals and which are right: a forest, and its view of other options."""
    lightgbm = library()

    def grow(job: tuple[Floats, Flags, Floats]) -> tuple[str, Floats]:
        table, right, others = job
        start = logit(table[:, 1])
        data = lightgbm.Dataset(table, right, init_score=start, categorical_feature=[0])
        forest = lightgbm.train(SETTINGS, data, num_boost_round=trees).model_to_string()
        return forest, corrections(forest, others)

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(grow, jobs))


def corrections(forest: str, table: Floats) -> Floats:
    return np.asarray(_booster(forest).predict(table, raw_score=True, num_threads=1))


@lru_cache(8)
def _booster(forest: str) -> Any:
    return library().Booster(model_str=forest)
