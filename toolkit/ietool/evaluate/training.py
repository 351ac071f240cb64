"""Looks inside training: how often each distant label occurs, and what a model made of them."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ielang.plan import Plan
from ietool import plugins
from ietool.api import Resources, open_job
from ietool.arrays import Floats, Ids
from ietool.errors import InputError
from ietool.extractor import Extractor
from ietool.features.hashing import bucket_names, describe
from ietool.models.cascade import Cascade
from ietool.models.majority import Majority, entity_types
from ietool.models.sequence import SequenceModel, Steps
from ietool.supervise.labels import NIL, Labels, distant_labels, label_names

type Weighted = list[tuple[str, float]]


class Frequency(NamedTuple):
    label: str
    mentions: int
    examples: int
    """How many are left once NIL has been subsampled."""
    entity_type: str
    """The commonest."""


@dataclass(frozen=True)
class Weights:
    features: dict[str, Weighted]
    """By slot, strongest first."""
    transitions: Weighted
    """Named `previous -> label`, highest first."""


def labelled(plan: Plan, resources: Resources | None = None) -> Labels:
    """The distant labels of the entities in the documents that `run` learns from."""
    plan = replace(plan, model=plugins.choose("models", "local"))
    with open_job(plan, resources) as job:
        cases = list(job.cases(job.division().learn))
        _, lesson = Extractor.prepare(plan, cases, parser := job.workshop.parser(cases))
        job.workshop.keep(parser)
    return distant_labels(lesson)


def label_frequencies(labels: Labels) -> list[Frequency]:
    """Table 2 of Reschke et al. (2014), commonest first."""
    types, rows = np.array(entity_types(labels.spans), str), []
    for number, name in enumerate(label_names(labels.spans.schema)):
        ours = labels.relevant & (labels.label == number)
        commonest = Counter(filter(None, types[ours].tolist())).most_common(1)
        kind = commonest[0][0] if commonest and number != NIL else ""
        rows.append(Frequency(name, int(ours.sum()), int((ours & labels.kept).sum()), kind))
    return sorted(rows, key=lambda row: -row.mentions)


def strongest_weights(plan: Plan, resources: Resources | None = None, *, top: int = 10) -> Weights:
    """Features are stored hashed, so the training text is read again to name them."""
    with open_job(plan, resources) as job:
        cases = list(job.cases(job.division().learn))
        extractor = Extractor.restore(job.workshop.train(plan, cases))
        mentions = extractor.read(cases, job.workshop.parser(cases)).mentions
    model, schema = extractor.model, extractor.schema
    found: dict[str, Weighted] = {slot.name: [] for slot in schema.slots}
    transitions: Weighted = []

    def add(slot: int, buckets: Ids, weights: Floats) -> None:
        pairs = zip(buckets.tolist(), weights.tolist(), strict=True)
        found[schema.slots[slot].name] += [(names[b], w) for b, w in pairs if b in names]

    if isinstance(model, Majority):
        for kind, slot_name in model.slot_of.items():
            found[slot_name].append((f"entity.type={kind}", 1.0))
    elif isinstance(model, Cascade):
        names = bucket_names(mentions, describe(mentions, extractor.groups))
        for (_, family), its in model.weights.items():
            for column, slot in enumerate(schema.families[family]):
                add(slot, its.columns.buckets, its.by_slot[:, column])
    elif not isinstance(model, SequenceModel):
        remedy = "`ietool why` shows what it says about one value"
        raise InputError(f"the weights of `{plan.model.name}` cannot be listed", remedy=remedy)
    elif len(model.shares):
        names = bucket_names(mentions, Steps(mentions).features(extractor.groups))
        own, history = np.split(model.weights, [len(model.columns)])
        for slot in range(len(schema.slots)):
            add(slot, model.columns.buckets, own[:, slot + 1] - own[:, NIL])
        labels = label_names(schema)
        transitions = [
            (f"{labels[previous]} -> {labels[label]}", float(history[previous, label]))
            for previous, label in np.argwhere(history).tolist()
        ]
    return Weights(
        {name: sorted(its, key=lambda pair: -pair[1])[:top] for name, its in found.items()},
        sorted(sorted(transitions, key=lambda p: -abs(p[1]))[: 2 * top], key=lambda p: -p[1]),
    )
