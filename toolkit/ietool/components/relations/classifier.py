"""A linear SVM that names the relation between a record's `e1` and `e2`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from spacy.tokens import Span as Stretch

from ietool.arrays import Floats
from ietool.components.gold import require_light
from ietool.components.parses import parse, tokens_of
from ietool.components.protocol import Options
from ietool.components.relations import features
from ietool.components.standoff import Record, Span
from ietool.components.state import load_state, save_state
from ietool.errors import InputError
from ietool.results import Tally
from ietool.runtime.progress import Progress, silent

type Pair = tuple[Stretch, Stretch]

_NO_RELATION = {"other", "none", "no_relation"}


@dataclass(frozen=True)
class RelationClassifier:
    relations: list[str]
    vocabulary: list[str]
    centre: Floats
    """The mean of the training pairs' word vectors."""
    weights: Floats
    biases: Floats

    def predict(self, records: Sequence[Record]) -> list[Record]:
        if not records:
            return []
        rows = _matrix(_pairs(records), self.vocabulary, self.centre)
        best = (rows @ self.weights.T + self.biases).argmax(axis=1)
        chosen = zip(records, best, strict=True)
        return [replace(record, fields={"relation": self.relations[at]}) for record, at in chosen]

    def save(self, folder: Path) -> None:
        save_state(folder, asdict(self))


def train(train: Sequence[Record], dev: Sequence[Record], options: Options) -> RelationClassifier:
    require_light("relations", options)
    labels = [_relation(record) for record in train]
    for record in dev:  # A fault is better found before the long work than after it.
        _relation(record), _arguments(record)
    if len(set(labels)) < 2:
        remedy = "add records of another relation, or of `Other`"
        raise InputError("every record has the same `relation`", train[0].place, remedy)
    pairs = _pairs(train, options.progress)
    vocabulary = sorted({word for pair in pairs for word in features.words(*pair)})
    centre = np.mean([features.vectors(*pair) for pair in pairs], axis=0)
    svm = LinearSVC(C=0.3, tol=0.01, random_state=0).fit(_matrix(pairs, vocabulary, centre), labels)
    weights, biases = svm.coef_.astype(np.float32), svm.intercept_.astype(np.float32)
    if len(weights) == 1:  # Two classes share one row.
        weights, biases = np.vstack([-weights, weights]), np.hstack([-biases, biases])
    return RelationClassifier(svm.classes_.tolist(), vocabulary, centre, weights, biases)


def load(folder: Path) -> RelationClassifier:
    return RelationClassifier(**load_state(folder))


def score(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    """As in SemEval-2010 task 8: the direction must be right, and `Other` is not a relation."""
    pairs = [(_relation(a), _relation(b)) for a, b in zip(gold, predicted, strict=True)]
    f1s = [tally.f1 for tally in _tallies(pairs)]
    return {"macro-F1": fmean(f1s or [0]), "accuracy": fmean(a == b for a, b in pairs)}


def _tallies(pairs: Sequence[tuple[str, str]]) -> Iterator[Tally]:
    names = [
        (true.partition("(")[0], guess.partition("(")[0], true == guess) for true, guess in pairs
    ]
    for name in sorted({true for true, _, _ in names if true.lower() not in _NO_RELATION}):
        known = [right for true, _, right in names if true == name]
        yield Tally(sum(known), sum(guess == name for _, guess, _ in names), len(known))


def _matrix(pairs: Sequence[Pair], vocabulary: list[str], centre: Floats) -> Any:
    counter = CountVectorizer(analyzer=list, binary=True, vocabulary=vocabulary)
    words = counter.transform(features.words(*pair) for pair in pairs)
    vectors = np.array([features.vectors(*pair) for pair in pairs]) - centre
    return hstack([normalize(words), csr_matrix(normalize(vectors))], format="csr")


def _pairs(records: Sequence[Record], progress: Progress = silent) -> list[Pair]:
    arguments = [_arguments(record) for record in records]
    parsed = zip(parse(records, progress=progress), arguments, strict=True)
    return [(tokens_of(doc, first), tokens_of(doc, second)) for doc, (first, second) in parsed]


def _arguments(record: Record) -> tuple[Span, Span]:
    first, second = ([s for s in record.spans if s.label == label] for label in ("e1", "e2"))
    if len(first) != 1 or len(second) != 1:
        problem = "a relation needs one span labelled `e1` and one labelled `e2`"
        raise InputError(problem, record.place, "write one record for each pair")
    return first[0], second[0]


def _relation(record: Record) -> str:
    if not (isinstance(relation := record.fields.get("relation"), str) and relation):
        remedy = 'add one, as in "relation": "Part-Whole(e1,e2)", or "Other" for none'
        raise InputError("the record has no `relation`", record.place, remedy)
    return relation
