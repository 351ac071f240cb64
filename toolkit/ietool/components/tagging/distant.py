"""Repairs the tags that a list gives, under which every name it lacks looks like no name."""

from __future__ import annotations

import numpy as np

from ietool.arrays import Ints
from ietool.components.tagging.chain import UNKNOWN
from ietool.components.tagging.features import Inputs
from ietool.components.tagging.tagger import Reader
from ietool.runtime.progress import Progress
from ietool.text.tokens import Tokens

_FOLDS, _DOUBTFUL = 3, 0.2


def distant_tags(
    tokens: Tokens, inputs: Inputs, bounds: Ints, tags: Ints, progress: Progress
) -> Ints:
    """Unlisted words that behave like listed ones get an unknown tag, in place of "outside".

    Each word is judged by a tagger that never learned that word's tag. So listed and unlisted
    words meet it on equal terms, and the listed ones show what score a true name gets.
    """
    fold, labels = tokens.lower % _FOLDS, int(tags.max() + 1) // 2
    scores = np.zeros((len(tokens), 2 * labels + 1), np.float32)
    for number in range(_FOLDS):
        hidden = fold == number
        reader = Reader.fit(inputs, bounds, np.where(hidden, UNKNOWN, tags), labels, progress)
        scores[hidden] = reader.network.scores(inputs)[hidden]
    inside = scores[:, 1:].max(axis=1) - scores[:, 0]
    doubtful = inside >= np.quantile(inside[tags > 0], _DOUBTFUL)
    return np.where((tags == 0) & doubtful, UNKNOWN, tags)
