"""Puts the trained components that a spec names in place of trigger words and scored pairs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ielang.plan import Plan
from ietool.arrays import Floats, Ints
from ietool.components import Record, Span, load_component
from ietool.discover import group
from ietool.discover.sketch import COMPARED, OPENING, tokenise
from ietool.records import Document
from ietool.retrieve.index import Index
from ietool.text.patterns import find_triggers

_BATCH = 400
_PLAUSIBLE = 0.02


def trigger_counter(folder: str) -> Callable[[Sequence[Document]], list[int]]:
    tagger = load_component(folder, "triggers")
    return lambda documents: [len(r.spans) for r in tagger.predict(_records(documents, OPENING))]


def groups(
    plan: Plan,
    triggers: Sequence[str],
    index: Index,
    names: Sequence[str],
    pairs: Ints,
    chances: Floats,
) -> list[list[int]]:
    """A document belongs to the event that most of the triggers in its opening report."""
    resolver = load_component(plan.components["coreference"], "coreference")
    tagger = plan.components.get("triggers")
    found: dict[object, list[int]] = defaultdict(list)
    for rows in _batches(group.groups(len(names), pairs, chances, join=_PLAUSIBLE)):
        records = _records(index.documents(names[row] for row in rows), COMPARED)
        marked = (
            load_component(tagger, "triggers").predict(records)
            if tagger
            else _marked(records, triggers)
        )
        openings = [
            Record(r.text, tuple(Span(s.start, s.end) for s in r.spans if s.end <= OPENING))
            for r in marked
        ]
        for row, record in zip(rows, resolver.predict(openings), strict=True):
            clusters = [span.fields["cluster"] for span in record.spans]
            found[(rows[0], max(clusters, key=clusters.count)) if clusters else row].append(row)
    return sorted(map(sorted, found.values()))


def _records(documents: Sequence[Document], length: int) -> list[Record]:
    return [Record(f"{d.title}\n\n{d.text[:length]}".strip()) for d in documents]


def _marked(records: Sequence[Record], triggers: Sequence[str]) -> list[Record]:
    tokens = tokenise([Document("", record.text) for record in records], OPENING)
    spans: list[list[Span]] = [[] for _ in records]
    for at in find_triggers(tokens, triggers).tolist():
        spans[tokens.case[at]].append(Span(*tokens.offsets(at, at + 1)))
    return [Record(record.text, tuple(some)) for record, some in zip(records, spans, strict=True)]


def _batches(blocks: list[list[int]]) -> Iterator[list[int]]:
    """The component compares all that it is given, so it gets a few whole blocks at a time."""
    rows: list[int] = []
    for block in blocks:
        rows += block
        if len(rows) >= _BATCH:
            yield rows
            rows = []
    if rows:
        yield rows
