"""Shows the mention table as sequences, one a sentence, and holds what their models share."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.special import softmax

from ietool.arrays import Flags, Floats, Ints, places_in_runs, run_starts
from ietool.features.hashing import Columns, bucket_names, describe, hashed
from ietool.features.protocol import Feature, FeatureGroup, feature, level
from ietool.mentions.entities import spans
from ietool.mentions.table import Mentions
from ietool.models.protocol import Lesson, Model, State
from ietool.supervise.labels import NIL, Labels, distant_labels
from ietool.text.parser import Parser

IMPOSSIBLE = -1e4


class Steps:
    """One step for each distinct span. A span that suits several types has several rows."""

    def __init__(self, mentions: Mentions) -> None:
        first, self.of_row = spans(mentions)
        self.mentions, self.spans = mentions, mentions.select(first)
        self.labels = len(mentions.schema.slots) + 1
        self.opens = run_starts(self.spans.sentence)

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def ranks(self) -> list[Ints]:
        """The first steps of all sentences, then the second steps, and so on."""
        place = places_in_runs(self.opens)
        return np.split(np.argsort(place, kind="stable"), np.cumsum(np.bincount(place))[:-1])

    @cached_property
    def barrier(self) -> Floats:
        """By label: what to add to a score so that types and `forbid` rules hold."""
        allowed = self.gather(self.mentions.allowed)
        return np.pad(np.where(allowed, 0, IMPOSSIBLE), ((0, 0), (1, 0))).astype(np.float32)

    def gather(self, flags: Flags) -> Flags:
        found = np.zeros((len(self), flags.shape[1]), bool)
        np.logical_or.at(found, self.of_row, flags)
        return found

    def features(self, groups: Sequence[FeatureGroup]) -> Iterator[Feature]:
        yield feature("bias", level(np.ones(len(self), bool)))
        yield from describe(self.spans, groups)
        rules = self.mentions.schema.plan.rules
        for rule, fired in zip(rules, self.gather(self.mentions.rules).T, strict=True):
            yield feature(rule.text, level(fired) * fired)

    def scores(self, chances: Floats) -> Floats:
        """From chances by step and label to chances by mention and slot."""
        return np.asarray(chances[self.of_row, 1:] * self.mentions.allowed, np.float32)

    def histories(self, choices: Ints) -> Ints:
        """Each step's previous non-NIL label, if `choices[step, that label]` is always taken."""
        previous = np.full(len(self), NIL)
        for rank in self.ranks[1:]:
            chosen = choices[rank - 1, previous[rank - 1]]
            previous[rank] = np.where(chosen == NIL, previous[rank - 1], chosen)
        return previous

    def always(self, label: Ints) -> Ints:
        """The choices that give these labels whatever came before."""
        return np.repeat(label[:, None], self.labels, axis=1)

    def with_history(self, matrix: csr_array, previous: Ints) -> csr_array:
        history = eye_array(self.labels, dtype=np.float32, format="csr")[previous]
        return csr_array(hstack([matrix, history], format="csr"))


class SequenceModel(Model):
    """A mixture of linear policies. Subclasses say how the policies are learned."""

    entities_only = True

    def __init__(self, groups: Sequence[FeatureGroup]) -> None:
        self.groups = groups
        self.columns = Columns(np.zeros(0, np.uint32))
        self.policies: Floats = np.zeros((0, 0, 0), np.float32)
        """By policy, input and label. The inputs are the columns, then the previous label."""
        self.shares: Floats = np.zeros(0)

    def learn(self, steps: Steps, matrix: csr_array, labels: Labels) -> list[tuple[float, Floats]]:
        """Policies with their shares. There is at least one positive example."""
        raise NotImplementedError

    def fit(self, lesson: Lesson) -> Floats:
        steps, labels = Steps(lesson.mentions), distant_labels(lesson)
        if not labels.kept.any():
            return self.score(lesson.mentions, lesson.parser)
        ids = hashed(steps.features(self.groups))
        self.columns = Columns.seen_in(ids[labels.kept], at_least=2)
        matrix = self.columns.matrix(ids)
        shares, policies = zip(*self.learn(steps, matrix, labels), strict=True)
        self.shares, self.policies = np.divide(shares, sum(shares)), np.array(policies, np.float32)
        return steps.scores(self.decode(steps, matrix))

    def score(self, mentions: Mentions, parser: Parser) -> Floats:
        if not len(self.shares) or not len(mentions):
            return mentions.fired("imply").astype(np.float32)
        steps = Steps(mentions)
        matrix = self.columns.matrix(hashed(steps.features(self.groups)))
        return steps.scores(self.decode(steps, matrix))

    def decode(self, steps: Steps, matrix: csr_array) -> Floats:
        """Greedily, left to right: each step's chances given the labels chosen before it."""
        mixed = np.zeros((len(steps), steps.labels, steps.labels), np.float32)
        for share, policy in zip(self.shares, self.policies, strict=True):
            mixed += share * softmax(merits(steps, matrix, policy), axis=2)
        return mixed[np.arange(len(steps)), steps.histories(mixed.argmax(axis=2))]

    @property
    def weights(self) -> Floats:
        """The mixture's mean weights, by input and label."""
        return np.tensordot(self.shares, self.policies, 1)

    def explain(self, mentions: Mentions, row: int, slot: int) -> list[tuple[str, float]]:
        """Weights for the slot against NIL."""
        if not len(self.shares):
            return []
        steps, weights = Steps(mentions), self.weights
        features = list(steps.features(self.groups))
        names = bucket_names(mentions, features)
        buckets = hashed(features)[steps.of_row[row]]
        return [
            (names[bucket], float(weights[column, slot + 1] - weights[column, NIL]))
            for bucket, column in zip(buckets.tolist(), self.columns.of(buckets), strict=True)
            if column >= 0
        ]

    def state(self) -> State:
        return {"buckets": self.columns.buckets, "policies": self.policies, "shares": self.shares}

    def restore(self, state: State) -> None:
        self.columns = Columns(state["buckets"])
        self.policies, self.shares = state["policies"], state["shares"]


def merits(steps: Steps, matrix: csr_array, policy: Floats) -> Floats:
    """A policy's scores by step, previous label and label."""
    own = matrix @ policy[: -steps.labels] + steps.barrier
    return np.asarray(own[:, None, :] + policy[-steps.labels :])
