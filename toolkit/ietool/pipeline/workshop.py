"""Trains and fills with the help of the cache and the workers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.metadata import version
from itertools import chain, islice
from typing import NamedTuple

import msgspec

from ielang.plan import Plan
from ietool import store
from ietool.evaluate.score import Marks
from ietool.extractor import Extractor
from ietool.models.protocol import State
from ietool.pipeline import tasks
from ietool.pipeline.notebook import Notebook
from ietool.pipeline.stamp import software, used_files
from ietool.pipeline.tasks import Trained
from ietool.records import Case, Document
from ietool.results import FilledEvent
from ietool.runtime.cache import Cache, digest
from ietool.runtime.progress import Progress
from ietool.runtime.workers import Workers
from ietool.text import spacy_model
from ietool.text.parser import Parse, Parser, Parses

BATCH = 250_000
"""Characters filled in one piece of work. Batches do not depend on the number of workers."""
AHEAD = 16
"""The most batches that are read ahead."""
WORTH_WORKERS = 200_000
"""Models that together learn from fewer characters are done before workers have started."""
SIDE_BY_SIDE = 3_000_000
"""Models that learn from more characters than this take turns, since each needs much memory."""


class Filled(NamedTuple):
    case: Case
    event: FilledEvent
    marks: Marks


@dataclass
class Workshop:
    cache: Cache
    workers: Workers
    progress: Progress
    sentences_parsed: int = 0
    _upcoming: list[list[Case]] = field(default_factory=list)
    _ahead: dict[str, Callable[[], bytes | None]] = field(default_factory=dict)
    """By batch: a call that waits for the notebook of a worker that is reading it ahead."""

    def announce(self, cases: Iterable[Case]) -> Iterator[Case]:
        """Gives back the cases to fill. Idle workers start on the first while a model learns."""
        batches = _batches(cases)
        self._upcoming = list(islice(batches, AHEAD))
        return chain.from_iterable(chain(self._upcoming, batches))

    def expect(self, lessons: Sequence[Sequence[Case]]) -> None:
        """Even a small corpus is worth workers if it is learned several times over."""
        if sum(map(_size, chain(*lessons))) > WORTH_WORKERS:
            self.workers.call_up()

    def train(self, plan: Plan, cases: Sequence[Case]) -> store.Saved:
        return self.train_each(plan, cases)[0].saved

    def train_each(self, plan: Plan, *lessons: Sequence[Case]) -> list[Trained]:
        """One model for each lesson. Small ones train side by side on the workers."""
        keys = [_model_key(plan, cases) for cases in lessons]
        models = self.cache.get_many("models", keys)
        new = {key: cases for key, cases in zip(keys, lessons, strict=True) if key not in models}
        small = all(sum(map(_size, cases)) <= SIDE_BY_SIDE for cases in new.values())
        if len(new) > 1 and small and self.workers.count > 1:
            learned = self._side_by_side(plan, list(new.values()))
        else:
            learned = (self._alone(plan, cases) for cases in new.values())
        for done, key in enumerate(new):
            self.progress("learning", done, len(new))
            models[key] = next(learned)
            self.cache.put("models", key, models[key])
            self.progress("learning", done + 1, len(new))
        return [msgspec.msgpack.decode(models[key], type=Trained) for key in keys]

    def _alone(self, plan: Plan, cases: Sequence[Case]) -> bytes:
        parser = self.parser(cases)
        if cases:
            self.workers.start(
                partial(tasks.warm_up, parsing=plan.model.parameters.get("parse") != 0)
            )
        memo = partial(self._memo, used_files(plan))
        model = tasks.learn(plan, cases, parser, memo, self.workers, meanwhile=self._read_ahead)
        self.keep(parser)
        return model

    def _read_ahead(self, extractor: Extractor) -> None:
        batches, self._upcoming = self._upcoming, []
        if self.workers.count > 1 and extractor.skims and not extractor.model.entities_only:
            blank = store.pack(extractor.plan, extractor.schema.known, {})
            files = used_files(extractor.plan)
            for batch in batches:
                if not self.cache.get("batches", key := digest(software(), files, batch)):
                    self._ahead[key] = self.workers.soon(tasks.read_ahead, blank, batch)

    def _side_by_side(self, plan: Plan, lessons: Sequence[Sequence[Case]]) -> Iterator[bytes]:
        files = used_files(plan)
        keys = [digest(software(), files, cases) for cases in lessons]
        jobs = (
            (cases, self._cached_parses(cases), Notebook(self.cache.get("lessons", key)))
            for cases, key in zip(lessons, keys, strict=True)
        )
        learned = self.workers.map(tasks.learn_afar, jobs, shared=plan)
        for key, (model, parser, noted) in zip(keys, learned, strict=True):
            self.keep(parser)
            if noted:
                self.cache.put("lessons", key, noted)
            yield model

    def fill(
        self, saved: store.Saved, cases: Iterable[Case], total: int, *, remember: bool = True
    ) -> Iterator[Filled]:
        """Streams: only the batches that the workers hold are in memory.

        With `remember`, each batch's stages are cached, to be filled again after an edit.
        """
        sent: deque[tuple[list[Case], str]] = deque()
        files = used_files(saved.plan)

        def jobs() -> Iterator[tasks.Work]:
            for batch in _batches(cases):
                sent.append((batch, key := digest(software(), files, batch) if remember else ""))
                earlier = self._ahead.pop(key, partial(self.cache.get, "batches", key))
                notebook = Notebook(earlier()) if remember else None
                yield batch, self._cached_parses(batch), notebook

        done = 0
        for events, marks, parser, noted in self.workers.map(tasks.fill, jobs(), shared=saved):
            batch, key = sent.popleft()
            self.keep(parser)
            if noted:
                self.cache.put("batches", key, noted)
            self.progress("filling", done := done + len(events), total)
            yield from map(Filled, batch, events, marks, strict=True)

    def parser(self, cases: Sequence[Case]) -> Parser:
        """One that knows the cached parses of these cases, and makes new ones on the workers."""
        return Parser(self._cached_parses(cases), self._spread)

    def keep(self, parser: Parser) -> None:
        grown = parser.grown.values()
        entries = {_parse_key(d): msgspec.msgpack.encode(parser.parses[d.id]) for d in grown}
        self.cache.put_many("parses", entries)
        self.sentences_parsed += parser.sentences_parsed
        parser.grown, parser.sentences_parsed = {}, 0

    def _spread(
        self, parse: Callable[[Sequence[str]], list[Parse]], chunks: list[list[str]]
    ) -> Iterator[list[Parse]]:
        for done, parses in enumerate(self.workers.map(parse, chunks), 1):
            self.progress("parsing", done, len(chunks))
            yield parses

    def _cached_parses(self, cases: Sequence[Case]) -> Parses:
        keys = {e.document.id: _parse_key(e.document) for case in cases for e in case.excerpts}
        found = self.cache.get_many("parses", list(keys.values()))
        decode = msgspec.msgpack.Decoder(dict[str, Parse]).decode
        return {document: decode(found[key]) for document, key in keys.items() if key in found}

    def _memo(self, files: str, key: str, work: Callable[[], State]) -> State:
        key = digest(software(), files, key)
        if found := self.cache.get("stages", key):
            return store.unpack_arrays(found)
        self.cache.put("stages", key, store.pack_arrays(state := work()))
        return state


def _model_key(plan: Plan, cases: Sequence[Case]) -> str:
    return digest(software(), store.portable(plan), used_files(plan), cases)


def _parse_key(document: Document) -> str:
    """Parses are stored by their sentence's text, so they outlast a change to our own code."""
    return digest(Parse.__struct_fields__, _spacy(), document.title, document.text)


@cache
def _spacy() -> str:
    return f"{spacy_model.identity()} {version('spacy')}"


def _size(case: Case) -> int:
    return 500 + sum(len(excerpt.document.text) for excerpt in case.excerpts)


def _batches(cases: Iterable[Case]) -> Iterator[list[Case]]:
    batch: list[Case] = []
    size = 0
    for case in cases:
        batch.append(case)
        size += _size(case)
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
