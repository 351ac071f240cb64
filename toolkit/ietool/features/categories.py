"""Features that tie a category to the words of its sentence."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Ints
from ietool.features.protocol import Feature, feature
from ietool.features.windows import at, inside
from ietool.features.words import content_stems, word_classes
from ietool.mentions.table import Mentions
from ietool.values.category import CATEGORY, NAMED

_WIDTH = 48


def category_features(mentions: Mentions, value: Ints) -> Iterator[Feature]:
    """No other feature tells the classes apart, so these are repeated, to learn faster."""
    if not (ours := mentions.of_kind(CATEGORY)).any():
        return
    tokens, value = mentions.tokens, value * ours
    places = inside(mentions, _WIDTH)
    stems, named = at(tokens.once(content_stems), places), mentions.of_kind(NAMED)
    yield feature("class, word class", value, tokens.once(word_classes)[2][places] * (stems > 0))
    for _ in range(3):
        yield feature("class, word", value, stems)
    for _ in range(4):
        yield feature("named", named.astype(np.uint32))
        yield feature("named class", value * named)
