"""Putting a value and its evidence into words, as every view of the results does."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ietool.records import Document
from ietool.results import Answer, Evidence, FilledEvent, Loss

if TYPE_CHECKING:
    from ietool.report.results import Results

CONTEXT = 400
"""The most characters of a sentence to quote on either side of the evidence."""
CITATION = ("sentence", "headline", "date", "url", "document")
LOSSES: dict[Loss, str] = {
    "document": "no document was found for this event",
    "candidate": "nothing in its documents was a candidate for this slot",
    "type": "the slot's type ruled out every candidate",
    "rule": "a rule or a correction ruled out the best candidate",
    "threshold": "the best candidate scored below the threshold",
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


def quote(evidence: Evidence, document: Document | None) -> tuple[str, str, str]:
    """The evidence's sentence on one line: the words before it, itself and the words after."""
    if document is None:
        return "", evidence.text, ""
    text: str = getattr(document, evidence.field)
    first, last = evidence.sentence
    start, end = max(first, evidence.start - CONTEXT), min(last, evidence.end + CONTEXT)
    before = "…" * (start > first) + text[start : evidence.start]
    after = text[evidence.end : end] + "…" * (end < last)
    return _flat(before).lstrip(), _flat(evidence.text), _flat(after).rstrip()


def citation(evidence: Iterable[Evidence], documents: dict[str, Document]) -> list[str]:
    """The cells of the `CITATION` columns, for the first piece of evidence."""
    if (first := next(iter(evidence), None)) is None:
        return [""] * len(CITATION)
    document = documents.get(first.document)
    return ["".join(quote(first, document)), *reference(document or Document(first.document, ""))]


def reference(document: Document) -> list[str]:
    return [_flat(document.title), str(document.date or ""), document.url, document.id]


def _flat(text: str) -> str:
    words = " ".join(text.split())
    return " " * text[:1].isspace() + words + " " * (bool(words) and text[-1].isspace())
