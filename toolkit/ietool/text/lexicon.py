"""Word classes, clustered once from the spaCy model's word vectors.

Looking up a class costs almost nothing, and tells the cheap stages much of what a tagger would:
that a word is a first name, a town, a weapon or a verb of harm.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ietool.arrays import Floats, Ids, Ints
from ietool.runtime.atomic import atomic_file
from ietool.text import spacy_model
from ietool.text.words import fold, symbol

DIMENSIONS = 64
CLASS_COUNTS = (60, 300, 1500)


@dataclass(frozen=True)
class Lexicon:
    """Row 0 stands for every word that has no vector."""

    symbols: Ids
    symbol_rows: Ints
    vectors: Floats
    classes: Ints
    """For each row, its class at each of the sizes in `CLASS_COUNTS`."""

    def rows(self, symbols: Ids) -> Ints:
        """The rows of folded words, given their symbols."""
        found = np.searchsorted(self.symbols, symbols).clip(max=len(self.symbols) - 1)
        return np.where(self.symbols[found] == symbols, self.symbol_rows[found], 0)

    def rows_of(self, words: Sequence[str]) -> Ints:
        return self.rows(np.array([symbol(fold(word)) for word in words], np.uint32))


@cache
def lexicon() -> Lexicon:
    path = spacy_model.home() / f"{spacy_model.identity()}.lexicon-1.npz"
    if not path.exists():
        with atomic_file(path) as draft, draft.open("wb") as file:
            np.savez(file, **vars(_build(spacy_model.folder())))
    with np.load(path) as arrays:
        return Lexicon(**arrays)


def _build(folder: Path) -> Lexicon:
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(folder / "vocab")
    rows = {0: 0}
    for word, row in sorted((vocab.strings[k], row) for k, row in vocab.vectors.key2row.items()):
        rows[symbol(fold(word))] = row + 1  # Lower case sorts last, so its vector wins.
    symbols, symbol_rows = np.array(sorted(rows.items())).T
    vectors, classes = _cluster(np.asarray(vocab.vectors.data, np.float64))
    return Lexicon(
        symbols.astype(np.uint32),
        symbol_rows.astype(np.int32),
        np.pad(vectors, ((1, 0), (0, 0))).astype(np.float32),
        np.pad(classes + 1, ((1, 0), (0, 0))).astype(np.int32),
    )


def _cluster(vectors: Floats) -> tuple[Floats, Ints]:
    """No step is random, so a saved model meets the same classes on another machine."""
    from scipy.cluster.vq import kmeans2
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize

    if len(vectors) < max(CLASS_COUNTS):
        return np.zeros((len(vectors), DIMENSIONS)), np.zeros((len(vectors), 3), np.int32)
    small = normalize(PCA(DIMENSIONS, svd_solver="full").fit_transform(normalize(vectors)))
    seeds = [small[:: len(small) // count][:count] for count in CLASS_COUNTS]
    return small, np.stack([kmeans2(small, s, iter=12, minit="matrix")[1] for s in seeds], axis=1)
