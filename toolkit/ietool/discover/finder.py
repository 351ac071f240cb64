"""A finder: what a model knows of which documents report an event, and which belong together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ietool import store
from ietool.discover.detect import Detector, learn_detector
from ietool.discover.group import groups
from ietool.discover.pairs import Pairer, learn_pairer
from ietool.discover.sketch import COMPARED, Sketches, beginning, sketch
from ietool.records import Case, Document, Event, Excerpt
from ietool.runtime.cache import digest

MOST_REPORTS = 800
"""More known reports than this would add time and no accuracy."""
_MOST_OF_ONE_EVENT = 12
_MOST_RIVALS = 250


@dataclass(frozen=True)
class Finder:
    detector: Detector
    pairer: Pairer

    @staticmethod
    def learn(seeds: Sequence[str], cases: Sequence[Case], unlinked: Sequence[Document]) -> Finder:
        events, reports, owners = _examples(cases)
        owner = np.array(owners, np.int64)
        detector = learn_detector(seeds, events, reports, owner, unlinked)
        # Reports of unlisted events show how alike the reports of two events can be.
        rivals = list(compress(unlinked, detector.judge(unlinked)))[:_MOST_RIVALS]
        owner = np.append(owner, np.full(len(rivals), -1))
        return Finder(detector, learn_pairer(sketch([*reports, *rivals]), owner))

    def group(self, sketches: Sketches) -> list[list[int]]:
        return groups(len(sketches), *self.pairer.score(sketches))

    def states(self) -> store.States:
        return {"detector": vars(self.detector), "pairer": vars(self.pairer)}

    @staticmethod
    def restore(saved: store.Saved) -> Finder:
        """A model that was saved without a finder still has its spec's triggers."""
        plan, _, states = store.unpack(saved)
        if "detector" not in states:
            return Finder(Detector(plan.triggers), Pairer())
        return Finder(Detector(**states["detector"]), Pairer(**states["pairer"]))


def _examples(cases: Sequence[Case]) -> tuple[list[Event], list[Document], list[int]]:
    """Events, their reports and each report's event, in an order that no id affects."""
    taught = [
        (case.event, [_relevant(excerpt) for excerpt in case.excerpts[:_MOST_OF_ONE_EVENT]])
        for case in cases
        if case.excerpts
    ]
    taught = [(event, sorted(some, key=digest)) for event, some in taught]
    taught.sort(key=lambda pair: digest(pair[1], pair[0].cells))
    events: list[Event] = []
    owners: dict[tuple[str, str], tuple[Document, int]] = {}
    for event, documents in taught:
        fresh = [d for d in documents if (d.title, d.text) not in owners]
        if fresh and len(owners) < MOST_REPORTS:
            owners.update({(d.title, d.text): (d, len(events)) for d in fresh})
            events.append(event)
    return events, [d for d, _ in owners.values()], [owner for _, owner in owners.values()]


def _relevant(excerpt: Excerpt) -> Document:
    document = excerpt.document
    text = "\n\n".join(document.text[s:e] for s, e in excerpt.ranges or [(0, COMPARED)])
    return beginning(replace(document, text=text, title=document.title * excerpt.title))
