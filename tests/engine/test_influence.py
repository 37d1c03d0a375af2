import gc
import weakref
from dataclasses import astuple

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import variance_inflation_factor

from linexplorer.engine.design import Design
from linexplorer.engine.inflation import variance_inflation
from linexplorer.engine.influence import influence, without_row
from linexplorer.engine.models import MODELS
from linexplorer.engine.problem import Problem, Settings

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 3)) * [1, 10, 0.1] + RANDOM.normal(size=(40, 1))
Y = X[:, 0] + RANDOM.normal(size=40)
U = RANDOM.uniform(0.5, 2, 40)
CLASSES = (Y > 0).astype(int)


def solver_for(name, x, y, rows=None, **options):
    rows = np.ones(len(y), bool) if rows is None else rows
    return MODELS[name].solver(Problem(Design.from_matrix(x), y, rows, **options))


@pytest.mark.parametrize(
    ("name", "y", "options"),
    [
        ("least-squares", Y, {}),
        ("least-squares", Y, {"weights": U}),
        ("threshold", CLASSES, {"n_classes": 2}),
    ],
)
def test_least_squares_agrees_with_statsmodels(name, y, options):
    solver = solver_for(name, X, y, **options)
    roots = np.sqrt(options.get("weights", np.ones(40)))
    peer = sm.OLS(y * roots, sm.add_constant(X) * roots[:, None]).fit().get_influence()
    expected = [
        peer.hat_matrix_diag,
        peer.resid_studentized_internal,
        peer.resid_studentized_external,
        peer.cooks_distance[0],
    ]
    assert_allclose(astuple(influence(solver, solver.solve(Settings()))), expected, rtol=1e-8)


def test_logistic_agrees_with_statsmodels():
    solver = solver_for("logistic", X, CLASSES, n_classes=2)
    found = influence(solver, solver.solve(Settings()))
    peer = sm.GLM(CLASSES, sm.add_constant(X), sm.families.Binomial()).fit(tol=1e-13).get_influence()
    expected = [peer.hat_matrix_diag, peer.resid_studentized, peer.cooks_distance[0]]
    assert_allclose([found.leverage, found.standardised, found.cooks], expected, rtol=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
def test_ridge_agrees_with_refits(intercept):
    solver = solver_for("least-squares", X, Y, weights=U, standardize=False, intercept=intercept)
    solution = solver.solve(Settings(20))
    found, fitted = influence(solver, solution), solution.predict(solver.problem.design)
    size = found.leverage.sum()
    variance = U @ (Y - fitted) ** 2 / (40 - size)
    for row in (0, 17, 39):
        other = without_row(solver, solution, row).predict(solver.problem.design)
        room = (Y - fitted)[row] / (Y - other)[row]
        external = np.delete(U * (Y - other) ** 2, row).sum() / (39 - size)
        assert found.leverage[row] == pytest.approx(1 - room)
        assert found.cooks[row] == pytest.approx(U @ (fitted - other) ** 2 / (size * variance))
        assert found.studentised[row] == pytest.approx(
            (Y - fitted)[row] * np.sqrt(U[row] / (external * room))
        )


def test_a_lassos_leverages_count_its_terms():
    solver = solver_for("least-squares", X, Y)
    solution = solver.solve(Settings(30, 1))
    assert 0 < np.count_nonzero(solution.weights) < 3
    assert influence(solver, solution).leverage.sum() == pytest.approx(1 + np.count_nonzero(solution.weights))


@pytest.mark.parametrize("name", ["huber", "bisquare", "lad"])
def test_a_robust_fit_shows_its_outlier_and_gives_it_little_leverage(name):
    solver = solver_for(name, X, np.r_[100, Y[1:]], weights=U)
    found = influence(solver, solver.solve(Settings()))
    assert found.studentised[0] > 30
    assert found.leverage.argmin() == 0
    assert found.leverage.sum() == pytest.approx(4)


def test_rows_keep_their_places_across_a_gap():
    y = np.array([1, np.nan, 3, 4, 50, 6, 7])
    solver = solver_for("least-squares", np.arange(1.0, 8)[:, None], y, np.isfinite(y))
    solution = solver.solve(Settings())
    cooks = influence(solver, solution).cooks
    assert np.nanargmax(cooks) == 4
    assert np.isnan(cooks).tolist() == np.isnan(y).tolist()
    assert_allclose(influence(solver, solution, np.array([6, 1, 4])).cooks, cooks[[6, 1, 4]])
    assert without_row(solver, solution, 4).weights[0, 0] == pytest.approx(1)
    assert without_row(solver, solution, 1) is solution


def test_an_exact_fit_and_a_lone_level_have_no_residuals_to_judge():
    for x, y in [(X, X @ [1.0, 2, 3]), (np.c_[X, np.arange(40) == 0], Y)]:
        solver = solver_for("least-squares", x, y)
        found = influence(solver, solver.solve(Settings()))
        assert np.isfinite(found.leverage).all()
        assert np.isnan([found.standardised[0], found.studentised[0], found.cooks[0]]).all()


@pytest.mark.parametrize(
    ("name", "y", "n_classes"),
    [("knn", Y, 0), ("logistic", np.arange(40) % 3, 3), ("logistic", 1 * (X[:, 0] > 0), 2)],
)
def test_there_is_none_where_it_is_undefined(name, y, n_classes):
    solver = solver_for(name, X, y, n_classes=n_classes)
    assert influence(solver, solver.solve(Settings())) is None


def test_the_preparation_does_not_keep_a_solution_alive():
    solver = solver_for("huber", X, Y)
    solution = solver.solve(Settings())
    influence(solver, solution)
    watch = weakref.ref(solution)
    del solution
    gc.collect()
    assert watch() is None


@pytest.mark.parametrize(("name", "y", "n_classes"), [("least-squares", Y, 0), ("logistic", CLASSES, 2)])
def test_variance_inflation_agrees_with_statsmodels(name, y, n_classes):
    expected = [variance_inflation_factor(sm.add_constant(X), at) for at in (1, 2, 3)]
    assert_allclose(variance_inflation(solver_for(name, X, y, n_classes=n_classes)), expected)
    wider = solver_for(name, np.c_[X, 2 * X[:, 0], np.ones(40)], y, n_classes=n_classes)
    assert_allclose(variance_inflation(wider), [np.inf, *expected[1:], np.inf, np.nan])
