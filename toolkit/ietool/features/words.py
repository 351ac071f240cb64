"""Symbols for every token, which several feature groups share through `tokens.once`."""

import numpy as np

from ietool.arrays import Ints
from ietool.features.protocol import level
from ietool.text.english import FUNCTION_WORDS
from ietool.text.lexicon import lexicon
from ietool.text.tokens import Tokens


def content_stems(tokens: Tokens) -> Ints:
    content = tokens.where(lambda word: word[:1].isalpha()) & ~tokens.among(FUNCTION_WORDS)
    return tokens.stem * content


def word_classes(tokens: Tokens) -> Ints:
    """By class size, then by token."""
    return np.ascontiguousarray(level(lexicon().classes).T[:, tokens.vector_row])
