import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ietool.evaluate.clusters import b_cubed, ceaf_e, muc


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [(b_cubed, 13 / 30, 8 / 15), (muc, 1 / 3, 1 / 3), (ceaf_e, 0.6, 0.6)],
)
def test_a_case_worked_out_on_paper(metric, recall, precision):
    # Shared mentions: abc/ab 2, abc/cdx 1, de/cdx 1.
    score = metric(["abc", "de"], ["ab", "cdx"])
    assert (score.recall, score.precision) == pytest.approx((recall, precision))


@pytest.mark.parametrize("metric", [b_cubed, muc, ceaf_e])
def test_a_repeated_mention_counts_once_and_nothing_scores_zero(metric):
    assert metric(["ab", "c"], ["ab", "a", "cb"]).f1 == 1
    assert metric(["ab"], []).f1 == 0


labels = st.lists(st.integers(0, 4), max_size=12)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(labels, labels, st.sampled_from([b_cubed, muc, ceaf_e]))
def test_swapping_the_sides_swaps_recall_and_precision(one, other, metric):
    key, response = (
        [[at for at, own in enumerate(side) if own == label] for label in set(side)]
        for side in (one, other)
    )
    assert metric(key, response).recall == pytest.approx(metric(response, key).precision)
    assert 0 <= metric(key, response).f1 <= 1 + 1e-9
