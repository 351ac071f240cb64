"""An extractor: a plan with all that was learned under it. It fills events from their documents."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ielang.plan import Plan
from ietool import plugins, store
from ietool.arrays import Flags, Floats
from ietool.errors import InputError
from ietool.features.hashing import describe
from ietool.features.protocol import FeatureGroup
from ietool.features.roles import skims
from ietool.fill.answers import evidence_of, filled_events
from ietool.fill.links import Linker
from ietool.fill.protocol import Aggregator, Option
from ietool.mentions.confirm import unconfirmed
from ietool.mentions.entities import entity_mentions
from ietool.mentions.propose import propose
from ietool.mentions.schema import Known, Schema, known_names
from ietool.mentions.table import Mentions
from ietool.models.protocol import Lesson, Model
from ietool.records import Case, stories
from ietool.results import Evidence, FilledEvent
from ietool.runtime.cache import Memo, digest
from ietool.runtime.workers import Workers
from ietool.supervise.check import brief_notes
from ietool.supervise.complete import with_internal, with_keys, with_nothing_counted
from ietool.supervise.match import match
from ietool.text.markup import without_markup
from ietool.text.parser import Parser
from ietool.text.skim import skim
from ietool.text.tokens import Tokens
from ietool.text.words import folded_words


@dataclass(frozen=True)
class Reading:
    """All that an extractor made of some cases."""

    mentions: Mentions
    scores: Floats
    unconfirmed: Flags
    options: list[Option]
    linkers: dict[str, Linker]

    def events(self) -> list[FilledEvent]:
        events = filled_events(self.mentions, self.options, self.scores, self.unconfirmed)
        for event, case in zip(events, self.mentions.tokens.cases, strict=True):
            for slot, linker in self.linkers.items():
                event.slots[slot] = tuple(linker.linked(a, case) for a in event.slots[slot])
        return events


class Extractor:
    def __init__(self, plan: Plan, known: Known) -> None:
        """One that has learned nothing yet."""
        self.plan = plan
        self.groups: list[FeatureGroup] = [
            plugins.build("feature_groups", g) for g in plan.features
        ]
        self.model: Model = plugins.build("models", plan.model, self.groups)
        self.aggregator: Aggregator = plugins.build("aggregators", plan.aggregator)
        keys = () if self.model.entities_only or plan.relation else plan.keys
        self.schema = Schema(plan, (*plan.slots, *keys), known)
        self.notes: list[str] = []
        """The trouble that training saw in the data. It is not saved."""

    @cached_property
    def linkers(self) -> dict[str, Linker]:
        linked = [slot for slot in self.plan.slots if slot.link and not slot.internal]
        return {slot.name: Linker.for_slot(self.plan, slot) for slot in linked}

    @property
    def skims(self) -> bool:
        return skims(self.groups)

    @staticmethod
    def prepare(
        plan: Plan,
        cases: Sequence[Case],
        parser: Parser,
        memo: Memo | None = None,
        workers: Workers | None = None,
    ) -> tuple[Extractor, Lesson]:
        """A new extractor, and the mentions and matches that it would learn from."""
        events = [with_keys(case.event) for case in cases]
        # A row that was entered twice must not vouch for its own names.
        once = {(s, digest(e.cells)): e for s, e in zip(stories(cases), events, strict=True)}
        extractor = Extractor(plan, known_names((*plan.slots, *plan.keys), list(once.values())))
        events = with_nothing_counted(events, extractor.schema)
        taught = [
            replace(case, event=with_internal(event, extractor.schema))
            for case, event in zip(cases, events, strict=True)
            if case.excerpts
        ]
        taught.sort(key=_content)
        with extractor._naming_the_culprit(taught, parser), ThreadPoolExecutor(1) as meanwhile:
            tokens = Tokens(taught, memo, workers)
            if tokens.workers.count > 1 and extractor.skims:
                meanwhile.submit(tokens.once, skim)  # A failure is left for learning to meet.
            mentions = extractor.mentions(tokens, parser)
            matches = match(mentions, [case.event for case in taught])
        return extractor, Lesson(mentions, matches, parser)

    @staticmethod
    def train(plan: Plan, cases: Sequence[Case], parser: Parser | None = None) -> Extractor:
        extractor, lesson = Extractor.prepare(plan, cases, parser or Parser())
        extractor.fit_aggregator(lesson, extractor.fit_model(lesson))
        return extractor

    def fit_model(self, lesson: Lesson) -> Floats:
        """Returns the lesson's scores, out of fold."""
        with self._naming_the_culprit(lesson.mentions.tokens.cases, lesson.parser):
            scores = self.model.fit(lesson)
        return np.asarray(scores * ~unconfirmed(lesson.mentions, scores, lesson.parser)[:, None])

    def fit_aggregator(self, lesson: Lesson, scores: Floats) -> None:
        self.aggregator.fit(lesson, scores)
        self.notes = brief_notes(lesson)

    def mentions(self, tokens: Tokens, parser: Parser) -> Mentions:
        if self.model.entities_only:
            return entity_mentions(self.schema, tokens, parser)
        return propose(self.schema, tokens)

    def read(self, cases: Sequence[Case], parser: Parser, memo: Memo | None = None) -> Reading:
        with self._naming_the_culprit(blind := _blind(cases), parser):
            mentions = self.mentions(Tokens(blind, memo), parser)
            scores = self.model.score(mentions, parser) * mentions.allowed
        barred = unconfirmed(mentions, scores, parser)
        options = self.aggregator.aggregate(mentions, scores * ~barred[:, None])
        return Reading(mentions, scores, barred, options, self.linkers)

    def read_ahead(self, cases: Sequence[Case], memo: Memo) -> None:
        """Leaves in the memo the part of `read` that needs nothing learned."""
        with self._naming_the_culprit(blind := _blind(cases), Parser()):
            propose(self.schema, Tokens(blind, memo)).tokens.once(skim)

    def fill(self, cases: Sequence[Case]) -> list[FilledEvent]:
        return self.read(cases, Parser()).events()

    def explain(self, case: Case, slot: str, evidence: Evidence) -> list[tuple[str, float]]:
        """The features of the mention behind some evidence, strongest first, with their weights."""
        reading, number = self.read([case], Parser()), self.schema.number[slot]
        mentions, scores = reading.mentions, reading.scores[:, number]
        for row in np.argsort(-scores, kind="stable").tolist():
            if mentions.slots[row, number] and evidence_of(mentions, row) == evidence:
                weights = self.model.explain(mentions, row, number)
                return sorted(weights, key=lambda pair: -abs(pair[1]))
        return []

    @contextmanager
    def _naming_the_culprit(self, cases: Sequence[Case], parser: Parser) -> Iterator[None]:
        """If a type or a feature group fails, reads each document alone to find which did it."""
        try:
            yield
        except InputError, OSError, MemoryError:
            raise
        except Exception:
            for case in cases:
                for excerpt in case.excerpts:
                    try:
                        alone = self.mentions(Tokens([replace(case, excerpts=(excerpt,))]), parser)
                        list(describe(alone, self.groups))
                    except Exception as error:
                        raise InputError(
                            f"reading it failed with {error!r}",
                            f"document {excerpt.document.id}",
                            "take the document out, or tell the author of the plugin",
                        ) from error
            raise

    def saved(self) -> store.Saved:
        states = {"model": self.model.state(), "aggregator": self.aggregator.state()}
        return store.pack(self.plan, self.schema.known, states)

    def save(self, folder: Path) -> None:
        store.write(self.saved(), folder)

    @staticmethod
    def load(folder: Path | str) -> Extractor:
        return Extractor.restore(store.read(Path(folder)))

    @staticmethod
    def restore(saved: store.Saved) -> Extractor:
        plan, known, states = store.unpack(saved)
        extractor = Extractor(plan, known)
        extractor.model.restore(states["model"])
        extractor.aggregator.restore(states["aggregator"])
        return extractor


def _blind(cases: Sequence[Case]) -> list[Case]:
    """Without their cells, so that none can inform its own prediction."""
    return [replace(case, event=replace(case.event, cells={})) for case in cases]


def _content(case: Case) -> tuple[str, str]:
    """Orders cases, so that no fold depends on the rows' order or ids, or on typography."""
    texts = [excerpt.document.text for excerpt in case.excerpts]
    openings = sorted(folded_words(without_markup(text[:160]))[:12] for text in texts)
    return digest(openings), digest(texts, case.event.cells)
