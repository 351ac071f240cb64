"""The pieces of a run that a worker can do, with neither the cache nor the index."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
from threadpoolctl import threadpool_limits

from ielang.plan import Plan
from ietool import store
from ietool.evaluate.score import Marks, mark
from ietool.extractor import Extractor
from ietool.features.background import background
from ietool.fill import forest
from ietool.pipeline.notebook import Notebook
from ietool.records import Case
from ietool.results import FilledEvent
from ietool.runtime.cache import Memo
from ietool.runtime.memory import fewer_collections
from ietool.runtime.workers import Workers
from ietool.text import spacy_model
from ietool.text.lexicon import lexicon
from ietool.text.parser import Parser, Parses

type Work = tuple[Sequence[Case], Parses, Notebook | None]


class Trained(NamedTuple):
    saved: store.Saved
    notes: list[str]
    """The trouble that training saw in its data."""


_restore = lru_cache(1)(Extractor.restore)


def warm_up(*, parsing: bool) -> None:
    """A worker loads what it will need while the main process finds candidates."""
    forest.library()
    background()
    lexicon()
    if parsing:
        spacy_model.load_lean()


@fewer_collections()
def learn(
    plan: Plan,
    cases: Sequence[Case],
    parser: Parser,
    memo: Memo | None,
    workers: Workers | None = None,
    meanwhile: Callable[[Extractor], None] = lambda _: None,
) -> bytes:
    with threadpool_limits(1):
        extractor, lesson = Extractor.prepare(plan, cases, parser, memo, workers)
        scores = extractor.fit_model(lesson)
        meanwhile(extractor)  # The aggregator learns mostly on one core.
        extractor.fit_aggregator(lesson, scores)
    return msgspec.msgpack.encode(Trained(extractor.saved(), extractor.notes))


def learn_afar(plan: Plan, job: Work) -> tuple[bytes, Parser, bytes | None]:
    cases, parses, notebook = job
    model = learn(plan, cases, parser := Parser(parses), notebook)
    return model, parser, notebook.changed() if notebook else None


@lru_cache(1)
def _untrained(blank: store.Saved) -> Extractor:
    return Extractor(*store.unpack(blank)[:2])


@fewer_collections()
def read_ahead(blank: store.Saved, cases: Sequence[Case]) -> bytes | None:
    _untrained(blank).read_ahead(cases, notebook := Notebook(None))
    return notebook.changed()


@fewer_collections()
def fill(
    saved: store.Saved, job: Work
) -> tuple[list[FilledEvent], list[Marks], Parser, bytes | None]:
    cases, parses, notebook = job
    reading = _restore(saved).read(cases, parser := Parser(parses), notebook)
    marks = mark(reading.mentions, reading.options, [case.event for case in cases])
    return reading.events(), marks, parser, notebook.changed() if notebook else None
