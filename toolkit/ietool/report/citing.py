"""Putting a value and its evidence into words, as every view of the results does."""

import datetime
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ietool.records import Document
from ietool.results import Answer, Evidence, FilledEvent, Loss

if TYPE_CHECKING:
    from ietool.report.results import Results

CONTEXT = 400
"""The most characters of a sentence to quote on either side of the evidence."""
PLAUSIBLE = 0.05
"""A rival below this is more likely a stray mention than another account of the same thing."""
CITATION = ("sentence", "headline", "date", "url", "document")
LOSSES: dict[Loss, str] = {
    "document": "no document was found for this event",
    "subject": "its documents seem to be about something else",
    "candidate": "nothing in its documents was a candidate for this slot",
    "type": "the slot's type ruled out every candidate",
    "rule": "a rule or a correction ruled out the best candidate",
    "threshold": "the best candidate scored below the threshold",
}
REMEDIES: dict[Loss, str] = {
    "document": "check the row's keys against the spec's `documents` line",
    "subject": "if one does report the event, add its words to `triggers` and to any `require`",
    "candidate": "if a document states it, widen the slot's type with a pattern or a word list",
    "type": "if a rival is right, drop `only` from the slot's type, or add to the type",
    "rule": "if the rival is right, narrow the rule that is named under it",
    "threshold": "if a rival is right, add a `prefer` rule for its wording, or correct the value",
}


def worded(*answers: Answer) -> str:
    """With the qualifier, so that a bound is never read as an exact number."""
    return " | ".join(f"{a.qualifier} {a.value}" if a.qualifier else str(a.value) for a in answers)


def label(event: FilledEvent) -> str:
    return ", ".join(filter(None, event.keys.values()))


def documents_of(event: FilledEvent, results: Results) -> dict[str, Document]:
    answers = (a for found in (*event.slots.values(), *event.rivals.values()) for a in found)
    cited = (evidence.document for answer in answers for evidence in answer.evidence)
    return {d.id: d for d in results.documents(dict.fromkeys((*event.documents, *cited)))}


def earlier_values(
    event: FilledEvent, slot: str, documents: dict[str, Document]
) -> list[tuple[Answer, Evidence]]:
    """Rivals reported before the chosen value was, oldest first, each with its first report."""

    def reports(answers: Iterable[Answer]) -> list[tuple[datetime.date, Answer, Evidence]]:
        dated = [
            (document.date, answer, evidence)
            for answer in answers
            for evidence in answer.evidence
            if (document := documents.get(evidence.document)) and document.date
        ]
        return sorted(dated, key=lambda report: report[0])

    firsts: dict[str, tuple[Answer, Evidence]] = {}
    if (rivals := event.rivals.get(slot)) and (chosen := reports(event.slots.get(slot, ()))):
        for date, rival, evidence in reports(rivals):
            if date < chosen[0][0] and rival.source == "text" and rival.confidence >= PLAUSIBLE:
                firsts.setdefault(worded(rival), (rival, evidence))
    return list(firsts.values())


def passage(evidence: Evidence, document: Document | None) -> tuple[str, str, str]:
    """The evidence's sentence: the words before it, itself and the words after."""
    if document is None:
        return "", evidence.text, ""
    text: str = getattr(document, evidence.field)
    first, last = evidence.sentence
    start, end = max(first, evidence.start - CONTEXT), min(last, evidence.end + CONTEXT)
    before = "…" * (start > first) + text[start : evidence.start]
    return before, evidence.text, text[evidence.end : end] + "…" * (end < last)


def sentence(evidence: Evidence, document: Document | None) -> str:
    return one_line("".join(passage(evidence, document)))


def citation(evidence: Iterable[Evidence], documents: dict[str, Document]) -> list[str]:
    """The cells of the `CITATION` columns, for the first piece of evidence."""
    if (first := next(iter(evidence), None)) is None:
        return [""] * len(CITATION)
    document = documents.get(first.document)
    return [sentence(first, document), *reference(document or Document(first.document, ""))]


def reference(document: Document) -> list[str]:
    return [one_line(document.title), str(document.date or ""), document.url, document.id]


def one_line(text: str) -> str:
    return " ".join(text.split())
