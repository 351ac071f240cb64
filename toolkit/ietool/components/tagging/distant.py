"""Repairs the tags that a list gives, under which every name it lacks looks like no name."""

import numpy as np

from ietool.arrays import Ints
from ietool.components.tagging.chain import UNKNOWN
from ietool.components.tagging.features import Inputs
from ietool.components.tagging.tagger import Reader
from ietool.runtime.progress import Progress
from ietool.text.tokens import Tokens

_FOLDS = 3
_LOW_NAME, _MARGIN, _SURELY_OUTSIDE = 0.2, 1.0, 0.8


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
    named = tags > 0
    bar = np.quantile(inside[named], _LOW_NAME) - _MARGIN
    # A very short list says little of what a name scores, so most words always stay outside.
    bar = max(bar, np.quantile(inside[tokens.passage >= 0], _SURELY_OUTSIDE))
    doubtful = (inside >= bar) & np.isin(tokens.shape, tokens.shape[named])
    return np.where(doubtful & ~named, UNKNOWN, tags)
