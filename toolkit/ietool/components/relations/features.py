"""Describes two spans by their words, the words between them and their dependency path."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span, Token


def words(first: Span, second: Span) -> Iterator[str]:
    """Features that are present or absent."""
    between, (up, top, down) = _between(first, second), _path(first.root, second.root)
    lemmas = [token.lemma_.lower() for token in between]
    yield f"order {first.start < second.start}"
    yield f"distance {min(len(between), 8)}"
    yield "between " + " ".join(lemmas)
    yield "tags " + " ".join(token.tag_[:1] for token in between)
    yield "frame " + " ".join(t.lower_ if t.is_stop else t.pos_ for t in between if t.pos_ != "ADJ")
    yield from (f"word {token.lower_}" for token in between)
    yield from (f"stem {token.lower_[:5]}" for token in between)
    yield from (f"bigram {a} {b}" for a, b in pairwise(["<", *lemmas, ">"]))

    for side, span, steps in (("first", first, up), ("second", second, down)):
        head, doc = span.root, span.doc
        yield from (f"{side} {token.lemma_.lower()}" for token in span)
        yield f"either {head.lemma_.lower()}"
        yield f"{side} ends {head.lemma_[-3:]}"
        yield f"{side} ends {head.lemma_[-2:]}"
        yield f"{side} tag {head.tag_}"
        yield f"{side} under {head.dep_} {head.head.lemma_}"
        yield f"{side} after {doc[max(span.start - 1, 0) : span.start].text.lower()}"
        yield f"{side} before {doc[span.end : span.end + 1].text.lower()}"
        yield from (f"{side} step {token.dep_} {token.head.lemma_}" for token in steps)
        yield from (f"{side} has {c.dep_} {c.lemma_}" for c in head.children if c.dep_ == "prep")

    inner = [token.lemma_.lower() for token in [*up, *top, *down][1:-1]]
    yield "path " + " ".join([*(t.dep_ for t in up), "^", *(t.dep_ for t in down)])
    yield "path words " + " ".join(inner)
    yield from (f"on path {lemma}" for lemma in inner)
    yield from (f"path bigram {a} {b}" for a, b in pairwise(["<", *inner, ">"]))


def vectors(first: Span, second: Span) -> NDArray[np.float32]:
    """Word vectors of each span, of what lies between them and of the rest, end to end."""
    between, (up, top, down) = _between(first, second), _path(first.root, second.root)
    inner = [*up, *top, *down][1:-1]
    parts = (
        (1.2, [first.root, *first]),
        (1.2, [second.root, *second]),
        (0.8, between),
        (0.8, inner),
        (0.6, [token for token in inner if token.pos_ != "ADP"]),
        (0.6, [token for token in first.root.sent if not token.is_stop]),
    )
    width = first.vocab.vectors_length
    return np.concatenate([weight * _direction(tokens, width) for weight, tokens in parts])


def _direction(tokens: Sequence[Token], width: int) -> NDArray[np.float32]:
    total = np.zeros(width, np.float32)
    for token in tokens:
        if token.vocab.has_vector(token.orth):
            total += token.vector / (token.vector_norm or 1)
    return total / np.float32(np.linalg.norm(total) or 1)


def _between(first: Span, second: Span) -> list[Token]:
    return list(first.doc[min(first.end, second.end) : max(first.start, second.start)])


def _path(start: Token, end: Token) -> tuple[list[Token], list[Token], list[Token]]:
    """Up from `start`, the ancestor that both share (none across sentences), down to `end`."""
    up, down = [start, *start.ancestors], [end, *end.ancestors]
    top = [token for token in up if token in down][:1]
    return [t for t in up if t not in down], top, [t for t in reversed(down) if t not in up]
