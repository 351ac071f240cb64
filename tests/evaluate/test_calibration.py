import pytest

from ietool.evaluate.calibration import (
    Point,
    calibration_bins,
    calibration_error,
    precision_recall_curve,
)


def test_honest_confidences_have_no_error():
    judged = [(0.75, True)] * 3 + [(0.75, False), (1.0, True), (0.0, False)]
    assert calibration_error(judged) == 0


def test_the_error_weighs_each_bin_by_its_size():
    judged = [(0.9, False)] * 3 + [(0.2, True)]
    assert calibration_error(judged) == pytest.approx((3 * 0.9 + 0.8) / 4)


def test_full_confidence_falls_in_the_last_bin():
    (only,) = calibration_bins([(1.0, True), (0.9, False)])
    assert (only.confidence, only.accuracy, only.count) == (0.95, 0.5, 2)


def test_tied_values_enter_the_curve_together():
    judged = [(0.5, False), (0.9, True), (0.5, True), (0.5, True)]
    assert precision_recall_curve(judged, known=5) == [Point(0.9, 1, 0.2), Point(0.5, 0.75, 0.6)]


def test_nothing_judged():
    assert (calibration_error([]), precision_recall_curve([], known=0)) == (0, [])
