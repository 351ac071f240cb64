"""Terms: hashed words and phrases, by which whole stretches of text are compared."""

import numpy as np

from ietool.arrays import Ints
from ietool.features.hashing import BITS, hashed
from ietool.features.protocol import feature
from ietool.features.words import content_stems
from ietool.text.tokens import Tokens, word_stem
from ietool.text.words import symbol

TERMS = 1 << BITS


def terms_of(kind: str, *symbols: Ints) -> Ints:
    return hashed([feature(kind, *symbols)])[:, 0]


def stem_terms(tokens: Tokens) -> Ints:
    """By token: the term of its stem, or zero if it is no content word."""
    return terms_of("stem", tokens.once(content_stems))


def stem_term(word: str) -> int:
    return int(terms_of("stem", np.array([symbol(word_stem(word))]))[0])
