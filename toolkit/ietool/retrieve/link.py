"""Gives each event its documents, in the way that the plan's `documents` line says."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from ielang.plan import Plan, Query
from ietool.errors import InputError
from ietool.read.events import plain_id
from ietool.read.headers import suggest
from ietool.records import Case, Document, Event, Excerpt
from ietool.retrieve.copies import originals
from ietool.retrieve.index import Index
from ietool.retrieve.passages import share
from ietool.retrieve.phrases import Haystack
from ietool.retrieve.queries import Names, Search, matched


def link(
    plan: Plan, events: Iterable[Event], index: Index, *, names: Names | None = None
) -> Iterator[Case]:
    """One case an event, in the order given. Only one event's documents are in memory at a time.

    `names(column, value)` gives the other names under which a key's value is sought.
    """
    events = list(events)
    search = Search(plan, index, names)
    found: dict[str, list[str]] = defaultdict(list)
    served: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for event, name, phrases in _links(search, events):
        if event.id not in served[name]:
            found[event.id].append(name)
            served[name][event.id] = phrases

    by_id = {event.id: event for event in events}
    parts: dict[tuple[str, str], tuple[tuple[tuple[int, int], ...] | None, bool]] = {}

    def excerpt(document: Document, event: Event) -> Excerpt:
        phrases = served[document.id]
        if len(phrases) == 1:
            return Excerpt(document)
        if (document.id, event.id) not in parts:
            if plan.documents.mode != "mentioning":
                phrases = _key_phrases(search, document, [by_id[name] for name in phrases])
            for name, part in share(document, phrases).items():
                parts[document.id, name] = part.ranges, part.title
        return Excerpt(document, *parts.pop((document.id, event.id)))

    for event in events:
        documents = index.documents(found[event.id])
        documents.sort(key=lambda document: (document.date or datetime.date.min, document.id))
        yield Case(event, tuple(excerpt(documents[at], event) for at in originals(documents)))


def _links(search: Search, events: Sequence[Event]) -> Iterator[tuple[Event, str, tuple[str, ...]]]:
    documents, index = search.plan.documents, search.index
    if documents.mode == "by":
        _check_field(documents.field, index)
        for event in events:
            names = index.having(documents.field, event.id)
            if not names and event.digits:
                names = index.having(documents.field, event.digits)
            yield from ((event, name, ()) for name in names)
    elif documents.mode == "listed":
        listing = _Listing(index)
        for event in events:
            for written in event.listed:
                yield from ((event, name, ()) for name in listing.resolve(written, event))
    elif documents.query:
        for event in events:
            yield from ((event, *hit) for hit in search.hits(event, documents.query))


def _check_field(field: str, index: Index) -> None:
    if not index.having(field):
        fields = {name for document in islice(index.stream(), 5000) for name in document.fields}
        remedy = suggest(field, sorted({"id", *fields}), "documents' fields")
        raise InputError(f"no document has a value in a field `{field}`", remedy=remedy)


def _key_phrases(
    search: Search, document: Document, events: Sequence[Event]
) -> dict[str, tuple[str, ...]]:
    """The keys by which a document tells its events apart. None, unless it names them all."""
    keys = Query("or", parts=tuple(Query("phrase", f"{{{k.name}}}") for k in search.plan.keys))
    haystack = Haystack(document.title, document.text)
    phrases = {event.id: matched(search.fill(keys, event), haystack) for event in events}
    return phrases if all(phrases.values()) else dict.fromkeys(phrases, ())


class _Listing:
    """Finds the documents that a cell names: by id, by file name or by address."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def resolve(self, written: str, event: Event) -> list[str]:
        if written in self._index:
            return [written]
        pieces = re.split(r"[;,]|(?<=\w)\s+(?=https?:)", written)
        each = [self._find(piece.strip(" '\"[]"), event) for piece in pieces if piece.strip()]
        if all(each):
            return [name for found in each for name in found]
        # One name may have a comma in it, but then none of its pieces is a name.
        if not any(each) and (found := self._find(written, event)):
            return found
        close = suggest(written, islice(self._index.ids(), 20_000), "documents")
        remedy = close if close.endswith("?") else "add it to the corpus, or take it off the row"
        raise InputError(f"the corpus has no document `{written}`", event.place, remedy)

    def _find(self, written: str, event: Event) -> list[str]:
        if "://" in written:
            return [written] if written in self._index else self._index.having("url", written)
        parts = PurePosixPath(written.replace("\\", "/")).parts
        # The row may give a longer path than the id, which starts at the corpus's folder.
        paths = ["/".join(parts[start:]) for start in range(len(parts))]
        for name in (written, plain_id(written), *paths):
            if name in self._index:
                return [name]
        found = next(filter(None, map(self._by_short_name.get, paths)), [])
        if len(found) > 1:
            problem = f"`{written}` could be `{found[0]}` or `{found[1]}`"
            raise InputError(problem, event.place, "write the one that you mean in full")
        return found

    @cached_property
    def _by_short_name(self) -> dict[str, list[str]]:
        """The ids by their spellings without folders or an ending."""
        ids: dict[str, list[str]] = defaultdict(list)
        for name in self._index.ids():
            path = PurePosixPath(name)
            for short in {path.name, path.stem, name.removesuffix(path.suffix)} - {name}:
                ids[short].append(name)
        return ids
