"""Tells the documents that are about something else, so that they fill nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ietool.arrays import Flags, Floats, Ints, distinct, highest
from ietool.features.background import background
from ietool.features.terms import TERMS, stem_terms
from ietool.mentions.table import Mentions
from ietool.runtime.cache import State
from ietool.supervise.requirements import check_requirements
from ietool.text.patterns import count_triggers, find_triggers
from ietool.text.tokens import Tokens

STRETCH = 120
"""Tokens judged together. One stretch on the subject is enough to keep its document."""
FOREIGN = 0.5
"""How much a word that is rare in the domain counts against. Style alone makes many of them."""
ODDS = {"base": 2.5, "words": 10.5, "core": 1.25, "cues": 3.15, "late": -2.5, "silent": 0.5}
"""Of a stretch being on the subject. They were fitted over five domains, against general news."""
RULE = 0.3
"""What a rule that fires is worth, in triggers. It shows a value, which other subjects have too."""
SURE = 1.5
"""Below these odds a document is doubtful, and its values lose confidence."""
SUREST, MANY = 4.5, 100
"""With no `require`, that many known events may raise `SURE` up to this, if 98% reach it."""
STRAY = -3.5
"""Below these, a document is dropped even from among others that the user assigned."""
NOTE = 40
"""A document with fewer tokens than this is too short to be held to `require`."""
_PADDING, _USUAL_SIZE = 15, 65
"""Evidence is shared out over a stretch's terms and a few more, so that a short one proves less."""


class _Stretches(NamedTuple):
    """Each distinct pair of a stretch and a term, and the first token of every stretch."""

    stretch: Ints
    term: Ints
    first: Ints


@dataclass(frozen=True)
class Relevance:
    """Compares a stretch's words with those of the known events and of news at large."""

    terms: Ints
    counts: Ints
    """By term: how many of the known events' stretches have it."""
    stretches: int
    untriggered: float = 1.0
    """The share of the known events that have no trigger."""
    requirements: Sequence[Sequence[str]] = ()
    """Those of the spec that the known events bear out."""
    sure: float = SURE

    @staticmethod
    def learn(mentions: Mentions) -> Relevance:
        tokens = mentions.tokens
        _, term, first = stretches = _stretches(tokens)
        terms, counts = np.unique(term, return_counts=True)
        triggered = int(np.count_nonzero(count_triggers(tokens, mentions.schema.plan.triggers)))
        untriggered = 1 - triggered / (len(tokens.cases) + 1)
        required = [check.words for check in check_requirements(mentions) if check.holds]
        learned = Relevance(
            terms.astype(np.int32), counts.astype(np.int32), len(first), untriggered, required
        )
        if required or not len(terms):
            return learned
        return replace(learned, sure=learned._reached(mentions, stretches))

    def trust(self, mentions: Mentions) -> Floats:
        """By token: from zero, if its document is about something else, to one."""
        tokens, plan = mentions.tokens, mentions.schema.plan
        if plan.relation:  # Any text may state a relation.
            return np.ones(len(tokens))
        stretches, document = _stretches(tokens), tokens.document_bounds[0]
        odds, first = self._odds(mentions, stretches), stretches.first
        odds = np.where(self._wanting(tokens, first), odds.clip(max=0), odds)
        own = highest(document[first], odds, len(tokens), -np.inf)[document]
        # A search may bring in strays. A document that the user assigned may lean on its fellows.
        if plan.documents.mode != "mentioning":
            best = highest(tokens.case[first], odds, len(tokens.cases) + 1, -np.inf)
            own = np.where(own > STRAY, best[tokens.case], own)
        return np.asarray((own / self.sure).clip(0, 1))

    def _reached(self, mentions: Mentions, stretches: _Stretches) -> float:
        """Each known event is judged as a new one would be: by the words of the others."""
        cases, case = np.unique(mentions.tokens.case[stretches.first], return_inverse=True)
        if len(cases) < MANY:
            return SURE
        pairs = case[stretches.stretch] * TERMS + stretches.term
        _, pair, own = np.unique(pairs, return_inverse=True, return_counts=True)
        best = highest(case, self._odds(mentions, stretches, own[pair]), len(cases), -np.inf)
        return round(float(np.quantile(best, 0.02, method="lower").clip(SURE, SUREST)), 2)

    def _odds(self, mentions: Mentions, stretches: _Stretches, unseen: Ints | int = 0) -> Floats:
        """By stretch: the log odds that it is on the subject. `unseen` is taken off each count."""
        stretch, term, first = stretches
        if not len(self.terms):
            return np.full(len(first), SURE)
        tokens, triggers = mentions.tokens, mentions.schema.plan.triggers
        size = np.bincount(stretch, minlength=len(first)) + _PADDING
        at = np.searchsorted(self.terms, term).clip(max=len(self.terms) - 1)
        seen = self.counts[at] * (self.terms[at] == term) - unseen
        lift = self._lift(term, seen)
        usual = self._core(self.terms, self.counts) @ self.counts / self.stretches
        core = np.bincount(stretch, self._core(term, seen), len(first)) * _USUAL_SIZE / size

        found, document = find_triggers(tokens, triggers), tokens.document_bounds[0]
        ruled = mentions.start[(mentions.fired("prefer") | mentions.fired("imply")).any(axis=1)]
        cues, rules = _count(found, first), _count(ruled, first)
        signs = {
            "base": 1,
            "words": np.bincount(stretch, np.maximum(lift, FOREIGN * lift), len(first)) / size,
            "core": np.log(0.05 + core / usual) if usual else 0,
            # A spec that names its triggers expects them, so it takes more to do without.
            "cues": np.log1p(cues + RULE * (rules > 0)) - 0.5 * bool(triggers),
            "late": first != document[first],
            "silent": np.log(self.untriggered) * ~np.isin(document[first], document[found]),
        }
        return np.asarray(sum(weight * signs[name] for name, weight in ODDS.items()))

    def _wanting(self, tokens: Tokens, first: Ints) -> Flags:
        """By stretch: whether it lacks every word of some requirement."""
        start, end = (bound[first] for bound in tokens.document_bounds)
        lacks = [_count(find_triggers(tokens, words), first) == 0 for words in self.requirements]
        return np.asarray(np.any(lacks, axis=0) & (end - start >= NOTE))

    def _lift(self, terms: Ints, seen: Ints) -> Floats:
        """The log of how many times as often the known events use each term as news at large."""
        return np.asarray(np.log((seen + 1) / (self.stretches * background().share[terms] + 1)))

    def _core(self, terms: Ints, seen: Ints) -> Floats:
        """How much each term is the subject's own: common in it, and rare elsewhere."""
        common = np.sqrt(np.maximum(seen - 1, 0) / self.stretches)
        return np.asarray(common * np.maximum(self._lift(terms, seen) - 1, 0))


def _count(places: Ints, first: Ints) -> Ints:
    """By stretch: how many of the places lie in it."""
    return np.bincount(np.searchsorted(first, places, "right") - 1, minlength=len(first))


def _stretches(tokens: Tokens) -> _Stretches:
    found = tokens.recall(lambda: _find_stretches(tokens), reads=lambda: "stretches")
    return _Stretches(found["pairs"] // TERMS, found["pairs"] % TERMS, found["first"])


def _find_stretches(tokens: Tokens) -> State:
    starts = (np.arange(len(tokens)) - tokens.document_bounds[0]) % STRETCH == 0
    # A document's last few tokens join the stretch before, since alone they would prove nothing.
    left = tokens.document_bounds[1] - np.arange(len(tokens))
    starts &= (left > STRETCH // 2) | (np.arange(len(tokens)) == tokens.document_bounds[0])
    terms = tokens.once(stem_terms)
    pairs = distinct(((np.cumsum(starts) - 1) * TERMS + terms)[terms > 0])
    return {"pairs": pairs, "first": np.flatnonzero(starts)}
