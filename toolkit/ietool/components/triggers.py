"""Event triggers: the words that say that something happened, from labels or from seed words."""

from collections.abc import Sequence

from ietool.components.protocol import Options
from ietool.components.standoff import Record
from ietool.components.tagging.tagger import Tagger, load, score
from ietool.components.tagging.training import train_tagger

__all__ = ["load", "score", "train"]


def train(train: Sequence[Record], dev: Sequence[Record], options: Options) -> Tagger:
    return train_tagger(train, dev, options, label="EVENT", inflected=True)
