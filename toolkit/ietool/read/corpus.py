"""The one reader of corpora: turns the records of any format into documents, a file at a time."""

import datetime
import hashlib
import pkgutil
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path, PurePosixPath

from ielang.plan import CorpusSource, DateOrder
from ietool import plugins
from ietool.errors import InputError
from ietool.read import limits
from ietool.read.cells import is_blank
from ietool.read.dates import AmbiguousDateError, date_order, read_date
from ietool.read.events import plain_id
from ietool.read.files import kind_of, too_large
from ietool.read.formats import USUAL_NAMES, Reader, Record, names_for
from ietool.read.headers import column_key
from ietool.read.jsonfiles import as_text, flatten
from ietool.records import Document

_SHORT = 1000
"""The most characters in a field that is kept beside the text."""
_SURROGATE = re.compile("[\ud800-\udfff]")

type _Keys = tuple[tuple[str, tuple[str, ...]], ...]
"""Each part of a document, with the keys of the fields that may give it."""


@cache
def reader_targets() -> dict[str, str]:
    """Each file ending that can be read, with its reader. A plugin's comes before a built-in."""
    readers = plugins.descriptors("readers").values()
    return {suffix.lower(): reader.target for reader in readers for suffix in reader.suffixes}


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    name: str
    source: CorpusSource

    def documents(self) -> Iterator[tuple[Document, str] | InputError]:
        """Each document with its place, and each fault. What to do about one is for the caller."""
        for record in self._records():
            if isinstance(record, InputError):
                yield record
                continue
            place = record.place or str(self.path)
            try:
                parts, others = self._sort_fields(record, place)
            except InputError as error:
                yield error
                continue
            try:
                date = self._date(parts["date"], place)
            except AmbiguousDateError:
                raise  # Not a fault to go past: one setting mends it for the whole file.
            except InputError as error:
                date = None
                yield error
            text, title, url = parts["text"], parts["title"], parts["url"].strip()
            name = plain_id(parts["id"]) or ("" if record.place else _whole(self.name))
            name = name or f"doc-{content_hash(text, title, date, url).hex()[:16]}"
            yield Document(name, text, title, date, url, others), place

    def _records(self) -> Iterator[Record | InputError]:
        targets = reader_targets()
        if (kind := kind_of(self.path)) not in targets:
            remedy = f"convert it to one of {' '.join(filter(None, targets))}"
            yield InputError(f"there is no reader for `{kind}` files", self.path, remedy)
            return
        reader: Reader = pkgutil.resolve_name(targets[kind])
        try:
            yield from reader(self.path, self.source)
        except InputError as error:
            yield error

    @cached_property
    def _keys(self) -> _Keys:
        return tuple((p, tuple(map(column_key, names_for(p, self.source)))) for p in USUAL_NAMES)

    def _sort_fields(self, record: Record, place: str) -> tuple[dict[str, str], dict[str, str]]:
        """The parts of the document, and the record's other short fields."""
        fields = flatten(record.fields)
        names, other_names = _layout(tuple(fields), self._keys)
        if "text" not in names:
            raise InputError(
                f"the record has no `{names_for('text', self.source)[0]}`, "
                f"only {', '.join(list(fields)[:20]) or 'empty braces'}",
                place,
                'name the field after the path in the spec, as in { text "story" }',
            )
        try:
            if isinstance(paragraphs := fields[names["text"]], list):
                fields[names["text"]] = "\n\n".join(map(as_text, paragraphs))
            texts = {name: _whole(as_text(value)) for name, value in fields.items()}
        except UnicodeError, RecursionError:
            raise InputError("the record holds something that is not text", place) from None
        parts = {part: texts[names[part]] if part in names else "" for part in USUAL_NAMES}
        if len(parts["text"]) + len(parts["title"]) > limits.DOCUMENT_CHARACTERS:
            raise too_large("the document", limits.DOCUMENT_CHARACTERS, "characters", place)
        others = {
            _whole(name.strip()): value
            for name in other_names
            if (value := texts[name].strip()) and (len(value) <= _SHORT or " | " in value)
        }
        return parts, others

    def _date(self, text: str, place: str) -> datetime.date | None:
        if is_blank(text):
            return None
        try:
            iso = read_date(text, self.source.dates, place)
        except AmbiguousDateError:
            iso = read_date(text, self._date_order, place)
        return datetime.date.fromisoformat(iso) if len(iso) == 10 else None

    @cached_property
    def _date_order(self) -> DateOrder | None:
        """What the file's dates show. That takes a second pass, so it waits until it is needed."""
        keys = dict(self._keys)["date"]
        records = (record for record in self._records() if isinstance(record, Record))
        return date_order(
            as_text(value)
            for record in records
            for name, value in flatten(record.fields).items()
            if column_key(name) in keys
        )


def field_values(document: Document, field: str, source: CorpusSource) -> set[str]:
    """The ids that a field names. The `id` of a file `e1.txt` or `e1/a.txt` names `e1` too."""
    key = column_key(field)
    texts = [value for name, value in document.fields.items() if column_key(name) == key]
    if key in ("id", column_key(source.fields.get("id", "id"))):
        path = PurePosixPath(document.id)
        is_file = path.suffix and path.suffix.lower() in reader_targets()
        texts += [document.id, *([path.stem, path.parent.name] if is_file else [])]
    texts += {"url": [document.url], "title": [document.title]}.get(key, [])
    return {plain_id(value) for text in texts for value in (text, *text.split("|"))} - {""}


def content_hash(text: str, title: str, date: datetime.date | None, url: str) -> bytes:
    return hashlib.sha256(f"{date}\0{url}\0{title}\0{text}".encode()).digest()[:16]


@lru_cache(256)
def _layout(fields: tuple[str, ...], keys: _Keys) -> tuple[dict[str, str], list[str]]:
    """The field that gives each part, and the other fields. Most records of a file are alike."""
    # `id` comes before `_id`, though they have one key.
    by_key = {column_key(name): name for name in sorted(fields, key=len, reverse=True)}
    names = {part: by_key[key] for part, own in keys for key in reversed(own) if key in by_key}
    # A part under another name, such as `article_id`, stays a field for `documents by` to name.
    taken = {name for part, name in names.items() if part in ("text", column_key(name))}
    return names, sorted(set(fields) - taken)


def _whole(text: str) -> str:
    """JSON can hold half an emoji, which UTF-8 cannot. One mark replaces it, so offsets hold."""
    try:
        text.encode("utf-8")
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return str(text)
