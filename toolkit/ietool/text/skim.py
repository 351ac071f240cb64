"""Guesses a sentence's tags, dependencies and entities, at a small part of a parse's cost.

The guesser is a small convolutional network. `benchmarks/skim.py` taught it to imitate
en_core_web_md (Explosion, MIT) on English Wikinews (by its contributors, CC BY 2.5). It also saw
that text in capitals, where spaCy itself is lost.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from ietool import store
from ietool.arrays import Flags, Floats, Ints, places_in_runs, run_starts
from ietool.runtime.cache import State
from ietool.text import spacy_model
from ietool.text.lexicon import lexicon
from ietool.text.parser import Syntax
from ietool.text.sentences import Gap
from ietool.text.tokens import Tokens, word_shape
from ietool.text.words import symbol

BUCKETS = 1 << 15
STRIDES = (1, 2, 4, 1)
"""How far to each side each layer looks."""
REACH = 10
"""Heads that are farther than this from their word all count as this far."""
_BATCH, _PIECE = 2048, 4096
"""The tokens that are scored together, and the sentences in one piece of work."""
_NAMED = ("tag", "relation", "label")

Array = Any
"""NumPy's here, and PyTorch's in training."""


class Scores(NamedTuple):
    """By sentence, token and choice."""

    tag: Array
    relation: Array
    label: Array
    opens: Array
    """Whether the token is the first of an entity."""
    head: Array


class _Text(NamedTuple):
    """All that a worker needs of some tokens."""

    words: Floats
    word: Ints
    looks: Ints
    sentence_start: Ints


def skim(tokens: Tokens) -> Syntax:
    """For `tokens.once`."""
    best = Scores(**tokens.recall(lambda: _best_choices(tokens), reads=lambda: "skim"))
    guess, real = Syntax(tokens), tokens.passage >= 0
    guess.parsed[:] = True
    guess.head[real] = (tokens.sentence_start[tokens.sentence] + best.head)[real]
    for name in _NAMED:
        symbols = np.array(guess.symbols(_weights()[name].tolist()), np.uint32)
        setattr(guess, name, symbols[getattr(best, name)] * real)
    guess.label *= (named := best.label > 0)
    opens = run_starts(best.label, tokens.sentence) | (best.opens > 0)
    edges, entity = np.append(np.flatnonzero(opens), len(tokens)), np.cumsum(opens) - 1
    guess.entity_start[named] = edges[entity[named]]
    guess.entity_end[named] = edges[entity[named] + 1]
    return guess


def skimmed_names() -> dict[int, str]:
    """The tags, relations and labels behind a skim's symbols."""
    return {symbol(name): name for kind in _NAMED for name in _weights()[kind].tolist()}


def _best_choices(tokens: Tokens) -> State:
    weights = _weights()
    words = embed(weights, *word_inputs(tokens, vectors=weights["model"] == spacy_model.identity()))
    looks = look_ids(tokens, tokens.shouting)
    starts = tokens.sentence_start
    sentences = np.flatnonzero(tokens.passage[starts[:-1]] >= 0)
    by_length = sentences[np.argsort(np.diff(starts)[sentences], kind="stable")]
    pieces = (by_length[at : at + _PIECE] for at in range(0, len(by_length), _PIECE))
    text = _Text(words, tokens.word, looks, starts)
    best = np.zeros((len(Scores._fields), len(tokens)), np.uint8)  # No sentence is longer.
    for places, choices in tokens.workers.map(_choose, pieces, shared=text):
        best[:, places] = choices
    return dict(zip(Scores._fields, best, strict=True))


def _choose(text: _Text, sentences: Ints) -> tuple[Ints, Ints]:
    """The sentences' tokens, and the best of each kind of choice for them."""
    weights, places, choices = _weights(), [], []
    for grid in sentence_grids(text.sentence_start, sentences, _BATCH):
        found = score(weights, text.words[text.word[grid]] + weights["table"][text.looks[grid]])
        places.append(grid.ravel())
        choices.append([scores.argmax(axis=-1).ravel() for scores in found])
    return np.concatenate(places), np.hstack(choices).astype(np.uint8)


def word_inputs(tokens: Tokens, *, vectors: bool) -> tuple[Floats, Ints]:
    """By distinct word: its vector, and the table's rows for its spelling and its endings."""
    words = tokens.folded_words
    rows = [[symbol(w), symbol(f"-{w[-3:]}"), symbol(f"--{w[-2:]}")] for w in words]
    return lexicon().vectors[lexicon().rows_of(words) * vectors], np.array(rows) % BUCKETS


def look_ids(tokens: Tokens, shouting: Flags) -> Ints:
    """By token: the table's row for its shape, and for whether a space precedes it."""
    capitals = tokens.symbols(lambda word: f"!{word_shape(word.upper())}")
    shape = np.where(shouting, capitals, tokens.symbols(lambda word: f"={word_shape(word)}"))
    glued = (tokens.gap == Gap.NONE) & ~run_starts(tokens.sentence)
    return np.asarray((shape % BUCKETS + glued) % BUCKETS, np.int32)


def sentence_grids(starts: Ints, sentences: Ints, size: int) -> Iterator[Ints]:
    """Batches of about `size` tokens, a row a sentence. Equal lengths make padding needless."""
    first, length = starts[sentences], starts[sentences + 1] - starts[sentences]
    order = np.argsort(length, kind="stable")
    places = places_in_runs(run_starts(length[order]))
    for batch in np.split(order, np.flatnonzero(places % (size // length[order]) == 0))[1:]:
        yield first[batch, None] + np.arange(length[batch[0]])


def embed(weights: Mapping[str, Array], vectors: Array, rows: Array) -> Array:
    return vectors @ weights["vector"] + weights["table"][rows].sum(-2)


def score(weights: Mapping[str, Array], states: Array) -> Scores:
    """`states` are embedded tokens, by sentence and place."""
    count, length, width = states.shape

    def through(name: str) -> Array:
        return (states.reshape(-1, width) @ weights[name]).reshape(count, length, -1)

    for layer, stride in enumerate(STRIDES):
        mixed = through(f"own{layer}") + weights[f"bias{layer}"]
        mixed[:, stride:] += through(f"left{layer}")[:, :-stride]
        mixed[:, :-stride] += through(f"right{layer}")[:, stride:]
        states = states + mixed.clip(min=0)

    place = np.arange(length)[:, None]
    offset = (place.T - place).clip(-REACH, REACH) + REACH
    head = through("asks") @ through("offers").mT + through("offset")[:, place, offset]
    return Scores._make([*(through(f"to {name}") for name in Scores._fields[:-1]), head])


@cache
def _weights() -> dict[str, Any]:
    arrays = store.unpack_arrays(files(__package__).joinpath("skim.npz").read_bytes())
    halves = {name: array for name, array in arrays.items() if array.dtype == np.float16}
    return arrays | {name: array.astype(np.float32) for name, array in halves.items()}
