"""Pairs each document with those most like it, and describes the pairs."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from spacy.tokens import Doc, Token

from ietool.arrays import Flags

ARGUMENTS = ({"PERSON", "ORG"}, {"GPE", "LOC", "FAC"}, {"DATE", "TIME"}, {"CARDINAL", "MONEY"})
"""Who, where, when and how many, as spaCy labels them."""
NEIGHBOURS = 30
"""Only this many pairs a document are judged, which bounds the size of a group too."""
_CLOSE = (3, 8)


class Pairs(NamedTuple):
    """Two positions and a row of features for each pair."""

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    features: NDArray[np.float32]

    def only(self, rows: Flags) -> Pairs:
        return Pairs(self.first[rows], self.second[rows], self.features[rows])


def describe_documents(docs: Sequence[Doc]) -> Pairs:
    """Needs at least two documents."""
    count = len(docs)
    words = tf_idf([terms(doc) for doc in docs])
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, count - 1), metric="cosine")
    distances, nearest = search.fit(words).kneighbors()
    likeness, rows = 1 - distances, np.indices(nearest.shape)[0]
    ends = np.stack([rows.ravel(), nearest.ravel()])
    one, other = np.unique(np.sort(ends, axis=0), axis=1)

    def cosines(vectors: Any) -> Any:
        vectors = normalize(vectors)
        return np.asarray(vectors[one].multiply(vectors[other]).sum(axis=1)).ravel()

    def extremes(trait: Any) -> list[Any]:
        return [np.minimum(trait[one], trait[other]), np.maximum(trait[one], trait[other])]

    alike = cosines(words)
    names = tf_idf([content(t for t in doc if t.pos_ == "PROPN") for doc in docs])
    bigrams = tf_idf([[" ".join(pair) for pair in pairwise(content(doc))] for doc in docs])
    columns = [alike, cosines(names), cosines(bigrams)]
    for labels in ARGUMENTS:
        bags = [content(t for t in doc if t.ent_type_ in labels) for doc in docs]
        present = np.array([bool(bag) for bag in bags])
        columns.append(np.where(present[one] & present[other], cosines(tf_idf(bags)), -1))
    # Two short reports of one event may share few words, but their neighbours share many.
    for size in _CLOSE:
        weights = likeness[:, :size]
        places = (rows[:, :size].ravel(), nearest[:, :size].ravel())
        close = csr_matrix((weights.ravel(), places), shape=(count, count))
        columns += [cosines(close @ words), cosines(close @ names), cosines(close @ bigrams)]
        columns += [cosines(close + close.T), cosines((close + close.T) @ (close + close.T))]
        columns += [alike / (usual + 1e-3) for usual in extremes(weights.mean(axis=1))]
    columns += extremes(np.array([len(doc) for doc in docs]))
    return Pairs(one, other, np.stack(columns, axis=1, dtype=np.float32))


def tf_idf(bags: Sequence[Sequence[str]]) -> Any:
    """A sparse row of unit length for each bag of words."""
    if not any(bags):
        return csr_matrix((len(bags), 1))
    return TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(bags)


def content(tokens: Iterable[Token]) -> list[str]:
    return [t.lemma_.lower() for t in tokens if not (t.is_stop or t.is_punct or t.is_space)]


def terms(doc: Doc) -> list[str]:
    """Names count twice, since they tell apart two events of one kind."""
    return content(doc) + [f"{w}!" for w in content(t for t in doc if t.pos_ == "PROPN")]
