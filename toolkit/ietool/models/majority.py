"""The baseline: each entity type gets the slot that it most often matched in training."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ietool.arrays import Floats
from ietool.features.protocol import FeatureGroup
from ietool.mentions.table import Mentions
from ietool.models.protocol import Lesson, Model, State
from ietool.supervise.labels import NIL, distant_labels, label_names
from ietool.text.parser import Parser, Syntax


class Majority(Model):
    entities_only = True

    def __init__(self, groups: Sequence[FeatureGroup]) -> None:
        self.slot_of: dict[str, str] = {}

    def fit(self, lesson: Lesson) -> Floats:
        labels, names = distant_labels(lesson), label_names(lesson.mentions.schema)
        pairs = zip(entity_types(labels.spans), labels.label.tolist(), strict=True)
        counts = Counter((kind, names[label]) for kind, label in pairs if kind and label != NIL)
        self.slot_of = dict(sorted(counts, key=lambda pair: (counts[pair], pair)))
        return self.score(lesson.mentions, lesson.parser)

    def score(self, mentions: Mentions, parser: Parser) -> Floats:
        scores = np.zeros(mentions.slots.shape, np.float32)
        for row, kind in enumerate(entity_types(mentions)):
            if kind in self.slot_of:
                scores[row, mentions.schema.number[self.slot_of[kind]]] = 1
        return scores * mentions.allowed

    def explain(self, mentions: Mentions, row: int, slot: int) -> list[tuple[str, float]]:
        kind = entity_types(mentions)[row]
        ours = self.slot_of.get(kind) == mentions.schema.slots[slot].name
        return [(f"entity.type={kind}", float(ours))]

    def state(self) -> State:
        return {"slots": self.slot_of}

    def restore(self, state: State) -> None:
        self.slot_of = state["slots"]


def entity_types(mentions: Mentions) -> list[str]:
    """Each mention's entity label, or nothing if it starts outside every entity."""
    syntax = mentions.tokens.once(Syntax)
    return [syntax.names.get(label, "") for label in syntax.label[mentions.start].tolist()]
