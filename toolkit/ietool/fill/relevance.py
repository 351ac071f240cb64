"""Tells the documents that are about something else, so that they fill nothing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ietool.arrays import Flags, Ints, highest
from ietool.features.background import background
from ietool.features.terms import TERMS, stem_terms
from ietool.mentions.table import Mentions
from ietool.runtime.cache import State
from ietool.text.patterns import find_triggers
from ietool.text.tokens import Tokens

STRETCH = 120
"""Tokens judged together. One stretch on the subject is enough to keep its document."""
FOREIGN = 0.5
"""How much a word that is rare in the domain counts against. Style alone makes many of them."""
CUE = 12.0
"""What a trigger, or a `prefer` or `imply` rule that fires, adds to its stretch."""
TELLING = 0.9
"""A stretch on the subject has a word or two whose log ratio reaches this."""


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
        """By token."""
        tokens = mentions.tokens
        if not len(self.terms) or mentions.schema.plan.relation:  # Any text may state a relation.
            return np.zeros(len(tokens), bool)
        stretch, term, first = _stretches(tokens)
        at = np.searchsorted(self.terms, term).clip(max=len(self.terms) - 1)
        seen = self.counts[at] * (self.terms[at] == term)
        lift = np.log((seen + 1) / (self.stretches * background().share[term] + 1))
        score = np.bincount(stretch, np.maximum(lift, FOREIGN * lift), len(first)).astype(float)
        telling = np.bincount(
            stretch[lift > min(TELLING, np.log1p(self.stretches / 4))], minlength=len(first)
        )

        triggers = mentions.schema.plan.triggers
        ruled = mentions.start[(mentions.fired("prefer") | mentions.fired("imply")).any(axis=1)]
        cued = (
            np.searchsorted(first, np.append(ruled, find_triggers(tokens, triggers)), "right") - 1
        )
        score[cued] += CUE
        # A spec that names its triggers expects them, so it takes more to do without.
        on_subject = (score > 0) & (telling >= (2 if triggers else 1))
        on_subject[cued] = score[cued] > 0
        # A search may bring in strays. Documents that the user assigned stand or fall together.
        searched = mentions.schema.plan.documents.mode == "mentioning"
        unit = tokens.document_bounds[0] if searched else tokens.case + 1
        return np.asarray(highest(unit[first], on_subject, len(tokens))[unit] == 0)


def _stretches(tokens: Tokens) -> tuple[Ints, Ints, Ints]:
    """Each distinct pair of a stretch and a term, and the first token of every stretch."""
    found = tokens.recall(lambda: _find_stretches(tokens), reads=lambda: "stretches")
    return found["pairs"] // TERMS, found["pairs"] % TERMS, found["first"]


def _find_stretches(tokens: Tokens) -> State:
    starts = (np.arange(len(tokens)) - tokens.document_bounds[0]) % STRETCH == 0
    # A document's last few tokens join the stretch before, since alone they would prove nothing.
    left = tokens.document_bounds[1] - np.arange(len(tokens))
    starts &= (left > STRETCH // 2) | (np.arange(len(tokens)) == tokens.document_bounds[0])
    terms = tokens.once(stem_terms)
    pairs = np.unique(((np.cumsum(starts) - 1) * TERMS + terms)[terms > 0])
    return {"pairs": pairs, "first": np.flatnonzero(starts)}
