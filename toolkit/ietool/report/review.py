"""The sheet for checking values: one row a value, least certain first, ready to be marked up."""

from collections.abc import Iterator

import msgspec

from ietool.fill.corrections import REJECTED, Corrections
from ietool.records import Document
from ietool.report.citing import CITATION, citation, documents_of, label, worded
from ietool.report.lines import scratch_database
from ietool.report.results import Results
from ietool.report.sheets import Row
from ietool.results import Answer, FilledEvent

# Spreadsheets rewrite dates and numbers on opening. They rewrite `filled` just as they do `value`,
# so a difference between the two is the user's; and they leave `exact` alone.
HEADER = (
    *("id", "event", "slot", "value", "verdict", "correction", "confidence", "rival"),
    *(*CITATION, "source", "filled", "exact"),
)
_VALUES, _BLANKS, _JUDGED = range(3)
type Rank = tuple[int, float]


def review_rows(results: Results, corrections: Corrections) -> Iterator[Row]:
    """Values, then blanks with the strongest rival first, then the verdicts given earlier."""
    ranked = _ranked(results, corrections)
    sorter = scratch_database(ranked, "CREATE TABLE rows (part, confidence, cells)")
    encoded = ((*rank, msgspec.json.encode(row)) for rank, row in ranked)
    sorter.executemany("INSERT INTO rows VALUES (?, ?, ?)", encoded)
    yield HEADER
    for (cells,) in sorter.execute("SELECT cells FROM rows ORDER BY part, confidence, rowid"):
        yield msgspec.json.decode(cells)


def _ranked(results: Results, corrections: Corrections) -> Iterator[tuple[Rank, Row]]:
    for event in results:
        documents, rulings = documents_of(event, results), corrections.rulings.get(event.id, {})
        for slot, answers in event.slots.items():
            ruling, rival = rulings.get(slot), _rival(event, slot)
            for answer in (a for a in answers if not (ruling and a.source == "manual")):
                row = _row(event, slot, worded(answer), "", answer, documents)
                yield (_VALUES, answer.confidence), row
            if not answers and not (ruling and ruling.closed):
                rank = _BLANKS, -rival.confidence if rival else 0.0
                yield rank, _row(event, slot, "", "", None, documents)
    # Every earlier verdict is written again, even for an event that this run did not fill.
    for id, slot, value, verdict in corrections.verdicts():
        event = results.get(id) or FilledEvent(id)
        found = (*event.slots.get(slot, ()), *event.rivals.get(slot, ()))
        judged = next((a for a in found if worded(a) == value.split(" ~ ")[0]), None)
        yield (
            (_JUDGED, 0.0),
            _row(event, slot, value, verdict, judged, documents_of(event, results)),
        )


def _rival(event: FilledEvent, slot: str) -> Answer | None:
    """The best that is a real alternative: not ruled out, and not just a part of a chosen name."""
    names = [a.value for a in event.slots.get(slot, ()) if isinstance(a.value, str)]
    for rival in event.rivals.get(slot, ()):
        part = any(f" {rival.value} " in f" {name} " for name in names)
        if rival.confidence and REJECTED not in rival.rules and not part:
            return rival
    return None


def _row(
    event: FilledEvent,
    slot: str,
    value: str,
    verdict: str,
    answer: Answer | None,
    documents: dict[str, Document],
) -> Row:
    """A blank's row quotes its rival, which is the likeliest thing to fill it with."""
    rival = _rival(event, slot)
    cited = answer if value else rival
    return [
        *(event.id, label(event), slot, value, verdict, ""),
        round(answer.confidence, 3) if answer else None,
        worded(rival) if rival else "",
        *citation(cited.evidence if cited else (), documents),
        answer.source if answer else "",
        value,
        msgspec.json.encode([event.id, slot, value, verdict]).decode(),
    ]
