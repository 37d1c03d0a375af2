from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from linexplorer.engine import neighbour_index
from linexplorer.engine.design import Design, Factor
from linexplorer.engine.naive_bayes import NaiveBayes
from linexplorer.engine.neighbours import Neighbours
from linexplorer.engine.probability import predicted_classes, probabilities
from linexplorer.engine.problem import Settings
from linexplorer.engine.threshold import Threshold
from linexplorer.feedback import UserError
from tests.engine.classifying import drawn, problem_of


def test_threshold_is_least_squares_cut_at_a_half():
    x, y = drawn(0)
    solver, z = Threshold(problem_of(x, y)), (x - x.mean(axis=0)) / x.std(axis=0)
    solution, scores = solver.solve(Settings(3.0)), Ridge(alpha=3.0).fit(z, y).predict(z)
    assert_allclose(solution.functions(solver.problem.design)[:, 0], scores)
    assert np.array_equal(predicted_classes(solution.predict(solver.problem.design)), scores >= 0.5)
    right = np.sum((scores >= 0.5) == y)
    expected = {"accuracy": right / len(y), "correct": right, "risk": np.mean((scores - y) ** 2)}
    assert solver.metrics(solution) == pytest.approx(expected)
    with pytest.raises(UserError, match="two classes"):
        Threshold(problem_of(*drawn(0, classes=3))).solve(Settings())


@pytest.mark.parametrize("terms", [2, 12])
@pytest.mark.parametrize("k", [1, 7, 40])
def test_neighbours_match_scikit_learn(terms, k):
    for classes, peer in ((0, KNeighborsRegressor(k)), (3, KNeighborsClassifier(k))):
        x, y = drawn(1, 250, terms, classes)
        rows = np.arange(250) < 200
        z = (x - x[rows].mean(axis=0)) / x[rows].std(axis=0)
        solver = Neighbours(problem_of(x, y, rows=rows))
        solution, design = solver.solve(Settings(k=k)), solver.problem.design
        peer.fit(z[rows], y[rows])
        if classes:
            assert_allclose(probabilities(solution, design), peer.predict_proba(z), atol=1e-12)
            assert solver.metrics(solution)["correct"] == np.sum(
                (predicted_classes(solution.predict(design)) == y)[rows]
            )
            smoothed = (k * peer.predict_proba(z)[np.arange(250), y] + 1 / 3) / (k + 1)
            assert solver.with_rows(~rows).metrics(solution)["log_loss"] == pytest.approx(
                -np.log(smoothed[~rows]).mean()
            )
        else:
            assert_allclose(solution.predict(design), peer.predict(z))
            assert solver.metrics(solution)["r2"] == pytest.approx(peer.score(z[rows], y[rows]))


def test_equal_rows_share_the_last_place_whatever_their_order():
    x, y = np.array([0, 1, 1, 1, 5]), np.array([0.0, 3, 6, 9, 100])
    for order in (slice(None), slice(None, None, -1)):
        solution = Neighbours(problem_of(x[order], y[order])).solve(Settings(k=2))
        assert_allclose(
            solution.predict(Design.from_matrix(np.array([[0], [1], [4], [np.nan]]))), [3, 6, 53, np.nan]
        )


def test_neighbours_refuse_what_they_cannot_do(monkeypatch):
    with pytest.raises(UserError, match="from 1 to 3"):
        Neighbours(problem_of([1, 2, 3], [1.0, 2, 3])).solve(Settings(k=4))
    monkeypatch.setattr(neighbour_index, "MOST_SCANNED_POINTS", 100)
    with pytest.raises(UserError, match="at most 8 terms"):
        Neighbours(problem_of(*drawn(0, 101, 9))).solve(Settings())


def test_naive_bayes_matches_scikit_learn_on_numbers_categories_and_flags():
    x, y = drawn(2, 300, 2, 3)
    random = np.random.default_rng(0)
    category, flag = (y + random.integers(0, 3, 300)) % 4, (random.random(300) < 0.2 + 0.2 * y).astype(float)
    terms = (
        (Factor(0),),
        (Factor(1),),
        *((Factor(2, level),) for level in (1, 2, 3)),
        (Factor(3),),
        (Factor(4),),
    )
    design = Design((*x.T, category, flag, np.full(300, 7.0)), terms)
    solution = NaiveBayes(replace(problem_of(x, y), design=design)).solve(Settings())
    codes = np.column_stack([category, flag])
    joint = GaussianNB(var_smoothing=0).fit(x, y).predict_joint_log_proba(x)
    joint += CategoricalNB(fit_prior=False).fit(codes, y).predict_joint_log_proba(codes)
    assert_allclose(probabilities(solution, design), softmax(joint, axis=1), atol=1e-7)


def test_shared_variances_make_the_boundary_a_line():
    x, y = drawn(3, 200, 2)
    solver = NaiveBayes(problem_of(x, y))
    odds = np.diff(solver.solve(Settings(shared_variance=True)).predict(solver.problem.design))[:, 0]
    means = np.array([x[y == code].mean(axis=0) for code in (0, 1)])
    slopes = (means[1] - means[0]) / (x - means[y]).var(axis=0)
    assert_allclose(odds, (x - means.mean(axis=0)) @ slopes + np.log(y.mean() / (1 - y.mean())), atol=1e-7)


def test_naive_bayes_regression_is_the_posterior_mean():
    x, y = drawn(4, 200, 3, 0)
    solver = NaiveBayes(problem_of(x, y))
    solution = solver.solve(Settings())
    slopes, offsets = np.polyfit(y, x, 1)
    noise = (x - offsets - np.outer(y, slopes)).var(axis=0)
    expected = (y.mean() / y.var() + (x - offsets) @ (slopes / noise)) / (
        1 / y.var() + np.sum(slopes**2 / noise)
    )
    assert_allclose(solution.predict(solver.problem.design), expected, atol=1e-7)
    assert solver.metrics(solution)["r2"] == pytest.approx(r2_score(y, expected))


@pytest.mark.parametrize("y", [[0, 0, 1, 1], [2.0, 2.0, 5.0, 5.0], [3.0, 3.0, 3.0, 3.0]])
def test_naive_bayes_copes_with_no_noise(y):
    solver = NaiveBayes(problem_of([2, 2, 7, 7], y))
    fitted = solver.solve(Settings()).predict(solver.problem.design)
    assert_allclose(predicted_classes(fitted) if fitted.ndim == 2 else fitted, y, atol=1e-6)
