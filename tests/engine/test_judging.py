from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.calibration import calibration_curve

from linexplorer.engine.design import Design
from linexplorer.engine.distance import signed_distances
from linexplorer.engine.judging import MOST_VERTICES, calibration, confusion, roc
from linexplorer.engine.problem import Settings
from linexplorer.engine.solution import LinearSolution


def plane(intercepts, weights, n_classes):
    return LinearSolution(
        settings=Settings(),
        n_classes=n_classes,
        intercepts=np.array(intercepts, float),
        weights=np.array(weights, float),
        means=np.zeros(2),
        deviations=np.array([2.0, 3.0]),
        scales=np.ones(2),
    )


def at(*points):
    return Design.from_matrix(np.array(points, float))


@pytest.mark.parametrize("signs", [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_the_line_is_six_from_the_origin_and_positive_where_w_points(signs):
    w = np.array([1, np.sqrt(3)]) * signs
    line, points, unused = plane([12], [w], 2), at((0, 0), -3 * w, -4 * w), np.full(3, -1)
    assert_allclose(signed_distances(line, points, unused), [6, 0, -2], atol=1e-12)
    assert_allclose(signed_distances(replace(line, cut=2.0), points, unused), [5, -1, -3])
    assert np.isnan(signed_distances(plane([1], [[0, 0]], 2), points, unused)).all()


def test_regression_distance_is_perpendicular():
    fit, points, target = plane([1], [[2, 2]], 0), at((0, 0), (1, 0), (1, 1)), np.array([7, 0, np.nan])
    assert_allclose(signed_distances(fit, points, target), [2, -1, np.nan])
    standardised = signed_distances(fit, points, target, np.array([1]), True, target_deviation=12.0)
    assert_allclose(standardised, [-3 / 14])


def test_multiclass_distance_is_to_the_nearest_rival():
    fit = plane([0, 0, -2], [[-1, 0], [1, 0], [0, 2]], 3)
    points, target = at((3, -9), (3, -9), (0, 3), (0, 0), (np.nan, 0)), np.array([1, 0, 2, -1, 0])
    assert_allclose(signed_distances(fit, points, target), [3, -3, 4 / np.sqrt(5), np.nan, np.nan])


@pytest.mark.parametrize("weighted", [False, True])
def test_confusion_and_roc_match_scikit_learn(weighted):
    random = np.random.default_rng(0)
    actual, predicted = random.integers(0, 3, (2, 500))
    weights = random.uniform(0.1, 2, 500) if weighted else None
    table = confusion(actual, predicted, 3, weights)
    assert_allclose(table.counts, metrics.confusion_matrix(actual, predicted, sample_weight=weights))
    expected = metrics.precision_recall_fscore_support(actual, predicted, sample_weight=weights)[:3]
    assert_allclose([table.precision, table.recall, table.f1], expected)
    scores = np.round(random.normal(size=500) + (actual == 1), 1)
    curve = roc(actual == 1, scores, weights)
    expected = metrics.roc_curve(actual == 1, scores, sample_weight=weights, drop_intermediate=False)
    assert_allclose([curve.false_positive_rates, curve.true_positive_rates, curve.thresholds], expected)
    assert curve.auc == pytest.approx(metrics.roc_auc_score(actual == 1, scores, sample_weight=weights))


def test_unknown_rows_are_left_out_and_undefined_figures_are_nan():
    table = confusion(np.array([0, 1, -1, 1]), np.array([0, 0, 0, -1]), 2)
    assert table.counts.tolist() == [[1, 0], [1, 0]]
    assert_allclose(table.precision, [0.5, np.nan])
    assert roc(np.array([True, False]), np.array([1.0, np.nan])) is None


def test_a_thinned_curve_stays_on_the_whole_one():
    random = np.random.default_rng(1)
    positive = random.random(50_000) < 0.3
    scores = np.maximum(random.normal(size=50_000) + positive, -0.5)
    curve, (false, true, _) = roc(positive, scores), metrics.roc_curve(positive, scores)
    assert len(curve.thresholds) <= MOST_VERTICES < len(false)
    thinned = np.interp(
        false + true, curve.false_positive_rates + curve.true_positive_rates, curve.true_positive_rates
    )
    assert np.abs(thinned - true).max() < 5e-4


def test_calibration_matches_scikit_learn():
    random = np.random.default_rng(2)
    shares = np.append(random.uniform(0, 0.7, 400), [0.0, 1.0, 0.5])
    positive = random.random(403) < shares
    curve = calibration(positive, shares)
    assert_allclose([curve.observed, curve.predicted], calibration_curve(positive, shares, n_bins=10))
    assert curve.brier == pytest.approx(metrics.brier_score_loss(positive, shares))
    repeats = random.integers(1, 4, 403)
    repeated = calibration(np.repeat(positive, repeats), np.repeat(shares, repeats))
    assert_allclose(calibration(positive, shares, repeats.astype(float)).observed, repeated.observed)
