"""The paper's methods against their definitions."""

from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from ietool import Extractor
from ietool.evaluate.bootstrap import interval, paired_bootstrap
from ietool.fill.votes import Exhaustive, NoisyOr
from ietool.models.aggressive import passive_aggressive
from ietool.models.crf import Crf
from ietool.models.searn import roll_out
from ietool.models.sequence import Steps
from ietool.records import Case, Document, Event, Excerpt
from ietool.results import Evaluation, Tally
from ietool.specs import compile_text
from ietool.supervise.labels import distant_labels, label_names
from ietool.text.parser import Parser

THREE = "It hit 14 homes, 25 farms and 36 shops. It hit 14 homes."


def lesson(*rows, slots="dead, hurt"):
    plan = compile_text(f"domain flood\nslot {slots} : count\nmodel local\n")
    cases = [
        Case(
            Event(f"e{at}", cells={slot: ((str(value),),) for slot, value in cells.items()}),
            (Excerpt(Document(f"d{at}", text)),),
        )
        for at, (text, cells) in enumerate(rows)
    ]
    return Extractor.prepare(plan, cases, Parser())[1]


@pytest.mark.parametrize("slots", ["dead, hurt", "hurt, dead"])
def test_a_tie_goes_by_the_words_and_not_by_column_order(slots):
    plain = ("We hear 12 people died. Later 30 people were hurt.", {"dead": 12, "hurt": 30})
    labels = distant_labels(
        lesson(plain, ("So 8 people died.", {"dead": 8, "hurt": 8}), slots=slots)
    )
    [row] = (r for r in range(len(labels.label)) if labels.spans.value_at(r).printed == 8)
    assert label_names(labels.spans.schema)[labels.label[row]] == "dead"


def test_nil_is_halved_and_a_document_with_no_value_is_unused():
    labels = distant_labels(lesson((THREE, {"dead": 25}), ("It hit 77 homes.", {"dead": 3})))
    assert sorted(labels.label[labels.kept]) == [0, 1]
    assert (labels.relevant.sum(), len(labels.relevant)) == (4, 5)


def test_costs_are_those_of_rolling_out_each_label():
    steps, random = Steps(lesson((THREE, {})).mentions), np.random.default_rng(1)
    for _ in range(20):
        choices, truth = random.integers(3, size=(4, 3)), random.integers(3, size=4)

        def errors(forced, label, choices=choices, truth=truth):
            previous = wrong = 0
            for step in range(3):
                chosen = label if step == forced else choices[step, previous]
                wrong, previous = wrong + (chosen != truth[step]), chosen or previous
            return wrong

        slow = np.array([[errors(step, label) for label in range(3)] for step in range(3)])
        costs = roll_out(steps, choices, steps.histories(choices), truth)
        assert np.array_equal(costs[:3], slow - slow.min(axis=1, keepdims=True))


def test_one_passive_aggressive_step_wins_by_the_root_of_the_cost():
    example = csr_array(np.ones((1, 5), np.float32))
    weights = passive_aggressive(example, np.array([[4.0, 0.0]]), epochs=1, aggressiveness=1)
    assert np.diff(example @ weights).item() == pytest.approx(2)


def test_crf_marginals_are_sums_over_all_paths():
    steps, crf = Steps(lesson((THREE, {})).mentions), Crf([], rounds=1, damping=1)
    crf.policies = np.random.default_rng(0).normal(size=(1, 7, 3))
    own, moves = np.split(crf.policies[0], [4])
    slow = np.zeros((3, 3))
    for path in product(range(3), repeat=3):
        slow[range(3), path] += np.exp(own[range(3), path].sum() + moves[path[:2], path[1:]].sum())
    assert crf.decode(steps, csr_array(np.eye(4)))[:3] == pytest.approx(slow / slow[0].sum())


@pytest.mark.parametrize(
    ("aggregator", "expected"),
    [
        (NoisyOr(threshold=0.5, top=0, every=True), {14: 0.64, 25: 0.6}),
        (NoisyOr(threshold=0.5, top=0, every=False), {14: 0.64}),
        (NoisyOr(threshold=0.5, top=1, every=True), {25: 0.6}),
        (Exhaustive(every=True), {25: 0.6}),
    ],
)
def test_aggregation(aggregator, expected):
    scores = np.array([[0.4, 0], [0.6, 0], [0.1, 0], [0.4, 0]])
    options = aggregator.aggregate(lesson((THREE, {})).mentions, scores)
    assert {o.value.printed: o.confidence for o in options if o.chosen} == pytest.approx(expected)


def test_the_bootstrap_is_paired():
    def system(right):
        tallies = {f"e{at}": {"dead": Tally(int(at < right), 1, 1, 1)} for at in range(40)}
        return Evaluation("test rows", tallies, {"dead": ()})

    assert paired_bootstrap(system(21), system(20)) == pytest.approx((39 / 40) ** 40, abs=0.02)
    assert paired_bootstrap(system(20), system(20)) == 1
    assert interval(system(20)) == pytest.approx((0.35, 0.65), abs=0.03)
