"""What `ietool run` and `ietool extract` do, for programs. Nothing here prints."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ielang.plan import Plan
from ietool import store
from ietool.errors import InputError
from ietool.pipeline.stamp import stamp
from ietool.report.results import Results
from ietool.retrieve.index import Index
from ietool.runtime.cache import DEFAULT_FOLDER, Cache
from ietool.runtime.progress import Progress, silent
from ietool.runtime.workers import Workers
from ietool.specs import load_plan
from ietool.text import spacy_model

if TYPE_CHECKING:
    from ietool.pipeline.job import Job

type Place = str | Path

SMALL_CORPUS = 400
"""Below this many documents, starting workers takes longer than training once."""


@dataclass(frozen=True, kw_only=True)
class Resources:
    """Where work is done and remembered. None of this changes a result."""

    workers: int | None = None
    """Local processes. By default, one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, to work there instead."""
    cache: Place = DEFAULT_FOLDER
    progress: Progress = silent


def run(
    spec: Place | Plan,
    *,
    events: Place | None = None,
    corpus: Place | Sequence[Place] = (),
    out: Place | None = None,
    model: str | None = None,
    resources: Resources | None = None,
) -> Results:
    """Learn from the known rows, fill the others, and score those that hold answers.

    `spec` is a path or a bundled domain's name. Results go to `out`, or else to `out/<name>`.
    """
    if isinstance(spec, Plan):
        plan, name = spec, spec.domain
    else:
        table = None if events is None else Path(events)
        plan, name = (
            load_plan(spec, events=table, corpus=_paths(corpus), model=model),
            Path(spec).stem,
        )
    folder, resources = Path(out or Path("out", name)), resources or Resources()
    if not plan.events.path and plan.documents.mode != "discovered":
        remedy = 'add `events "table.csv"` to the spec, or pass --events'
        raise InputError("there is no table of events", name, remedy)
    with _open(plan, resources) as (cache, index):
        inputs = stamp(plan, index.digest)
        with suppress(InputError, OSError):  # Results that cannot be read are simply made again.
            last = Results.open(folder)
            if last.stamp == inputs and cache.get("runs", inputs) and last.intact():
                return last
        with _job(plan, resources, cache, index) as job:
            job.run(folder, inputs)
        cache.put("runs", inputs, b"done")
    return Results.open(folder)


def extract(
    model: Place,
    *,
    corpus: Place | Sequence[Place],
    out: Place,
    events: Place | None = None,
    resources: Resources | None = None,
) -> Results:
    """Fill every row of a table with a saved model. With no table, find the events too."""
    saved = store.read(Path(model))
    plan = saved.plan
    plan = replace(
        plan,
        events=replace(plan.events, path=None if events is None else str(Path(events).absolute())),
        corpus=replace(plan.corpus, paths=tuple(str(path.absolute()) for path in _paths(corpus))),
    )
    with open_job(plan, resources) as job:
        job.extract(saved, Path(out))
    return Results.open(Path(out))


@contextmanager
def open_job(plan: Plan, resources: Resources | None = None) -> Iterator[Job]:
    """The indexed corpus, the cache and the workers, for work other than a plain run."""
    resources = resources or Resources()
    with _open(plan, resources) as (cache, index), _job(plan, resources, cache, index) as job:
        yield job


@contextmanager
def _open(plan: Plan, resources: Resources) -> Iterator[tuple[Cache, Index]]:
    if not plan.corpus.paths:
        remedy = 'add `corpus "news/"` to the spec, or pass --corpus'
        raise InputError("there is no corpus", plan.domain, remedy)
    spacy_model.folder()  # If it cannot be had, say so before any long work.
    resources.progress("indexing", 0, None)
    with Cache(Path(resources.cache)) as cache, Index.open(cache.folder, plan.corpus) as index:
        resources.progress("indexing", len(index), len(index))
        yield cache, index


@contextmanager
def _job(plan: Plan, resources: Resources, cache: Cache, index: Index) -> Iterator[Job]:
    from ietool.pipeline.job import Job
    from ietool.pipeline.workshop import Workshop

    slight = len(index) < SMALL_CORPUS
    with Workers(resources.workers, scheduler=resources.scheduler, slight=slight) as workers:
        yield Job(plan, index, Workshop(cache, workers, resources.progress))


def _paths(corpus: Place | Sequence[Place]) -> list[Path]:
    return [Path(corpus)] if isinstance(corpus, str | Path) else [Path(path) for path in corpus]
