"""Writing a folder of results: all at once, and never over a file of the user's."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from ielang.plan import Plan
from ietool.errors import InputError
from ietool.fill.corrections import Corrections
from ietool.records import Document
from ietool.report.changes import change_rows
from ietool.report.lines import document_line, event_line, scratch_database, scratch_faults
from ietool.report.manifest import (
    CHANGES,
    DOCUMENTS,
    EVENTS,
    FORMAT,
    MANIFEST,
    MODEL,
    REPORT,
    REVIEW,
    TABLE,
    Manifest,
)
from ietool.report.page import write_page
from ietool.report.placing import place
from ietool.report.results import Results
from ietool.report.review import review_rows
from ietool.report.sheets import write_csv
from ietool.results import Evaluation, FilledEvent
from ietool.runtime.atomic import atomic_folder
from ietool.runtime.stored import NewerFormat


class ResultsWriter:
    """Takes a run's events one at a time, and holds none of them."""

    def __init__(self, staging: Path, plan: Plan) -> None:
        self.model_folder = staging / MODEL
        self.model_folder.mkdir()
        self.evaluation: Evaluation | None = None
        self.notes: tuple[str, ...] = ()
        self.stamp = ""
        self.count = 0
        self._internal = {slot.name for slot in plan.slots if slot.internal}
        self._events = (staging / EVENTS).open("wb")
        self._documents = (staging / DOCUMENTS).open("wb")
        self._seen = scratch_database(self, "CREATE TABLE seen (id PRIMARY KEY) WITHOUT ROWID")

    def add(self, event: FilledEvent, documents: Iterable[Document]) -> None:
        public = replace(
            event,
            slots={s: found for s, found in event.slots.items() if s not in self._internal},
            rivals={s: found for s, found in event.rivals.items() if s not in self._internal},
            lost={s: stage for s, stage in event.lost.items() if s not in self._internal},
        )
        self._events.write(event_line(public))
        self.count += 1
        for document in documents:
            if self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", (document.id,)).rowcount:
                self._documents.write(document_line(document))

    def close(self) -> None:
        with self._events, self._documents:
            pass


@contextmanager
def write_results(folder: Path, plan: Plan) -> Iterator[ResultsWriter]:
    """Replaces the results in `folder` when the block ends, or leaves them if it raises."""
    _earlier_manifest(folder)
    owned = {MANIFEST}
    with scratch_faults(), atomic_folder(folder, owned=owned) as staging:
        with closing(ResultsWriter(staging, plan)) as writer:
            yield writer
        if not any(writer.model_folder.iterdir()):
            writer.model_folder.rmdir()
        manifest = Manifest(
            FORMAT, writer.stamp, writer.count, writer.notes, {}, plan, writer.evaluation
        )
        earlier = _earlier_manifest(folder)
        notes = _write_views(Results(staging, manifest), folder, earlier)
        # Names are chosen last, so that a file edited during the run is safe too.
        placement = place(staging, folder, earlier.files if earlier else {}, plan)
        told = tuple(dict.fromkeys((*writer.notes, *notes, *placement.notes)))
        replace(manifest, files=placement.files, notes=told).write(staging)
        owned |= placement.superseded


def _write_views(results: Results, folder: Path, earlier: Manifest | None) -> list[str]:
    """Writes the files that are made from the events and documents. Returns notes for the user."""
    corrections = Corrections.read(results.plan)
    notes, before = list(corrections.notes), None
    if strays := sorted(id for id in corrections.ids if id not in results):
        names = ", ".join(strays[:5]) + ", ..." * (len(strays) > 5)
        notes.append(f"some corrections are for events that this run did not fill: {names}")
    if earlier and all(earlier.files[name].unchanged(folder) for name in (EVENTS, DOCUMENTS)):
        before = Results(folder, earlier)
    elif earlier:
        notes.append(f"the last results were altered or removed, so {CHANGES} lists every event")
    write_csv(results.path(TABLE), results.table())
    write_csv(results.path(CHANGES), change_rows(results, before))
    # Without the byte order mark, Excel would not take the file for UTF-8.
    write_csv(results.path(REVIEW), review_rows(results, corrections), encoding="utf-8-sig")
    write_page(results.path(REPORT), results, before, corrections)
    return notes


def _earlier_manifest(folder: Path) -> Manifest | None:
    """Without a readable manifest, every file in the folder counts as the user's."""
    try:
        return Manifest.read(folder)
    except NewerFormat:
        raise
    except InputError:
        return None
