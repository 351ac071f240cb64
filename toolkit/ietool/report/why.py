"""How a row of the results came about, and a `test` block that reproduces it."""

import re
from dataclasses import dataclass

from ietool.errors import InputError
from ietool.read.headers import suggest
from ietool.records import Case, Document, Event, Excerpt
from ietool.report.citing import CONTEXT, documents_of, earlier_values, one_line, sentence
from ietool.report.results import Results
from ietool.report.table import printed
from ietool.results import Answer, Evidence, FilledEvent, Loss
from ietool.text.quoting import quote

type Features = tuple[tuple[str, float], ...]
MAX_FEATURES = 8


@dataclass(frozen=True)
class SlotAccount:
    slot: str
    values: tuple[Answer, ...]
    rivals: tuple[Answer, ...]
    earlier: tuple[tuple[Answer, Evidence], ...]
    """Rivals that earlier documents stated, each with its first report."""
    lost: Loss | None
    features: Features
    """What weighed most on the leading answer's best evidence, strongest first."""

    @property
    def leader(self) -> Answer | None:
        """The first value or, for a blank, the best rival."""
        return next(iter(self.values or self.rivals), None)


@dataclass(frozen=True)
class Account:
    event: FilledEvent
    documents: dict[str, Document]
    slots: tuple[SlotAccount, ...]
    test: str
    notes: tuple[str, ...]


def why(results: Results, id: str, slot: str | None = None) -> Account:
    """Accounts for one slot of an event, or for all of them."""
    event, slots = results[id], printed(results.plan.slots)
    if slot is not None and slot not in slots:
        remedy = suggest(slot, slots, "slots")
        raise InputError(f"there is no slot `{slot}`", results.folder, remedy)
    slots = slots if slot is None else [slot]
    documents = documents_of(event, results)
    try:
        features, notes = _features(results, event, slots, documents), []
    except InputError as error:
        features, notes = {}, [f"features are left out: {error}"]
    accounts = tuple(
        SlotAccount(
            name,
            event.slots.get(name, ()),
            event.rivals.get(name, ()),
            tuple(earlier_values(event, name, documents)),
            event.lost.get(name),
            features.get(name, ()),
        )
        for name in slots
    )
    return Account(event, documents, accounts, _test(event, accounts, documents), tuple(notes))


def _features(
    results: Results, event: FilledEvent, slots: list[str], documents: dict[str, Document]
) -> dict[str, Features]:
    leaders = {slot: event.slots.get(slot) or event.rivals.get(slot) for slot in slots}
    best = {slot: a[0].evidence[0] for slot, a in leaders.items() if a and a[0].evidence}
    if not best:
        return {}
    if not results.model_folder.is_dir():
        raise InputError("these results hold no saved model", results.folder)
    from ietool.extractor import Extractor

    extractor = Extractor.load(results.model_folder)
    case = Case(Event(event.id, event.keys), tuple(map(Excerpt, documents.values())))
    return {
        slot: tuple(extractor.explain(case, slot, evidence)[:MAX_FEATURES])
        for slot, evidence in best.items()
    }


def _test(
    event: FilledEvent, accounts: tuple[SlotAccount, ...], documents: dict[str, Document]
) -> str:
    """Quotes the best sentence of each value; for one slot, those of its two best rivals too."""
    rivals = 2 if len(accounts) == 1 else 0
    answers = (a for account in accounts for a in (*account.values, *account.rivals[:rivals]))
    cited = [(a.evidence[0], documents.get(a.evidence[0].document)) for a in answers if a.evidence]
    order = {id: position for position, id in enumerate(documents)}
    sources = [document for _, document in cited if document] or list(documents.values())
    # A block has one date, which matters most to a value that was worked out from it.
    relative = [
        a.evidence[0] for part in accounts for a in part.values if _is_date(a) and a.evidence
    ]
    sources = [documents[e.document] for e in relative if e.document in documents] + sources
    cited.sort(key=lambda pair: (order.get(pair[0].document, 0), pair[0].start))
    texts = [sentence(evidence, document) for evidence, document in cited]
    if not texts:
        opening = one_line(sources[0].text[:CONTEXT]).rsplit(" ", 1)[0] if sources else ""
        texts = [opening or "A sentence that states the value."]
    name = f"{event.id} {accounts[0].slot}" if rivals else event.id
    lines = [f"text {quote(text)}" for text in dict.fromkeys(texts)]
    if date := next((document.date for document in sources if document.date), None):
        lines.append(f'date "{date}"')
    lines += [f"key {key} = {quote(value)}" for key, value in event.keys.items() if value]
    for account in accounts:
        expected = ", ".join(_literal(answer.value) for answer in account.values)
        lines.append(f"expect {account.slot} = {expected or 'none'}")
    return "\n".join([f"test {quote(name)} {{", *(f"  {line}" for line in lines), "}"])


def _is_date(answer: Answer) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", str(answer.value)))


def _literal(value: int | float | str) -> str:
    return str(value) if isinstance(value, int) else quote(str(value))
