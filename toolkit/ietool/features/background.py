"""What news at large is about, for tables whose corpus holds nothing but their own events.

`background.npz` has, for each of some hundred topics, how often each hashed stem opens an article.
It was trained on English Wikinews (by its contributors, CC BY 2.5) with `benchmarks/background.py`.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.sparse import csr_array, vstack

from ietool import store
from ietool.arrays import Floats
from ietool.features.terms import TERMS, stem_term

_DRAWS = 4


@dataclass(frozen=True)
class Background:
    openings: csr_array
    """Made-up openings, a few on each topic, as sets of terms."""
    share: Floats
    """By term: the share of all openings that have it. Never zero."""


@cache
def background() -> Background:
    arrays = store.unpack_arrays(files(__package__).joinpath("background.npz").read_bytes())
    sizes, edges = arrays["sizes"], arrays["edges"]
    terms = arrays["terms"][arrays["columns"]]
    chance = arrays["counts"] / np.repeat(sizes, np.diff(edges))
    draws = np.random.RandomState(0).random_sample((_DRAWS, len(chance))) < chance
    shape = (len(sizes), TERMS)
    openings = vstack([csr_array((d, terms, edges), shape, np.float32) for d in draws], "csr")
    openings.eliminate_zeros()
    share = (np.bincount(terms, arrays["counts"], TERMS) + 3) / sizes.sum()
    return Background(openings, share.astype(np.float32))


def word_share(word: str) -> float:
    """The share of all openings that have some form of a word."""
    return float(background().share[stem_term(word)])
