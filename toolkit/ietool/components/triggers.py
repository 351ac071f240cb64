"""Event triggers: the words that say that something happened, from labels or from seed words."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ietool.arrays import Flags
from ietool.components.protocol import Options
from ietool.components.standoff import Record
from ietool.components.tagging.listed import Listed, akin
from ietool.components.tagging.tagger import Tagger, load, quick_tagger, score
from ietool.components.tagging.training import train_tagger
from ietool.text.tokens import Tokens
from ietool.text.words import fold

__all__ = ["find_triggers", "load", "score", "train"]

_SAME_SENSE = 0.85


def train(train: Sequence[Record], dev: Sequence[Record], options: Options) -> Tagger:
    return train_tagger(train, dev, options, label="EVENT", inflected=True)


def find_triggers(tokens: Tokens, seeds: Sequence[str], folder: Path | str | None = None) -> Flags:
    """Which tokens are triggers, with no parse.

    The seeds count in any regular form. So does what the trained component in `folder` tags or,
    without one, any word whose vector is very near a seed's.
    """
    spans = list(Listed(dict.fromkeys(seeds, 0), inflected=True).matches(tokens))
    if folder:
        flags = np.zeros(len(tokens), bool)
        spans += quick_tagger(folder, "triggers").find(tokens)
    else:
        flags = akin(tokens, map(fold, seeds), _SAME_SENSE)
    for start, end, _ in spans:
        flags[start:end] = True
    return flags
