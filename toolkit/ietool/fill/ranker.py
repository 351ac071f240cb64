"""The default aggregator: boosted trees correct the pooled scores into calibrated confidences."""

from collections.abc import Iterator

import numpy as np

from ietool.arrays import Flags, Floats, Ints, highest, logit
from ietool.fill.blanks import with_silent_blanks
from ietool.fill.certainty import discount
from ietool.fill.choose import choose
from ietool.fill.claims import Exclusions, learn_exclusions, settle
from ietool.fill.constraints import constrain
from ietool.fill.forest import corrections, grow_forests
from ietool.fill.pool import Field, pool
from ietool.fill.priors import adjust
from ietool.fill.protocol import Aggregator, Option
from ietool.fill.relevance import Relevance
from ietool.fill.signals import signals
from ietool.fill.topics import learn_topics, topic_scores
from ietool.mentions.table import Mentions
from ietool.models.logistic import fit_logistic
from ietool.models.protocol import Lesson, State
from ietool.values.protocol import Closeness

FORESTS = 3
ENOUGH = 400
"""With fewer judged options than this, trees would learn noise."""
MOST_RAISED = 2.5
"""In log odds. Trees know which values are common, and must not output one on that alone."""


class Ranker(Aggregator):
    def __init__(self, *, trees: int) -> None:
        self.trees = trees
        self.forests: tuple[str, ...] = ()
        self.topics: Floats = np.zeros(0)
        self.relevance = Relevance(np.zeros(0, np.int32), np.zeros(0, np.int32), 0)
        self.line = (1.0, 0.0)
        """The slope and intercept that calibrate a score."""
        self.threshold = 0.3
        self.exclusions: Exclusions = ()

    def fit(self, lesson: Lesson, scores: Floats) -> None:
        lesson = with_silent_blanks(lesson, scores)
        self.topics, topics = learn_topics(lesson)
        self.relevance, self.exclusions = Relevance.learn(lesson.mentions), learn_exclusions(lesson)
        field = _field(lesson.mentions, scores)
        options = [option for some in field.values() for option in some]
        cells = [lesson.matches.cells[option.case][option.slot] for option in options]
        known = np.array([lesson.matches.known[o.case, o.slot] for o in options], bool)
        if not known.any():
            return
        pairs = zip(options, cells, strict=True)
        right = np.array([bool(c and c.match(o.value)[0] >= Closeness.ALIAS) for o, c in pairs])
        table = signals(options, lesson.mentions, scores, topics)
        held_out = logit(table[:, 1])
        if self.trees and known.sum() >= ENOUGH:
            fold = lesson.mentions.tokens.stories[[option.case for option in options]] % FORESTS
            changes = self._grow(table, right, known, fold, lesson.workers.count)
            held_out += changes.clip(max=MOST_RAISED)
        self.line = _calibrate(held_out[known], right[known])
        self._rate(options, held_out)
        choose(field, lesson.mentions, self.threshold)

        # With calibrated confidences, F1 peaks where the threshold is half of it.
        chosen = known & np.array([option.chosen for option in options])
        wanted = sum(cell.size for row in lesson.matches.cells for cell in row if cell)
        f1 = (2 * right[chosen].sum() + 6) / (chosen.sum() + wanted + 10)
        self.threshold = round(float(f1) / 2, 3)

    def aggregate(self, mentions: Mentions, scores: Floats) -> list[Option]:
        tokens, trust = mentions.tokens, self.relevance.trust(mentions)
        # `threshold 0` always answers.
        bold = np.array([slot.threshold == 0 for slot in mentions.schema.slots])
        field = _field(mentions, scores * ((trust[mentions.start, None] > 0) | bold))
        sure = np.maximum(highest(tokens.case, trust, len(tokens.cases) + 1)[:, None], bold)
        field = {at: some for at, some in field.items() if sure[at]}
        if options := [option for some in field.values() for option in some]:
            table = signals(options, mentions, scores, topic_scores(tokens, self.topics))
            change = sum(corrections(forest, table) for forest in self.forests) / FORESTS
            change = np.minimum(change, MOST_RAISED)
            self._rate(options, logit(table[:, 1]) + change)
            settle(field, mentions, self.exclusions)
            choose(_doubted(field, sure), mentions, self.threshold)
        return [*options, *_passed_over(mentions, sure == 0)]

    def _rate(self, options: list[Option], scores: Floats) -> None:
        slope, intercept = self.line
        confidences = 1 / (1 + np.exp(-(slope * scores + intercept)))
        for option, confidence in zip(options, confidences.tolist(), strict=True):
            option.confidence = confidence

    def _grow(self, table: Floats, right: Flags, known: Flags, fold: Ints, cores: int) -> Floats:
        """Grows one forest without each fold, and returns their corrections out of fold."""
        changes, held = np.zeros(len(table)), [fold == number for number in range(FORESTS)]
        if len(set(fold[known])) == FORESTS:
            jobs = ((table[known & ~out], right[known & ~out], table[out]) for out in held)
            grown = grow_forests(jobs, self.trees, threads=FORESTS if cores > 1 else 1)
            self.forests = tuple(forest for forest, _ in grown)
            for out, (_, change) in zip(held, grown, strict=True):
                changes[out] = change
        return changes

    def state(self) -> State:
        return {
            "forests": self.forests,
            "topics": self.topics,
            "line": self.line,
            "threshold": self.threshold,
            "exclusions": self.exclusions,
            **vars(self.relevance),
        }

    def restore(self, state: State) -> None:
        self.forests, self.exclusions = tuple(state["forests"]), state.get("exclusions", ())
        self.relevance = Relevance(**{n: state[n] for n in vars(self.relevance) if n in state})
        self.topics, self.line, self.threshold = state["topics"], state["line"], state["threshold"]


def _field(mentions: Mentions, scores: Floats) -> Field:
    field = pool(mentions, scores)
    discount(field, mentions)
    adjust(field, mentions)
    constrain(field, mentions.schema)
    return field


def _doubted(field: Field, trust: Floats) -> Field:
    """Where the documents may be off the subject, values lose confidence and no default stands."""
    for at, options in field.items():
        for option in options:
            option.confidence *= float(trust[at])
    return {
        at: [option for option in options if trust[at] == 1 or option.source != "default"]
        for at, options in field.items()
    }


def _passed_over(mentions: Mentions, stray: Flags) -> Iterator[Option]:
    """One option with no confidence for each slot that a stray left blank, to tell `why`."""
    for slot, lost in enumerate((stray[mentions.case] & mentions.slots).T):
        rows = np.flatnonzero(lost)
        cases, first = np.unique(mentions.case[rows], return_index=True)
        for case, row in zip(cases.tolist(), rows[first].tolist(), strict=True):
            yield Option(case, slot, mentions.value_at(row), [row], signals={"stray": 1})


def _calibrate(scores: Floats, right: Flags) -> tuple[float, float]:
    """Platt scaling, drawn toward no change so that a few rows cannot swing it."""
    table = np.stack([scores, np.ones(len(scores))], axis=1)
    slope, intercept = fit_logistic(
        table, right, prior=np.array([1.0, 0]), pull=np.array([20.0, 2])
    )
    return round(float(slope), 3), round(float(intercept), 3)
