import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import linprog

from linexplorer.engine import interior_point, m_estimate
from linexplorer.engine.design import Design, Factor
from linexplorer.engine.models import MODELS
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.robust import weighted_median
from linexplorer.feedback import UserError

ROBUST = ["huber", "bisquare", "lad"]


def solver_for(name, x, y, **options):
    design = Design.from_matrix(np.array(x, float).reshape(len(y), -1))
    return MODELS[name].solver(Problem(design, np.array(y, float), np.ones(len(y), bool), **options))


def coefficients(solution):
    return np.r_[solution.intercepts, solution.weights[0]]


def heavy_tailed(seed, rows=81, terms=3):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, terms)) * rng.uniform(0.5, 5, terms) + 1
    return x, 4 + x[:, 0] - x[:, 1] + rng.standard_t(2, rows), rng.uniform(0.2, 3, rows)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("huber", [-41.0265, 0.8294, 0.9261, -0.1278]),
        ("bisquare", [-42.2853, 0.9276, 0.6507, -0.1123]),
        ("lad", [-39.6899, 0.8319, 0.5739, -0.0609]),
    ],
)
def test_stackloss(samples, name, expected):
    table = pd.read_csv(samples / "stackloss.csv").to_numpy()
    solution = solver_for(name, table[:, :3], table[:, 3]).solve(Settings())
    assert solution.converged
    assert_allclose(coefficients(solution), expected, atol=5e-5)


@pytest.mark.parametrize("name", ROBUST)
@pytest.mark.parametrize("origin", [0, 1.7e12])
def test_a_zero_scale_gives_the_exact_line(name, origin):
    solver = solver_for(name, origin + np.arange(1, 9), [2, 4, 6, 8, 10, 12, 14, 100])
    solution = solver.solve(Settings())
    assert solution.converged
    assert solution.weights[0, 0] == pytest.approx(2, abs=1e-10)
    assert_allclose(solver.robust_weights(solution), [1] * 7 + [0], atol=1e-3)


@pytest.mark.parametrize("name", ROBUST)
@pytest.mark.parametrize("penalty", [Settings(), Settings(1, 0), Settings(1, 1)])
@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [([2, 2, 2], [1, 2, 3], [2, 0]), ([1, 2, 3], [5, 5, 5], [5, 0]), ([1], [3], [3, 0])],
)
def test_constant_columns(name, penalty, x, y, expected):
    solver = solver_for(name, x, y)
    solution = solver.solve(penalty)
    assert solution.converged
    assert_allclose(coefficients(solution), expected, atol=1e-9)
    low, high = solver.lambda_range(penalty)
    assert 0 < low < high < np.inf
    inference = solver.inference(solution)
    assert inference is None or np.isfinite(inference.std_errors[0, 0])


@pytest.mark.parametrize("name", ROBUST)
def test_ridge_on_a_polynomial_of_years_converges_over_its_whole_range(name):
    years = np.arange(1990, 2020, 0.25)
    y = np.sin(years / 4) + np.random.default_rng(0).normal(size=120) / 5
    design = Design((years,), tuple((Factor(0),) * power for power in range(1, 5)))
    solver = MODELS[name].solver(Problem(design, y, np.ones(120, bool)))
    fits = [solver.solve(Settings(lam)) for lam in np.geomspace(*solver.lambda_range(Settings()), 5)]
    assert all(fit.converged for fit in fits)
    assert_allclose(fits[0].predict(design), solver.solve(Settings()).predict(design), atol=0.1)


def test_the_range_of_lambda_reaches_a_flat_fit_when_most_targets_are_zero():
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    solver = solver_for("huber", x, np.maximum(x + rng.normal(size=400) - 0.5, 0))
    ends = [solver.solve(Settings(lam, 1)).weights[0, 0] for lam in solver.lambda_range(Settings(alpha=1))]
    assert ends[0] > 0.1
    assert ends[1] == 0


def test_a_scale_that_creeps_to_zero_gets_there():
    solution = solver_for("huber", [1, 2, 3], [1, 5, 3]).solve(Settings())
    assert solution.converged
    assert_allclose(coefficients(solution), [0, 1], atol=1e-10)


@pytest.mark.parametrize("name", ROBUST)
def test_dependent_terms_get_the_least_norm(name):
    x, y, _ = heavy_tailed(0)
    wider = np.c_[x, x[:, 0] + 2]
    solver = solver_for(name, wider, y)
    solution = solver.solve(Settings())
    fitted = solver_for(name, x, y).solve(Settings()).predict(Design.from_matrix(x))
    assert_allclose(coefficients(solution), np.linalg.pinv(sm.add_constant(wider)) @ fitted, atol=1e-8)
    assert solution.dependent == (0, 3)
    assert solver.inference(solution) is None


@pytest.mark.parametrize(
    ("name", "norm"), [("huber", sm.robust.norms.HuberT), ("bisquare", sm.robust.norms.TukeyBiweight)]
)
@pytest.mark.parametrize(("rows", "intercept"), [(60, True), (60, False), (5_000, True)])
def test_m_estimates_agree_with_statsmodels(name, norm, rows, intercept):
    x, y, _ = heavy_tailed(1, rows)
    solver = solver_for(name, x, y, intercept=intercept)
    solution = solver.solve(Settings())
    terms = sm.add_constant(x) if intercept else x
    # statsmodels divides by 0.67449, where R's MASS and we divide by 0.6745.
    model = sm.RLM(y, terms, norm())
    model._estimate_scale = lambda residuals, *_: np.median(np.abs(residuals)) / 0.6745
    peer = model.fit(conv="coefs", tol=1e-13, maxiter=500)
    inference = solver.inference(solution)
    assert_allclose(coefficients(solution)[1 - intercept :], peer.params, rtol=1e-7)
    assert_allclose(inference.std_errors[0, 1 - intercept :], peer.bse, rtol=1e-7)
    assert_allclose(inference.p_values[0, 1 - intercept :], peer.pvalues, atol=1e-7)
    assert_allclose(solver.robust_weights(solution), peer.weights, atol=1e-7)
    errors = np.sqrt(np.sum(terms @ peer.cov_params() * terms, axis=1))
    assert_allclose(solver.function_errors(solution, solver.problem.design), errors, rtol=1e-7)


@pytest.mark.parametrize("name", ["huber", "bisquare"])
def test_newtons_steps_end_where_reweighting_does(monkeypatch, name):
    x, y, u = heavy_tailed(6, 3_000)
    solver, penalty = solver_for(name, x, y, weights=u), Settings(800, 0.7)
    quick = solver.solve(penalty)
    monkeypatch.setattr(m_estimate, "_NEWTON_MOVE", 0)
    assert quick.weights[0, 2] == 0
    assert_allclose(coefficients(quick), coefficients(solver.solve(penalty)), rtol=1e-8)


@pytest.mark.parametrize(("tau", "rows", "tolerance"), [(0.5, 201, 1e-4), (0.8, 2_001, 2e-2)])
def test_quantile_errors_agree_with_statsmodels(tau, rows, tolerance):
    # Away from the median, its errors depend on the side to which it rounds the rows on the fit.
    x, y, _ = heavy_tailed(2, rows)
    solver = solver_for("quantile", x, y)
    solution = solver.solve(Settings(tau=tau))
    peer = sm.QuantReg(y, sm.add_constant(x)).fit(tau, p_tol=1e-10, max_iter=5_000)
    assert_allclose(coefficients(solution), peer.params, atol=1e-5)
    inference = solver.inference(solution)
    assert_allclose(inference.std_errors[0], peer.bse, rtol=tolerance)
    assert inference.summary["pseudo_r2"] == pytest.approx(peer.prsquared, abs=1e-5)


@pytest.mark.parametrize("name", ROBUST)
def test_the_unit_of_the_weights_leaves_the_errors_alone(name):
    x, y, u = heavy_tailed(3)
    solvers = [solver_for(name, x, y, weights=weights) for weights in (u, 1000 * u)]
    assert_allclose(*(solver.inference(solver.solve(Settings())).std_errors for solver in solvers), rtol=1e-6)


@settings(max_examples=80)
@given(
    seed=st.integers(0, 9999),
    shape=st.sampled_from([(7, 2), (40, 3), (10, 14), (120, 8)]),
    tau=st.sampled_from([0.01, 0.3, 0.5, 0.95]),
    lam=st.sampled_from([0, 0.3, 5, 1e6]),
    ties=st.booleans(),
    weighted=st.booleans(),
)
def test_quantiles_reach_the_linear_programs_optimum(seed, shape, tau, lam, ties, weighted):
    x, y, u = heavy_tailed(seed, *shape)
    x, y = (x.round(), y.round()) if ties else (x, y)
    u = u if weighted else np.ones(len(y))
    solver = solver_for("quantile", x, y, weights=u, standardize=False)
    solution = solver.solve(Settings(lam, 1, tau))
    terms, identity = sm.add_constant(x, has_constant="add"), sparse.eye(len(y))
    penalty = np.r_[0, np.full(shape[1], lam)]
    costs = np.r_[penalty, penalty, 2 * tau * u, 2 * (1 - tau) * u]
    best = linprog(costs, A_eq=sparse.hstack([terms, -terms, identity, -identity]), b_eq=y)
    residuals = y - solution.predict(solver.problem.design)
    value = 2 * u @ (residuals * (tau - (residuals < 0))) + lam * np.abs(solution.weights).sum()
    assert solution.converged
    assert value == pytest.approx(best.fun, rel=1e-9, abs=1e-9)
    if weighted and not ties:
        assert np.sum(np.abs(residuals) < 1e-12) + np.sum(solution.weights == 0) >= min(
            shape[0], shape[1] + 1
        )


@pytest.mark.parametrize("penalty", [Settings(tau=0.5), Settings(tau=0.02), Settings(900, 0.5, 0.7)])
def test_summing_the_far_rows_changes_nothing(monkeypatch, penalty):
    x, y, u = heavy_tailed(4, 20_000)
    x[:, 2] = np.arange(len(y)) < 3
    solver = solver_for("quantile", x, y, weights=u)
    quick = solver.solve(penalty)
    monkeypatch.setattr(interior_point, "_near", lambda *_: None)
    assert_allclose(coefficients(quick), coefficients(solver.solve(penalty)), atol=1e-8)


@pytest.mark.parametrize("name", ROBUST)
def test_a_wild_value_matters_no_more_than_a_far_one(name):
    x, y, _ = heavy_tailed(5)
    fits = [solver_for(name, x, np.r_[far, y[1:]]).solve(Settings()) for far in (1e3, 1e13)]
    assert fits[1].converged
    assert_allclose(*map(coefficients, fits), rtol=1e-6)


@pytest.mark.parametrize("name", ROBUST)
def test_running_out_of_steps_is_reported(monkeypatch, name):
    monkeypatch.setattr(m_estimate, "_MOST_STEPS", 2)
    monkeypatch.setattr(interior_point, "_MOST_STEPS", 2)
    assert not solver_for(name, *heavy_tailed(0)[:2]).solve(Settings()).converged


def test_a_quantile_outside_0_to_1_is_refused():
    with pytest.raises(UserError, match="between 0 and 1"):
        solver_for("quantile", [1, 2, 3], [1, 3, 2]).solve(Settings(tau=1))


@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(1, 3)), min_size=1, max_size=9))
def test_a_weighted_median_is_that_of_the_repeated_values(pairs):
    values, counts = np.array(pairs).T
    repeated = np.repeat(values, counts) * 1.0
    assert (
        weighted_median(values * 1.0, counts / 10) == weighted_median(repeated, None) == np.median(repeated)
    )
