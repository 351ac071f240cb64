"""Trigger words: the spec's seeds, and those that keep company with the table's values."""

from collections.abc import Sequence

import numpy as np

from ietool.arrays import Flags, Ints, distinct
from ietool.discover.sketch import OPENING
from ietool.features.background import background
from ietool.features.terms import TERMS, stem_terms
from ietool.records import Document, Event
from ietool.text.english import FUNCTION_WORDS, WEEKDAYS
from ietool.text.tokens import Tokens, word_stem
from ietool.text.words import folded_words, symbol

MOST = 20
_LIFT = 6
"""How many times as often as news at large the known events must use a word."""


def may_trigger(document: Document, triggers: Sequence[str]) -> bool:
    """A quick look at the opening, with no tokens, that errs toward yes."""
    opening = f"{document.title} {document.text[:OPENING]}".lower()
    return any(word_stem(trigger) in opening for trigger in triggers)


def learn_triggers(tokens: Tokens, owner: Ints, events: Sequence[Event]) -> list[str]:
    """The best first. `owner` gives each case's place in `events`."""
    terms, event = tokens.once(stem_terms), owner[tokens.case].astype(np.int64)
    plain = tokens.where(str.islower) & ~tokens.among(WEEKDAYS) & (terms > 0)
    stating = np.isin(tokens.sentence, tokens.sentence[_values(tokens, event, events)])
    used = np.flatnonzero(plain & stating)
    (seen, counts), (_, reports) = (
        np.unique(distinct(unit[used] * TERMS + terms[used]) % TERMS, return_counts=True)
        for unit in (event, tokens.case.astype(np.int64))
    )
    share = reports / len(owner)
    lift = share / background().share[seen]
    good = (counts >= 3) & (share >= 0.03) & (lift >= _LIFT)
    best = seen[good][np.argsort(-(share * np.log(lift))[good], kind="stable")[:MOST]]
    words: Ints = tokens.word[used]
    forms: list[Ints] = [words[terms[used] == term] for term in best.tolist()]
    return [tokens.folded_words[np.bincount(some).argmax()] for some in forms]


def _values(tokens: Tokens, event: Ints, events: Sequence[Event]) -> Flags:
    """Which tokens are a word of one of their event's values."""
    wanted = [
        number << 32 | symbol(word)
        for number, row in enumerate(events)
        for text in (*row.keys.values(), *(n for c in row.cells.values() for v in c for n in v))
        for word in folded_words(text)
        if word.isalnum() and word not in FUNCTION_WORDS
    ]
    return np.isin(event << 32 | tokens.lower, np.array(wanted, np.int64))
