"""What differs from the run before: new events and changed values, each with its article."""

from collections.abc import Iterator

from ietool.report.citing import CITATION, citation, documents_of, label, reference, worded
from ietool.report.results import Results
from ietool.report.sheets import Row
from ietool.results import Answer, FilledEvent

HEADER = ("id", "event", "change", "slot", "before", "after", "confidence", "source", *CITATION)


def change_rows(results: Results, earlier: Results | None) -> Iterator[Row]:
    yield HEADER
    for event in results:
        before = earlier.get(event.id) if earlier else None
        if before is None:
            yield _whole(event, "new event", results)
        else:
            yield from _changed_values(event, before, results)
    if earlier:
        yield from (_whole(e, "event gone", earlier) for e in earlier if e.id not in results)


def changed_slots(event: FilledEvent, before: FilledEvent) -> dict[str, tuple[Answer, ...]]:
    """The earlier values of each slot that now has other ones."""
    return {
        slot: before.slots.get(slot, ())
        for slot, answers in event.slots.items()
        if set(map(worded, answers)) != set(map(worded, before.slots.get(slot, ())))
    }


def _whole(event: FilledEvent, change: str, results: Results) -> Row:
    values = "; ".join(f"{slot}: {worded(*found)}" for slot, found in event.slots.items() if found)
    sides = ["", values] if change == "new event" else [values, ""]
    first = results.documents(event.documents[:1])
    article = reference(first[0]) if first else [""] * 4
    return [event.id, label(event), change, "", *sides, None, "", "", *article]


def _changed_values(event: FilledEvent, before: FilledEvent, results: Results) -> Iterator[Row]:
    for slot, old in changed_slots(event, before).items():
        new = event.slots[slot]
        fresh = next((a for a in new if worded(a) not in map(worded, old)), None)
        # An article that the earlier run had not seen is the likeliest cause.
        evidence = sorted(
            fresh.evidence if fresh else (), key=lambda found: found.document in before.documents
        )
        yield [
            event.id,
            label(event),
            "changed value" if old and new else "new value" if new else "value gone",
            slot,
            worded(*old),
            worded(*new),
            round(fresh.confidence, 3) if fresh else None,
            fresh.source if fresh else "",
            *citation(evidence, documents_of(event, results)),
        ]
