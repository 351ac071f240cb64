"""Tells the documents that are about something else, so that they fill nothing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ietool.arrays import Flags, Ints, highest
from ietool.discover.background import background
from ietool.discover.sketch import TERMS, stem_terms
from ietool.mentions.table import Mentions
from ietool.text.tokens import Tokens

STRETCH = 120
"""Tokens judged together. One stretch on the subject is enough to keep its document."""
TRIGGER = 3
"""What one of the spec's trigger words adds to its stretch."""
UNRELATED = -7.0
"""A stretch whose words add up to less than this log ratio is about something else."""
TELLING = 0.9
"""So is one in which no single word reaches this."""


@dataclass(frozen=True)
class Relevance:
    """Compares a stretch's words with those of the known events and of news at large."""

    terms: Ints
    counts: Ints
    """By term: how many of the known events' stretches have it."""
    stretches: int

    @staticmethod
    def learn(tokens: Tokens) -> Relevance:
        _, term, first = _stretches(tokens)
        terms, counts = np.unique(term, return_counts=True)
        return Relevance(terms.astype(np.int32), counts.astype(np.int32), len(first))

    def unrelated(self, mentions: Mentions) -> Flags:
        """By token. Where `prefer` or `imply` fires, that counts as a trigger."""
        tokens = mentions.tokens
        if not len(self.terms):
            return np.zeros(len(tokens), bool)
        stretch, term, first = _stretches(tokens)
        at = np.searchsorted(self.terms, term).clip(max=len(self.terms) - 1)
        seen = self.counts[at] * (self.terms[at] == term)
        expected = self.stretches * background().share[term]
        lift = np.log((seen + 1) / (expected + 1))
        tells = lift > min(TELLING, np.log1p(self.stretches / 4))
        score, telling = (np.bincount(stretch, each, len(first)) for each in (lift, tells))

        ruled = mentions.start[(mentions.fired("prefer") | mentions.fired("imply")).any(axis=1)]
        triggers = [start for start, _ in tokens.find(mentions.schema.plan.triggers)]
        cued = np.searchsorted(first, [*ruled, *triggers], side="right") - 1
        score[cued] += TRIGGER
        telling[cued] += TRIGGER
        # A spec that names its triggers expects them, so it takes more to do without.
        on_subject = (score > UNRELATED) & (telling >= (2 if mentions.schema.plan.triggers else 1))
        document = tokens.document_bounds[0]
        return np.asarray(highest(document[first], on_subject, len(tokens))[document] == 0)


def _stretches(tokens: Tokens) -> tuple[Ints, Ints, Ints]:
    """Each distinct pair of a stretch and a term, and the first token of every stretch."""
    starts = (np.arange(len(tokens)) - tokens.document_bounds[0]) % STRETCH == 0
    # A document's last few tokens join the stretch before, since alone they would prove nothing.
    left = tokens.document_bounds[1] - np.arange(len(tokens))
    starts &= (left > STRETCH // 2) | (np.arange(len(tokens)) == tokens.document_bounds[0])
    terms = tokens.once(stem_terms)
    pairs = np.unique(((np.cumsum(starts) - 1) * TERMS + terms)[terms > 0])
    return pairs // TERMS, pairs % TERMS, np.flatnonzero(starts)
