"""Learns a finder and reads a whole corpus with it, helped by the cache and the workers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched, islice
from typing import NamedTuple

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from ielang.plan import Plan
from ietool import store
from ietool.discover import trained
from ietool.discover.detect import DOUBTFUL, REPORT, Detector
from ietool.discover.finder import Finder
from ietool.discover.group import groups
from ietool.discover.sketch import Sketches, beginning, fingerprint, sketch
from ietool.discover.triggers import may_trigger
from ietool.errors import InputError
from ietool.pipeline.stamp import software, used_files
from ietool.pipeline.workshop import Workshop
from ietool.records import Case, Document
from ietool.retrieve.index import Index
from ietool.runtime.cache import digest

_MOST_UNLINKED = 1000
_MOST_SKIMMED = 10_000
_BATCH = 500


class Group(NamedTuple):
    """The documents of one event, oldest first."""

    documents: tuple[str, ...]
    fingerprints: tuple[str, ...]
    doubtful: bool


class _Found(NamedTuple):
    day: int
    fingerprint: str
    document: str
    grade: int


@dataclass(frozen=True)
class Survey:
    plan: Plan
    index: Index
    workshop: Workshop

    def finder(self, cases: Sequence[Case]) -> Callable[[], Finder]:
        """Starts learning, on a worker if there is one. The call returned waits for the finder."""
        plan, cache = self.plan, self.workshop.cache
        taught = [(c.event.keys, c.event.cells, _stretches(c)) for c in cases]
        key = digest(software(), plan.triggers, self.index.digest, taught)
        if found := cache.get("finders", key):
            return partial(Finder.restore, msgspec.msgpack.decode(found, type=store.Saved))
        unlinked = self._unlinked(cases) if cases else []
        learned = self.workshop.workers.soon(_learn, plan.triggers, cases, unlinked)

        def kept() -> Finder:
            saved = store.pack(plan, {}, (finder := learned()).states())
            cache.put("finders", key, msgspec.msgpack.encode(saved))
            return finder

        return kept

    def groups(self, finder: Finder) -> list[Group]:
        """Only the sketches of likely reports are held, and never the corpus."""
        plan, cache = self.plan, self.workshop.cache
        if not (finder.detector.knows_something or "triggers" in plan.components):
            problem = "there are neither triggers nor known events with documents to find events by"
            raise InputError(problem, plan.domain, 'add words that report one: `triggers "..."`')
        key = digest(software(), finder.states(), used_files(plan), self.index.digest)
        if cached := cache.get("groups", key):
            return msgspec.msgpack.decode(cached, type=list[Group])
        found, sketches = self._scan(finder.detector)
        scored = finder.pairer.score(sketches)
        if "coreference" in plan.components:
            names = [each.document for each in found]
            members = trained.groups(plan, finder.detector.triggers, self.index, names, *scored)
        else:
            members = groups(len(found), *scored)
        events = [
            Group(
                tuple(found[row].document for row in rows),
                tuple(found[row].fingerprint for row in rows),
                doubtful=grade < REPORT,
            )
            for rows in members
            if (grade := max(found[row].grade for row in rows)) >= DOUBTFUL
        ]
        cache.put("groups", key, msgspec.msgpack.encode(events))
        return events

    def _scan(self, detector: Detector) -> tuple[list[_Found], Sketches]:
        """Ordered by date and content, so that ids and files have no say in the grouping."""
        openings, done = ((d.id, beginning(d)) for d in self.index.stream()), 0
        batches = batched(openings, _BATCH, strict=False)
        shared = (detector, self.plan.components.get("triggers"))
        found, parts = list[_Found](), [sketch([])]
        for some, part in self.workshop.workers.map(_scan_batch, batches, shared=shared):
            found += some
            parts.append(part)
            done = min(done + _BATCH, len(self.index))
            self.workshop.progress("discovering", done, len(self.index))
        order = sorted(range(len(found)), key=found.__getitem__)
        return [found[row] for row in order], Sketches.join(parts).select(np.array(order, np.int64))

    def _unlinked(self, cases: Sequence[Case]) -> list[Document]:
        """A sample of the documents that no known event has.

        It favours those with a trigger, since they are the hard ones to tell from reports.
        """
        linked = {excerpt.document.id for case in cases for excerpt in case.excerpts}
        size, triggers = len(self.index) - len(linked), self.plan.triggers
        step = size // (_MOST_SKIMMED if triggers else _MOST_UNLINKED) + 1
        names = islice((name for name in self.index.ids() if name not in linked), 0, None, step)
        every = size // step // _MOST_UNLINKED + 1
        hard, plain = list[Document](), list[Document]()
        for at, name in enumerate(names):
            (document,) = self.index.documents([name])
            if len(hard) < _MOST_UNLINKED and may_trigger(document, triggers):
                hard.append(beginning(document))
            elif at % every == 0:
                plain.append(beginning(document))
        return sorted([*hard, *plain], key=fingerprint)


def _learn(triggers: Sequence[str], cases: Sequence[Case], unlinked: Sequence[Document]) -> Finder:
    with threadpool_limits(1):
        return Finder.learn(triggers, cases, unlinked)


def _stretches(case: Case) -> object:
    return [(excerpt.document.id, excerpt.ranges, excerpt.title) for excerpt in case.excerpts]


def _scan_batch(
    shared: tuple[Detector, str | None], batch: Sequence[tuple[str, Document]]
) -> tuple[list[_Found], Sketches]:
    (detector, tagger), documents = shared, [document for _, document in batch]
    grades = detector.judge(documents, trained.trigger_counter(tagger) if tagger else None)
    kept = [(*pair, grade) for pair, grade in zip(batch, grades.tolist(), strict=True) if grade]
    found = [
        _Found(d.date.toordinal() if d.date else 0, fingerprint(d), name, grade)
        for name, d, grade in kept
    ]
    return found, sketch([document for _, document, _ in kept])
