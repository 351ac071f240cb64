"""Clusters documents, then the mentions in each group, with a pairwise classifier for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import lightgbm
import networkx as nx
import numpy as np
from spacy.tokens import Span as Stretch

from ietool.arrays import Flags, Ints
from ietool.components.coreference.documents import Pairs, describe_documents
from ietool.components.coreference.groups import group_documents
from ietool.components.coreference.habits import Habits, learn_habits, names_of
from ietool.components.coreference.mentions import describe_mentions, head_of
from ietool.components.gold import identifier, require_light
from ietool.components.parses import parse, tokens_of
from ietool.components.protocol import Options
from ietool.components.standoff import Record
from ietool.components.state import load_state, save_state
from ietool.discover.linkage import cluster
from ietool.errors import InputError
from ietool.evaluate.clusters import b_cubed, ceaf_e, muc
from ietool.runtime.progress import Progress, silent

MENTION_THRESHOLD = 0.4
_ROUNDS, _FOLDS = 200, 4
_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 15,
    "extra_trees": True,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}

type Triggers = Sequence[Sequence[Stretch]]
"""Those of each document that has any."""


@dataclass(frozen=True)
class Resolver:
    """Both classifiers are in LightGBM's text format."""

    documents: str
    mentions: str
    habits: Habits

    def predict(self, records: Sequence[Record]) -> list[Record]:
        clusters = self.clusters(_triggers(records))
        numbers = {at: str(n) for n, members in enumerate(clusters, 1) for at in members}
        fields = ({"cluster": numbers[at]} for at in range(len(numbers)))
        return [
            replace(record, spans=tuple(replace(s, fields=next(fields)) for s in record.spans))
            for record in records
        ]

    def clusters(self, triggers: Triggers) -> list[list[int]]:
        """Mentions are numbered through all documents."""
        if not triggers:
            return []
        groups = group_documents(len(triggers), _chances(self.documents, _document_pairs(triggers)))
        names = _names(triggers)
        pairs = (self.habits.extend(each, names) for each in describe_mentions(triggers, groups))
        chances = _chances(self.mentions, pairs)
        return cluster(sum(map(len, triggers)), chances, threshold=MENTION_THRESHOLD)

    def save(self, folder: Path) -> None:
        classifiers = {"documents": self.documents, "mentions": self.mentions}
        save_state(folder, classifiers | self.habits._asdict())


def train(train: Sequence[Record], dev: Sequence[Record], options: Options) -> Resolver:
    require_light("coreference", options)
    _clusters(dev)  # A fault is better found before the long work than after it.
    events = [{identifier(r, span, "cluster") for span in r.spans} for r in train if r.spans]
    if sum(map(len, events)) == len(set().union(*events)):
        remedy = "give the mentions of one event the same `cluster` in every record"
        raise InputError("no two records share a `cluster`", train[0].place, remedy)
    labels = [identifier(record, span, "cluster") for record in train for span in record.spans]
    return fit(_triggers(train, options.progress), events, labels)


def fit(triggers: Triggers, events: Sequence[set[str]], labels: Sequence[str]) -> Resolver:
    """`events` holds the clusters of each document, and `labels` that of each mention."""
    documents, chances = _learn_documents(_document_pairs(triggers)[0], events)
    pairs = list(describe_mentions(triggers, group_documents(len(triggers), chances)))
    if not pairs:
        problem = "the records that share a `cluster` are too few or too unlike to learn from"
        raise InputError(problem, remedy="add more events with several reports each")
    label = np.unique(labels, return_inverse=True)[1]
    same = [label[each.first] == label[each.second] for each in pairs]
    habits, pairs = learn_habits(pairs, same, _names(triggers))
    return Resolver(documents, _boost(pairs, np.concatenate(same)), habits)


def load(folder: Path) -> Resolver:
    state = load_state(folder)
    return Resolver(state.pop("documents"), state.pop("mentions"), Habits(**state))


def score(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, float]:
    key, response = _clusters(gold), _clusters(predicted)
    metrics = {"B-cubed": b_cubed, "MUC": muc, "CEAF-e": ceaf_e}
    scores = {name: metric(key, response).f1 for name, metric in metrics.items()}
    return scores | {"CoNLL F1": sum(scores.values()) / len(scores)}


def _triggers(records: Sequence[Record], progress: Progress = silent) -> Triggers:
    records = [record for record in records if record.spans]
    parsed = zip(records, parse(records, progress=progress), strict=True)
    return [[tokens_of(doc, span) for span in record.spans] for record, doc in parsed]


def _names(triggers: Triggers) -> Ints:
    return names_of([head_of(trigger).lemma_.lower() for each in triggers for trigger in each])


def _document_pairs(triggers: Triggers) -> list[Pairs]:
    return [describe_documents([each[0].doc for each in triggers])] if len(triggers) > 1 else []


def _learn_documents(
    pairs: Pairs, events: Sequence[set[str]]
) -> tuple[str, list[tuple[int, int, float]]]:
    """The classifier, and chances out of fold, so that the next one meets its usual mistakes."""
    same = np.array([bool(events[a] & events[b]) for a, b in zip(*pairs[:2], strict=True)])
    model = _boost([pairs], same)
    stories = nx.Graph(zip(pairs.first[same].tolist(), pairs.second[same].tolist(), strict=True))
    fold = np.arange(len(events)) % _FOLDS
    for number, story in enumerate(nx.connected_components(stories)):
        fold[list(story)] = number % _FOLDS
    chances: list[tuple[int, int, float]] = []
    for number in np.unique(fold[pairs.first]).tolist():
        held = fold[pairs.first] == number
        taught = ~held & (fold[pairs.second] != number)
        enough = len(set(same[taught])) == 2
        judge = _boost([pairs.only(taught)], same[taught]) if enough else model
        chances += _chances(judge, [pairs.only(held)])
    return model, chances


def _boost(pairs: Sequence[Pairs], same: Flags) -> str:
    rows = lightgbm.Dataset(np.vstack([each.features for each in pairs]), same)
    settings = _BOOSTING | {"min_data_in_leaf": min(50, len(same) // 20 + 1)}
    return lightgbm.train(settings, rows, _ROUNDS).model_to_string()


def _chances(model: str, pairs: Iterable[Pairs]) -> Iterator[tuple[int, int, float]]:
    booster = lightgbm.Booster(model_str=model)
    for each in pairs:
        known = each.features[:, : booster.num_feature()]  # An earlier release saved fewer.
        chances = np.asarray(booster.predict(known, num_threads=1)).tolist()
        yield from zip(each.first.tolist(), each.second.tolist(), chances, strict=True)


def _clusters(records: Sequence[Record]) -> list[list[int]]:
    members = defaultdict(list)
    for at, (record, span) in enumerate((r, span) for r in records for span in r.spans):
        members[identifier(record, span, "cluster")].append(at)
    return list(members.values())
