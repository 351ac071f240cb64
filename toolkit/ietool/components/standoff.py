"""Stand-off records: a text and spans of it, one JSON object a line."""

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ielang.plan import CorpusSource
from ietool.errors import InputError
from ietool.read.corpus import CorpusFile, reader_targets
from ietool.read.files import kind_of
from ietool.read.folders import list_files
from ietool.read.jsonfiles import json_lines
from ietool.runtime.atomic import atomic_file

_SHAPE = 'write {"id": "a", "text": "It fell.", "spans": [{"start": 3, "end": 7, "label": "X"}]}'


@dataclass(frozen=True, slots=True)
class Span:
    """The characters from `start` up to `end`."""

    start: int
    end: int
    label: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Everything else, such as `factuality`, `cluster` or `link`."""


@dataclass(frozen=True, slots=True)
class Record:
    text: str
    spans: tuple[Span, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Everything else, such as `id` or `relation`."""
    place: str = field(default="", compare=False)
    """`file:line`, for messages."""


def read_records(path: Path | str) -> Iterator[Record]:
    for line in json_lines(Path(path), "utf-8"):
        if isinstance(line, InputError):
            raise line
        number, fields = line
        place = f"{path}:{number}"
        text, spans = fields.pop("text", None), fields.pop("spans", None)
        if not isinstance(text, str):
            raise InputError("the record has no `text`", place, _SHAPE)
        if not isinstance(spans, list | None):
            raise InputError("`spans` is not a list", place, _SHAPE)
        if not text.isascii() and any("\ud800" <= letter <= "\udfff" for letter in text):
            problem = "`text` holds half of a surrogate pair"
            raise InputError(problem, place, "restore the whole character, or remove it")
        yield Record(text, tuple(_span(span, text, place) for span in spans or ()), fields, place)


def read_corpus(path: Path) -> Iterator[Record]:
    """The texts of anything that a spec's `corpus` can name."""
    source = CorpusSource((str(path),))
    for file, name in list_files(source.paths).items():
        if path.is_dir() and kind_of(file) not in reader_targets():
            continue
        for found in CorpusFile(file, name, source).documents():
            if isinstance(found, InputError):
                raise found
            document, place = found
            yield Record(f"{document.title}\n\n{document.text}".strip(), place=place)


def write_records(records: Iterable[Record], path: Path | str) -> int:
    """Writes them all or nothing, gzipped if the name ends in `.gz`, and says how many."""
    count, path = 0, Path(path)
    with atomic_file(path) as draft, draft.open("wb") as file:
        zipped = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", fileobj=file, mtime=0) if zipped else file as stream:
            for record in records:
                line = json.dumps(_as_object(record), ensure_ascii=False) + "\n"
                stream.write(line.encode("utf-8", "backslashreplace"))
                count += 1
    return count


def number_in(value: object, low: float, high: float) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return low <= value <= high


def _span(fields: object, text: str, place: str) -> Span:
    if not isinstance(fields, dict):
        raise InputError("a span is not a JSON object", place, _SHAPE)
    start, end = fields.pop("start", None), fields.pop("end", None)
    if not all(number_in(at, -1e15, 1e15) and at == int(at) for at in (start, end)):
        raise InputError("a span needs whole numbers for `start` and `end`", place, _SHAPE)
    if not 0 <= start < end <= len(text):
        problem = f"the span from {start} to {end} is not within the text's {len(text)} characters"
        remedy = "count characters from 0, with `end` just after the span's last one"
        raise InputError(problem, place, remedy)
    if not isinstance(label := fields.pop("label", None), str | None):
        raise InputError("a span's `label` is not text", place, _SHAPE)
    return Span(int(start), int(end), label, fields)


def _as_object(record: Record) -> dict[str, Any]:
    spans = [
        {"start": span.start, "end": span.end}
        | ({} if span.label is None else {"label": span.label})
        | dict(span.fields)
        for span in record.spans
    ]
    first = {"id": record.fields["id"]} if "id" in record.fields else {}
    return {**first, "text": record.text, "spans": spans, **record.fields}
