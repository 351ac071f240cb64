"""A linear ranker of entities, learned with the pairwise hinge loss."""

from collections.abc import Mapping, Sequence

from ietool.components.linking.entities import Entity
from ietool.components.linking.features import Choices, Features

DEFAULT_WEIGHTS = {
    "same name": 1.0,
    "alias": 0.9,
    "abbreviation": 0.3,
    "similarity": 0.5,
    "popularity": 2.0,
    "type match": 0.5,
    "context cosine": 4.0,
    "qualified": 3.0,
    "group named": 1.5,
    "wider group named": 1.0,
    "likely peers": 1.0,
    "possible peers": 0.5,
    "wider peers": 0.3,
    "none": 0.43,
}
"""Set by reasoning, not trained: `Paris, Texas` outweighs any popularity, and a group that is
named elsewhere in the text is worth a few hundred times the popularity."""

NONE_WEIGHT = 0.1
"""Names with no entity count for less, or the ranker would give up on little-known entities."""


def rate(weights: Mapping[str, float], features: Features) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def choose(weights: Mapping[str, float], choices: Choices) -> Entity | None:
    """The best entity, unless nothing tells it from the next best."""
    scores = [rate(weights, features) for _, features in choices]
    return choices[scores.index(best)][0] if scores.count(best := max(scores)) == 1 else None


def fit(examples: Sequence[tuple[Choices, int]]) -> dict[str, float]:
    """Weights that put each right choice above each of its rivals by a margin."""
    from scipy.sparse import vstack
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import LinearSVC

    rows: list[Features] = []
    right, wrong, weights = [], [], []
    for choices, answer in examples:
        rivals = [len(rows) + at for at in range(len(choices)) if at != answer]
        right += [len(rows) + answer] * len(rivals)
        wrong += rivals
        weight = NONE_WEIGHT if choices[answer][0] is None else 1.0
        weights += [weight / len(choices) ** 0.25] * len(rivals)
        rows += [features for _, features in choices]
    if not right:
        return dict(DEFAULT_WEIGHTS)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(rows)
    gaps = matrix[right] - matrix[wrong]
    pairs = vstack([gaps, -gaps], format="csr")
    pairs.indices, pairs.indptr = pairs.indices.astype("int32"), pairs.indptr.astype("int32")
    svm = LinearSVC(C=0.1, loss="hinge", fit_intercept=False, tol=0.01, random_state=0)
    svm.set_params(max_iter=100_000).fit(pairs, [1] * len(right) + [0] * len(right), weights * 2)
    learned = zip(vectorizer.feature_names_, svm.coef_[0].tolist(), strict=True)
    return {name: weight for name, weight in learned if weight}
