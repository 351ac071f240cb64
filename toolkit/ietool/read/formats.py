"""The corpus file formats, and the protocol through which a plugin adds one.

A reader is a function of a path and the corpus's settings that yields a `Record` for each document,
without holding the whole file. For a broken record that it can read past, it yields an
`InputError`; for a fault that ends the file, it raises one.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from ielang.plan import CorpusSource
from ietool.errors import InputError
from ietool.read.delimited import Delimited, Row
from ietool.read.files import check_expansion, open_bytes, read_text
from ietool.read.headers import column_key
from ietool.read.jsonfiles import json_lines, json_objects, starts_an_array

USUAL_NAMES = {
    "id": ("id", "doc_id", "document_id", "article_id"),
    "text": ("text", "body", "content", "article", "full_text", "article_text", "maintext"),
    "title": ("title", "headline"),
    "date": (
        *("date", "published", "published_at", "published_date", "publication_date"),
        *("publish_date", "pub_date", "date_published", "date_publish", "timestamp"),
    ),
    "url": ("url", "link"),
}
"""What files call the parts of a document, likeliest first."""


@dataclass(frozen=True, slots=True)
class Record:
    """A document's fields under the file's own names: strings, numbers, dates or lists of them."""

    fields: Mapping[str, object]
    place: str = ""
    """`file:line`. A record that is the whole file has none, and the file's name is its id."""


class Reader(Protocol):
    def __call__(self, path: Path, source: CorpusSource, /) -> Iterable[Record | InputError]: ...


def names_for(part: str, source: CorpusSource) -> tuple[str, ...]:
    """The names that a part may have: the spec's, then the one that every reader may use."""
    return (source.fields[part], part) if part in source.fields else USUAL_NAMES[part]


def read_json_lines(path: Path, source: CorpusSource) -> Iterator[Record | InputError]:
    if starts_an_array(path, source.encoding):
        yield from read_json(path, source)
        return
    for found in json_lines(path, source.encoding):
        yield found if isinstance(found, InputError) else Record(found[1], f"{path}:{found[0]}")


def read_json(path: Path, source: CorpusSource) -> Iterator[Record | InputError]:
    texts = set(map(column_key, names_for("text", source)))
    objects = json_objects(path, source.encoding, lambda name: column_key(name) in texts)
    head = list(islice(objects, 2))
    for found in chain(head, objects):
        if isinstance(found, InputError):
            yield found
        else:
            yield Record(found[1], f"{path}, record {found[0]}" if len(head) > 1 else "")


def read_csv(path: Path, source: CorpusSource) -> Iterator[Record | InputError]:
    return _under_header(Delimited(path, source.encoding, _expected(source)).rows(), path)


def read_workbook(path: Path, source: CorpusSource) -> Iterator[Record | InputError]:
    from ietool.read.workbooks import workbook_rows

    return _under_header(workbook_rows(path, None, _expected(source)), path)


def read_parquet(path: Path, source: CorpusSource) -> Iterator[Record]:
    import pyarrow
    from pyarrow import parquet

    with open_bytes(path):
        try:
            with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
                groups = map(file.metadata.row_group, range(file.num_row_groups))
                check_expansion(path, sum(group.total_byte_size for group in groups))
                batches = file.iter_batches(batch_size=256, use_threads=False)
                rows = chain.from_iterable(batch.to_pylist() for batch in batches)
                for number, fields in enumerate(rows, 1):
                    yield Record(fields, f"{path}, row {number}")
        except (pyarrow.ArrowException, ValueError) as error:
            problem = f"cannot read the file as Parquet: {error}"
            raise InputError(problem, path, "export it again") from None


def read_plain(path: Path, source: CorpusSource) -> Iterator[Record]:
    yield Record({"text": read_text(path, source.encoding)})


def _expected(source: CorpusSource) -> list[str]:
    return [name for part in USUAL_NAMES for name in names_for(part, source)]


def _under_header(rows: Iterable[Row | InputError], path: Path) -> Iterator[Record | InputError]:
    header: tuple[str, ...] = ()
    for row in rows:
        if isinstance(row, InputError):
            yield row
        elif not header:
            header = row.cells
        elif row.cells != header:
            yield Record(dict(zip(header, row.cells, strict=True)), f"{path}:{row.line}")
