"""Trains, applies, saves and scores an entity linker."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from ietool.components.gold import identifier
from ietool.components.linking import ranker
from ietool.components.linking.entities import Entity, EntityTable, key_of, read_entities
from ietool.components.linking.features import Describer, Links, Query
from ietool.components.protocol import Options
from ietool.components.standoff import Record
from ietool.components.state import load_state, save_state
from ietool.errors import InputError

if TYPE_CHECKING:
    from ietool.components.linking.bilinear import Bilinear


@dataclass(frozen=True)
class EntityLinker:
    table: EntityTable
    links: Links
    weights: dict[str, float]
    bilinear: Bilinear | None = None

    def predict(self, records: Sequence[Record]) -> list[Record]:
        describer = Describer(self.table, self.links, self.table.by_id)
        queries = (query for record in records for query in _queries(describer, record))
        if self.bilinear:
            found = iter(self.bilinear.choose(self.weights, queries))
        else:
            found = (ranker.choose(self.weights, query.choices) for query in queries)
        fields = ({"link": entity.id if entity else None} for entity in found)
        return [
            replace(record, spans=tuple(replace(s, fields=next(fields)) for s in record.spans))
            for record in records
        ]

    def save(self, folder: Path) -> None:
        entities = list(self.table.by_id.values())
        save_state(folder, {"entities": entities, "links": self.links, "weights": self.weights})
        if self.bilinear:
            self.bilinear.save(folder)


def train(train: Sequence[Record], dev: Sequence[Record], options: Options) -> EntityLinker:
    if options.entities is None:
        remedy = "pass --entities with a table that has the columns `id` and `name`"
        raise InputError("linking needs the entities to link to", remedy=remedy)
    if options.epochs is not None and not options.neural:
        raise InputError("only the neural ranker has epochs", remedy="add --neural")
    table = read_entities(options.entities)
    for record in (*train, *dev):
        if unknown := set(_answers(record)) - {""} - table.by_id.keys():
            problem = f"the link `{min(unknown)}` is not an id in {options.entities}"
            raise InputError(problem, record.place, "add the entity, or make the link null")
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for record in train:
        _remember(links, record, +1)
    if not any(identity for counts in links.values() for identity in counts):
        raise InputError("no span links to an entity", train[0].place, "give some spans a `link`")

    describer, examples = Describer(table, links, table.by_id), []
    for done, record in enumerate(train, 1):
        # A record's own links are forgotten meanwhile, or the ranker would trust memory alone.
        _remember(links, record, -1)
        for query, answer in zip(_queries(describer, record), _answers(record), strict=True):
            ids = [entity.id if entity else "" for entity, _ in query.choices]
            if answer in ids:
                examples.append((query, ids.index(answer)))
        _remember(links, record, +1)
        options.progress("Finding candidates", done, len(train))
    weights = ranker.fit([(query.choices, answer) for query, answer in examples])
    if not options.neural:
        return EntityLinker(table, dict(links), weights)
    from ietool.components.linking.bilinear import Bilinear

    return EntityLinker(table, dict(links), weights, Bilinear.fit(weights, examples, options))


def load(folder: Path) -> EntityLinker:
    state = load_state(folder)
    table = EntityTable(
        Entity(i, name, tuple(aliases), *rest) for i, name, aliases, *rest in state["entities"]
    )
    linker = EntityLinker(table, state["links"], state["weights"])
    if not (folder / "encoder").exists():
        return linker
    from ietool.components.linking.bilinear import Bilinear

    return replace(linker, bilinear=Bilinear.load(folder))


def score(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    true, found = ([a for record in side for a in _answers(record)] for side in (gold, predicted))
    pairs = list(zip(true, found, strict=True))
    return {
        "accuracy": fmean([a == b for a, b in pairs if a] or [0]),
        "accuracy with none": fmean([a == b for a, b in pairs] or [0]),
    }


def _queries(describer: Describer, record: Record) -> Iterator[Query]:
    spans = [(span.start, span.end) for span in record.spans]
    for (start, end), choices in zip(spans, describer.describe(record.text, spans), strict=True):
        yield Query(record.text, start, end, choices)


def _answers(record: Record) -> list[str]:
    return [identifier(record, span, "link", nullable=True) for span in record.spans]


def _remember(links: dict[str, Counter[str]], record: Record, change: int) -> None:
    keys = (key_of(record.text[span.start : span.end]) for span in record.spans)
    for key, identity in dict.fromkeys(zip(keys, _answers(record), strict=True)):
        links[key] += Counter({identity: change})
