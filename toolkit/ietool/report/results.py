"""A folder of results, opened for reading."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ietool.errors import InputError
from ietool.read.headers import suggest
from ietool.records import Document
from ietool.report.lines import Lines
from ietool.report.manifest import DOCUMENTS, EVENTS, MODEL, Manifest
from ietool.report.sheets import Row
from ietool.report.table import Outline, table_rows
from ietool.results import FilledEvent

if TYPE_CHECKING:
    import pandas


class Results:
    """The filled events of one run. They are read from disk as they are needed."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.plan = manifest.plan
        self.evaluation = manifest.evaluation
        self.notes = manifest.notes
        self.stamp = manifest.stamp
        self._manifest = manifest

    @classmethod
    def open(cls, folder: Path | str) -> Results:
        return cls(Path(folder), Manifest.read(Path(folder)))

    def path(self, usual_name: str) -> Path:
        """Where a file such as `events.csv` is: elsewhere, if the user's own has that name."""
        written = self._manifest.files.get(usual_name)
        return self.folder / (written.name if written else usual_name)

    @property
    def model_folder(self) -> Path:
        return self.path(MODEL)

    def intact(self) -> bool:
        """Whether all that the run wrote is still there, as it was written."""
        return all(written.unchanged(self.folder) for written in self._manifest.files.values())

    def __len__(self) -> int:
        return self._manifest.events

    def __iter__(self) -> Iterator[FilledEvent]:
        return iter(self._events)

    def __contains__(self, id: str) -> bool:
        return id in self._events

    def get(self, id: str) -> FilledEvent | None:
        return next(iter(self._events.find([id])), None)

    def __getitem__(self, id: str) -> FilledEvent:
        if event := self.get(id):
            return event
        remedy = suggest(id, self._events.ids(), "first ids")
        raise InputError(f"there is no event with the id `{id}`", self.folder, remedy)

    def documents(self, ids: Iterable[str]) -> list[Document]:
        """Those of the named documents that the results hold, in the order asked for."""
        return self._documents.find(ids)

    def table(self) -> Iterator[Row]:
        """The header and the rows of `events.csv`."""
        return table_rows(self.plan, Lines(self.path(EVENTS), Outline))

    def to_dataframe(self) -> pandas.DataFrame:
        """The columns of `events.csv`. Counts are nullable integers and blanks are missing."""
        import pandas

        header, *rows = self.table()
        return pandas.DataFrame(rows, columns=header, dtype=object).convert_dtypes()

    def to_workbook(self, path: Path | str, *, replace: bool = False) -> None:
        """An existing file may hold somebody's marks, so it stays unless `replace` is set."""
        from ietool.report.workbook import write_workbook

        if Path(path).suffix.lower() != ".xlsx":
            raise InputError("a workbook's name must end in .xlsx", path, "choose such a name")
        if Path(path).exists() and not replace:
            remedy = "choose another name, or write over it with --replace"
            raise InputError("this file exists already", path, remedy)
        write_workbook(self, Path(path))

    @cached_property
    def _events(self) -> Lines[FilledEvent]:
        return Lines(self.path(EVENTS), FilledEvent)

    @cached_property
    def _documents(self) -> Lines[Document]:
        return Lines(self.path(DOCUMENTS), Document)
