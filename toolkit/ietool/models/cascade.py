"""The default model: score every candidate cheaply, parse where in doubt, and score again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ietool.arrays import Flags, Floats, Ints, run_starts
from ietool.features.cheap import same_value
from ietool.features.hashing import Columns, bucket_names, describe, hashed
from ietool.features.protocol import Feature, FeatureGroup, feature
from ietool.mentions.table import Mentions
from ietool.models.contest import BARRED, Contest, Schedule, Weights, chances, learn
from ietool.models.protocol import Lesson, Model, State
from ietool.runtime.cache import digest
from ietool.supervise.credit import credit, silence
from ietool.text.parser import Parser

UNLIKELY = -5.0
"""A mention's score before learning."""
HEAD_START = {"prefer": 7.0, "imply": 8.0}
PART_OF_NAME = 1.8
"""How much less a rule favours a piece of a name than the whole of it."""
SHORTLIST = 0.002
"""The chance that takes a mention to the second stage."""
SCHEDULES = {
    False: (Schedule(10, 0.07, 1.5, 0.2, 0.1), Schedule(6, 0.04, 2.0, 0.1, 0.1)),
    True: (Schedule(10, 0.12, 0.5, 0.05, 0.2), Schedule(6, 0.06, 1.0, 0.1, 0.2)),
}
"""By whether a slot has many values, and then by stage."""


class Cascade(Model):
    def __init__(self, groups: Sequence[FeatureGroup], *, parse: float) -> None:
        self.groups = [[g for g in groups if g.needs_parse == late] for late in (False, True)]
        self.share = parse if self.groups[1] else 0.0
        self.weights: dict[tuple[int, int], Weights] = {}
        """By stage and family."""

    def fit(self, lesson: Lesson) -> Floats:
        return self._run(lesson.mentions, lesson.parser, lesson)

    def score(self, mentions: Mentions, parser: Parser) -> Floats:
        return self._run(mentions, parser, None)

    def _run(self, mentions: Mentions, parser: Parser, lesson: Lesson | None) -> Floats:
        """With a lesson, each stage learns first, and passes on its scores out of fold."""
        scores = np.full(mentions.slots.shape, UNLIKELY, np.float32)
        for kind, bonus in HEAD_START.items():
            scores += bonus * mentions.fired(kind)
        scores -= PART_OF_NAME * (mentions.fired("prefer") & _is_part(mentions)[:, None])
        scores[~mentions.allowed] = BARRED
        found = self._stage(0, mentions, np.arange(len(mentions)), scores, lesson)
        if not self.groups[1]:
            return found
        parser.parse(mentions.tokens, _in_doubt(mentions, found, self.share))
        shortlist = np.flatnonzero(found.max(axis=1, initial=0) > SHORTLIST)
        return self._stage(1, mentions, shortlist, scores, lesson)

    def _stage(
        self, stage: int, mentions: Mentions, rows: Ints, scores: Floats, lesson: Lesson | None
    ) -> Floats:
        """Adds this stage's opinion of some rows to `scores`, and returns their chances."""
        found = np.zeros_like(scores)

        def work(family: int) -> None:
            slots = mentions.schema.families[family]
            ours, group = _grouped(mentions, rows[mentions.family[rows] == family], slots[0])
            cells = np.ix_(ours, np.array(slots))
            ids = hashed(self._features(stage, mentions.select(ours), slots))
            if lesson:
                taught = mentions.select(ours), lesson.matches.select(ours)
                contest = Contest(
                    *(ids, group, mentions.case[ours], scores[cells]),
                    *(credit(*taught, slots), silence(*taught, slots, group)),
                )
                schedule = SCHEDULES[mentions.schema.slots[slots[0]].many][stage]
                self.weights[stage, family], learned = _learn(contest, schedule, lesson)
            else:
                learned = self.weights[stage, family].scores(ids)
            scores[cells] += learned
            found[cells] = chances(scores[cells], group)

        families = np.argsort(
            -np.bincount(mentions.family, minlength=len(mentions.schema.families))
        )
        with ThreadPoolExecutor(lesson.threads if lesson else 1) as threads:
            list(threads.map(work, families.tolist()))
        return found * mentions.allowed

    def _features(self, stage: int, mentions: Mentions, slots: list[int]) -> Iterator[Feature]:
        yield feature("any", np.ones(len(mentions), np.uint32))
        yield from describe(mentions, self.groups[stage])
        for number, rule in enumerate(mentions.schema.plan.rules if stage == 0 else ()):
            if rule.kind != "forbid" and mentions.schema.number[rule.slot] in slots:
                fired = mentions.rules[:, number]
                # Repeated, so that the table can take back a head start in a few steps.
                yield feature(rule.text, np.repeat(fired[:, None], 4, axis=1) * np.uint32(2))

    def explain(self, mentions: Mentions, row: int, slot: int) -> list[tuple[str, float]]:
        family = int(mentions.family[row])
        slots = mentions.schema.families[family]
        ours = np.flatnonzero(mentions.family == family)
        totals: dict[str, float] = {}
        for (stage, its_family), weights in self.weights.items():
            if its_family == family and slot in slots:
                features = list(self._features(stage, mentions.select(ours), slots))
                names = bucket_names(mentions, features)
                buckets = hashed(features)[np.searchsorted(ours, row)]
                for bucket, column in zip(
                    buckets.tolist(), weights.columns.of(buckets), strict=True
                ):
                    if column >= 0:
                        weight = float(weights.by_slot[column, slots.index(slot)])
                        totals[names[bucket]] = totals.get(names[bucket], 0) + weight
        return [(name, weight) for name, weight in totals.items() if not name.startswith("any=")]

    def state(self) -> State:
        return {
            f"{stage}.{family}.{name}": array
            for (stage, family), weights in sorted(self.weights.items())
            for name, array in (("buckets", weights.columns.buckets), ("weights", weights.by_slot))
        }

    def restore(self, state: State) -> None:
        for stage, family in {tuple(name.split(".")[:2]) for name in state}:
            buckets, weights = (state[f"{stage}.{family}.{n}"] for n in ("buckets", "weights"))
            self.weights[int(stage), int(family)] = Weights(Columns(buckets), weights)


def _is_part(mentions: Mentions) -> Flags:
    parts = [manner.kind in ("head", "tail", "inner") for manner in mentions.manners]
    return np.array(parts, bool)[mentions.manner]


def _grouped(mentions: Mentions, rows: Ints, slot: int) -> tuple[Ints, Ints]:
    """A case's mentions compete for a slot with one value. With many, each value stands alone."""
    if not mentions.schema.slots[slot].many:
        return rows, mentions.case[rows]
    value = same_value(mentions.select(rows))
    first = np.unique(value, return_index=True)[1][value]
    order = np.argsort(first, kind="stable")
    return rows[order], first[order]


def _learn(contest: Contest, schedule: Schedule, lesson: Lesson) -> tuple[Weights, Floats]:
    def work() -> State:
        weights, held_out = learn(contest, schedule)
        return {"buckets": weights.columns.buckets, "weights": weights.by_slot, "scores": held_out}

    arrays = (np.ascontiguousarray(array).tobytes() for array in vars(contest).values())
    state = lesson.memo(digest(schedule, contest.offset.shape, *arrays), work)
    return Weights(Columns(state["buckets"]), state["weights"]), state["scores"]


def _in_doubt(mentions: Mentions, found: Floats, share: float) -> Ints:
    """Each case's most doubtful sentences, as far as its share of the words goes."""
    tokens = mentions.tokens
    first, length = tokens.sentence_start[:-1], np.diff(tokens.sentence_start)
    doubt = np.bincount(mentions.sentence, (found * (1 - found)).sum(axis=1), len(first))
    case = tokens.case[first]
    order = np.lexsort((-doubt, case))
    spent = np.cumsum(length[order]) - length[order]
    spent -= np.maximum.accumulate(spent * run_starts(case[order]))
    budget = share * np.bincount(case + 1, length)[case[order] + 1]
    wanted = (spent + length[order] / 2 <= budget) & ((doubt[order] > 0.02) | (share == 1))
    return np.asarray(order[wanted & (case[order] >= 0)])
