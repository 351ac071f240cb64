"""The default model: score every candidate cheaply, then parse the likely ones and score again."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ietool.arrays import Flags, Floats, Ids, Ints, run_starts
from ietool.features.cheap import same_value
from ietool.features.figures import hiding, plural_figures
from ietool.features.hashing import Columns, bucket_names, buckets_of, hashed, joined
from ietool.features.protocol import Feature, FeatureGroup, feature
from ietool.features.roles import skims
from ietool.mentions.table import Mentions
from ietool.models.contest import Contest, Schedule, Weights, chances, learn
from ietool.models.protocol import Lesson, Model, State
from ietool.models.starts import IMPERSONAL, before_learning, count_trials, impersonal
from ietool.supervise.credit import credit, silence
from ietool.text.parser import Parser, Syntax

SHORTLIST = 0.005
"""The chance that takes a mention to the second stage."""
SCHEDULES = {
    False: (Schedule(10, 0.07, 1.5, 0.2, 0.1), Schedule(6, 0.04, 2.0, 0.1, 0.1)),
    True: (Schedule(10, 0.12, 0.5, 0.05, 0.2), Schedule(6, 0.06, 1.0, 0.1, 0.2)),
}
"""By whether a slot has many values, and then by stage."""


class _Step(NamedTuple):
    """One stage's work on one family of slots."""

    stage: int
    family: int
    mentions: Mentions
    group: Ints
    offset: Floats

    @property
    def slots(self) -> list[int]:
        return self.mentions.schema.families[self.family]


class Cascade(Model):
    def __init__(self, groups: Sequence[FeatureGroup], *, parse: float) -> None:
        self.groups = [[g for g in groups if g.needs_parse == late] for late in (False, True)]
        self.share = parse if self.groups[1] else 0.0
        self.weights: dict[tuple[int, int], Weights] = {}
        """By stage and family."""
        self.trials: Ints | None = None
        """By rule: in how many known events it fired."""
        self.setback = IMPERSONAL if skims(groups) else 0.0
        """Only `roles` pays for the skim that this needs."""
        self.hides_counts = True
        """False in a saved model that learned from the numbers themselves."""

    def fit(self, lesson: Lesson) -> Floats:
        self.trials = count_trials(lesson)
        return self._run(lesson.mentions, lesson.parser, lesson)

    def score(self, mentions: Mentions, parser: Parser) -> Floats:
        return self._run(mentions, parser, None)

    def _run(self, mentions: Mentions, parser: Parser, lesson: Lesson | None) -> Floats:
        """With a lesson, each stage learns first, and passes on its scores out of fold."""
        scores = before_learning(mentions, self.trials)
        found = self._stage(0, mentions, np.arange(len(mentions)), scores, lesson)
        if not self.groups[1]:
            return found
        if self.share:
            parser.parse(mentions.tokens, _in_doubt(mentions, found, self.share))
        if self.setback:
            scores -= self.setback * impersonal(mentions)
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
            step = _Step(stage, family, mentions.select(ours), group, scores[cells])
            scores[cells] += self._learn(step, lesson, ours) if lesson else self._apply(step)
            found[cells] = chances(scores[cells], group)

        families = np.argsort(
            -np.bincount(mentions.family, minlength=len(mentions.schema.families))
        )
        with ThreadPoolExecutor(lesson.workers.count if lesson else 1) as threads:
            list(threads.map(work, families.tolist()))
        return found * mentions.allowed

    def _learn(self, step: _Step, lesson: Lesson, rows: Ints) -> Floats:
        """Keeps the weights, and returns their scores out of fold."""
        mentions, slots, matches = step.mentions, step.slots, lesson.matches.select(rows)
        targets = credit(mentions, matches, slots), silence(mentions, matches, slots, step.group)
        schedule = SCHEDULES[mentions.schema.slots[slots[0]].many][step.stage]

        def work() -> State:
            # After an edit, this may be the only family that learns.
            with ThreadPoolExecutor(lesson.workers.count) as threads:
                ids = joined(threads.map(buckets_of, self._features(step.stage, mentions, slots)))
                story = mentions.tokens.stories[mentions.case]
                contest = Contest(ids, step.group, story, step.offset, *targets)
                weights, held_out = learn(contest, schedule, threads)
            return {**_arrays(weights), "scores": held_out}

        state = mentions.tokens.recall(
            work, reads=lambda: (self._reads(step), schedule, step.group, step.offset, targets)
        )
        self.weights[step.stage, step.family] = Weights(Columns(state["buckets"]), state["weights"])
        return np.asarray(state["scores"])

    def _apply(self, step: _Step) -> Floats:
        weights = self.weights[step.stage, step.family]
        state = step.mentions.tokens.recall(
            lambda: {"scores": weights.scores(self._ids(step))},
            reads=lambda: (self._reads(step), _arrays(weights)),
        )
        return np.asarray(state["scores"])

    def _ids(self, step: _Step) -> Ids:
        return hashed(chain(*self._features(step.stage, step.mentions, step.slots)))

    def _reads(self, step: _Step) -> object:
        """All that a step's features depend on. A plugin's may depend on any part of the spec."""
        mentions, schema, plan = step.mentions, step.mentions.schema, step.mentions.schema.plan
        ours = all(type(g).__module__.startswith("ietool.") for g in self.groups[step.stage])
        return (
            *(step.stage, mentions.content(), dict(_rules(mentions, step.slots))),
            mentions.tokens.once(Syntax).parsed,
            self._hides(mentions, step.slots),
            (plan.features, plan.relation, plan.documents.mode),
            () if ours else (plan, schema.known, step.family),
        )

    def _features(
        self, stage: int, mentions: Mentions, slots: list[int]
    ) -> list[Iterable[Feature]]:
        """In parts that can be worked out side by side."""
        rules = (
            # Repeated, so that the table can take back a head start in a few steps.
            feature(text, np.repeat(fired[:, None], 4, axis=1) * np.uint32(2))
            for text, fired in (_rules(mentions, slots) if stage == 0 else ())
        )
        first = [feature("any", np.ones(len(mentions), np.uint32))]
        groups = [group.features(mentions) for group in self.groups[stage]]
        if self._hides(mentions, slots):
            groups = list(map(partial(hiding, plural_figures(mentions)), groups))
        return [first, *groups, rules]

    def _hides(self, mentions: Mentions, slots: list[int]) -> bool:
        return self.hides_counts and mentions.schema.slots[slots[0]].type[0].name == "count"

    def explain(self, mentions: Mentions, row: int, slot: int) -> list[tuple[str, float]]:
        family = int(mentions.family[row])
        slots = mentions.schema.families[family]
        ours = np.flatnonzero(mentions.family == family)
        totals: dict[str, float] = {}
        for (stage, its_family), weights in self.weights.items():
            if its_family == family and slot in slots:
                features = list(chain(*self._features(stage, mentions.select(ours), slots)))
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
        return {"trials": self.trials, "setback": self.setback, "hides": self.hides_counts} | {
            f"{stage}.{family}.{name}": array
            for (stage, family), weights in sorted(self.weights.items())
            for name, array in _arrays(weights).items()
        }

    def restore(self, state: State) -> None:
        self.trials, self.setback = state.get("trials"), state.get("setback", 0.0)
        self.hides_counts = state.get("hides", False)
        for stage, family in {tuple(name.split(".")[:2]) for name in state if "." in name}:
            buckets, weights = (state[f"{stage}.{family}.{n}"] for n in ("buckets", "weights"))
            self.weights[int(stage), int(family)] = Weights(Columns(buckets), weights)


def _grouped(mentions: Mentions, rows: Ints, slot: int) -> tuple[Ints, Ints]:
    """A case's mentions compete for a slot with one value. With many, each value stands alone."""
    if not mentions.schema.slots[slot].many:
        return rows, mentions.case[rows]
    value = same_value(mentions.select(rows))
    first = np.unique(value, return_index=True)[1][value]
    order = np.argsort(first, kind="stable")
    return rows[order], first[order]


def _rules(mentions: Mentions, slots: list[int]) -> Iterator[tuple[str, Flags]]:
    """The rules that speak for these slots, and where each fires."""
    for rule, fired in zip(mentions.schema.plan.rules, mentions.rules.T, strict=True):
        if rule.kind != "forbid" and mentions.schema.number[rule.slot] in slots:
            yield rule.text, fired


def _arrays(weights: Weights) -> State:
    return {"buckets": weights.columns.buckets, "weights": weights.by_slot}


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
