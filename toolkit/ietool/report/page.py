"""`report.html`: the results as data, inside one page that needs no network."""

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib.resources import files
from itertools import islice
from pathlib import Path
from string import Template
from typing import Any

import msgspec

from ietool.evaluate.calibration import calibration_bins, calibration_error, precision_recall_curve
from ietool.fill.corrections import Corrections
from ietool.records import Document
from ietool.report.changes import changed_slots
from ietool.report.citing import LOSSES, documents_of, earlier_values, passage, reference, worded
from ietool.report.results import Results
from ietool.report.table import printed
from ietool.results import Answer, Evaluation, Evidence, FilledEvent, Link, Source, Tally

MAX_EVENTS = 20_000
MAX_SENTENCES, MAX_RIVAL_SENTENCES = 5, 1
MAX_POINTS = 200
_SCRIPTS = ("dom.js", "marks.js", "table.js", "detail.js", "plots.js", "main.js")


def write_page(
    path: Path, results: Results, earlier: Results | None, corrections: Corrections
) -> None:
    script = "\n".join(map(_template, _SCRIPTS))
    head, tail = _template("page.html").split("$events")
    fields = {
        "title": html.escape(results.plan.domain),
        "style": _template("page.css"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "run": _embedded(_run(results, corrections)).decode(),
    }
    with path.open("wb") as file:
        file.write(Template(head).substitute(fields).encode())
        for position, event in enumerate(islice(results, MAX_EVENTS)):
            file.write(b",\n" * bool(position) + _embedded(_event(event, results, earlier)))
        file.write(Template(tail).substitute(fields).encode())


def _template(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _embedded(data: object) -> bytes:
    """JSON with no `<` in it cannot end its script element, whatever an article says."""
    return msgspec.json.encode(data).replace(b"<", b"\\u003c")


def _run(results: Results, corrections: Corrections) -> dict[str, Any]:
    plan = results.plan
    return {
        "domain": plan.domain,
        "total": len(results),
        "keys": printed(plan.keys),
        "slots": [
            {"name": s.name, "many": s.many, "count": all(t.name == "count" for t in s.type)}
            for s in plan.slots
            if not s.internal
        ],
        "notes": results.notes,
        "losses": LOSSES,
        "verdicts": list(corrections.verdicts()),
        "corrections": Path(plan.corrections).name if plan.corrections else None,
        "accuracy": results.evaluation and _accuracy(results.evaluation),
    }


def _accuracy(evaluation: Evaluation) -> dict[str, Any]:
    everything = [pair for judged in evaluation.judged.values() for pair in judged]
    slots = [
        _scores(slot, tally, evaluation.judged[slot])
        for slot, tally in evaluation.by_slot().items()
    ]
    return {
        "method": evaluation.method,
        "events": len(evaluation.tallies),
        "scores": [_scores("all slots", evaluation.overall(), everything), *slots],
    }


def _scores(name: str, tally: Tally, judged: Iterable[tuple[float, bool]]) -> dict[str, Any]:
    judged = [(float(confidence), bool(right)) for confidence, right in judged]
    curve = precision_recall_curve(judged, known=tally.known)
    return {
        "name": name,
        "known": tally.known,
        "given": tally.guessed,
        "precision": tally.precision,
        "recall": tally.recall,
        "f1": tally.f1,
        "error": calibration_error(judged),
        "curve": curve[:: -(len(curve) // MAX_POINTS + 1)][::-1],
        "bins": calibration_bins(judged),
    }


class _Card(msgspec.Struct, omit_defaults=True):
    """A value or a rival, as the page shows it."""

    text: str
    confidence: float
    quotes: list[list[int]]
    source: Source = "text"
    rules: tuple[str, ...] = ()
    link: Link | None = None
    certainty: str | None = None


class _Quotes:
    """One event's sentences, each stored once however many values cite it."""

    def __init__(self, documents: dict[str, Document]) -> None:
        self.documents = documents
        self.positions = {id: position for position, id in enumerate(documents)}
        self.sentences: dict[str, int] = {}

    def quote(self, evidence: Evidence) -> list[int]:
        """The document, the sentence, and the evidence's start and end in that sentence."""
        before, text, after = passage(evidence, self.documents.get(evidence.document))
        sentence = self.sentences.setdefault(before + text + after, len(self.sentences))
        document = self.positions.get(evidence.document, -1)
        return [document, sentence, len(before), len(before) + len(text)]

    def answer(self, answer: Answer, limit: int) -> _Card:
        return _Card(
            worded(answer),
            round(answer.confidence, 3),
            [self.quote(evidence) for evidence in answer.evidence[:limit]],
            answer.source,
            answer.rules,
            answer.link,
            None if answer.certainty is None else f"{answer.certainty:+.1f}",
        )


def _event(event: FilledEvent, results: Results, earlier: Results | None) -> dict[str, Any]:
    documents = documents_of(event, results)
    before = earlier.get(event.id) if earlier else None
    changed = changed_slots(event, before) if before else {}
    quotes, cells = _Quotes(documents), []
    for slot in printed(results.plan.slots):
        optional = {
            "rivals": [quotes.answer(r, MAX_RIVAL_SENTENCES) for r in event.rivals.get(slot, ())],
            "earlier": [
                {"text": worded(rival), "quote": quotes.quote(evidence)}
                for rival, evidence in earlier_values(event, slot, documents)
            ],
            "lost": event.lost.get(slot),
            "was": slot in changed and [worded(*changed[slot])],
        }
        values = [quotes.answer(answer, MAX_SENTENCES) for answer in event.slots.get(slot, ())]
        cells.append({"values": values} | {name: part for name, part in optional.items() if part})
    return {
        "id": event.id,
        "keys": [event.keys.get(key, "") for key in printed(results.plan.keys)],
        "new": bool(earlier) and before is None,
        "cells": cells,
        "documents": list(map(reference, documents.values())),
        "sentences": list(quotes.sentences),
    }
