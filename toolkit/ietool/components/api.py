"""Trains a component on a file of records, and applies one to another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ietool.components.folder import load_component, read_manifest, replaceable, save_component
from ietool.components.protocol import TAGGERS, Component, Options, kind_named
from ietool.components.standoff import Record, Span, read_corpus, read_records, write_records
from ietool.errors import InputError
from ietool.runtime.progress import Progress, silent

_BATCH = 2000


@dataclass(frozen=True)
class Trained:
    component: Component
    scores: dict[str, float]
    """On the dev records, which may also have tuned it. Empty if there were none."""


def train_component(
    kind: str,
    train: Path | str,
    *,
    out: Path | str,
    dev: Path | str | None = None,
    entities: Path | str | None = None,
    column: str | None = None,
    neural: bool = False,
    encoder: str | None = None,
    epochs: int | None = None,
    progress: Progress = silent,
) -> Trained:
    """Naming an `encoder` implies `neural`. A tagger given `entities` takes any corpus."""
    module, listed = kind_named(kind), bool(entities) and kind in TAGGERS
    if column is not None and not listed:
        raise InputError("--column is for a tagger's list of names", remedy="give --entities too")
    if epochs is not None and not (neural or encoder):
        raise InputError("only neural training has epochs", remedy="add --neural")
    replaceable(Path(out))  # Before the long work, not after it.
    records = _some_records(Path(train), read_corpus if listed else read_records)
    held_out = _some_records(Path(dev), read_records) if dev else []
    options = Options(
        entities=Path(entities) if entities else None,
        column=column,
        neural=neural or encoder is not None,
        encoder=encoder,
        epochs=epochs,
        progress=progress,
    )
    component = module.train(records, held_out, options)
    save_component(kind, component, Path(out))
    scores = module.score(held_out, annotate(kind, component, held_out)) if held_out else {}
    return Trained(component, scores)


def apply_component(
    folder: Path | str, source: Path | str, *, out: Path | str, progress: Progress = silent
) -> int:
    """Writes the records again, in order, with the predicted fields, and says how many."""
    if Path(out).exists() and Path(out).samefile(source):
        raise InputError("the predictions would replace the input", out, "choose another name")
    if Path(out).is_dir():
        raise InputError("this is a folder, not a file", out, "choose another name")
    kind, component = read_manifest(Path(folder)).kind, load_component(folder)

    def annotated() -> Iterator[Record]:
        records, done = read_records(Path(source)), 0
        while batch := list(islice(records, None if kind == "coreference" else _BATCH)):
            yield from annotate(kind, component, batch)
            progress("Applying", done := done + len(batch), None)

    return write_records(annotated(), Path(out))


def annotate(kind: str, component: Component, records: Sequence[Record]) -> list[Record]:
    """The component sees only what its task gives, so no id or gold field can reach it."""
    predicted = component.predict([task_input(kind, record) for record in records])
    return [_merged(kind, *pair) for pair in zip(records, predicted, strict=True)]


def task_input(kind: str, record: Record) -> Record:
    given = () if kind in TAGGERS else record.spans
    spans = (Span(s.start, s.end, s.label if kind == "relations" else None) for s in given)
    return Record(record.text, tuple(spans), place=record.place)


def _merged(kind: str, record: Record, predicted: Record) -> Record:
    spans = predicted.spans
    if kind not in TAGGERS:
        pairs = zip(record.spans, spans, strict=True)
        spans = tuple(replace(old, fields={**old.fields, **new.fields}) for old, new in pairs)
    return replace(record, spans=spans, fields={**record.fields, **predicted.fields})


def _some_records(path: Path, read: Callable[[Path], Iterator[Record]]) -> list[Record]:
    if not (records := list(read(path))):
        raise InputError("the file has no records", path, "write one JSON object a line")
    return records
