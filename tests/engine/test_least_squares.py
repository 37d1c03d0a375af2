import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Ridge

from linexplorer.engine.design import Design, Factor
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.reduction import Columns
from linexplorer.engine.scaling import scaling_of
from linexplorer.feedback import UserError

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{n}" for n in range(1, 6))]


def solver_for(x, y, **options):
    design = x if isinstance(x, Design) else Design.from_matrix(np.array(x, float).reshape(len(y), -1))
    return LeastSquares(Problem(design, np.array(y, float), np.ones(len(y), bool), **options))


def powers(x, degree):
    return Design((np.array(x, float),), tuple((Factor(0),) * power for power in range(1, degree + 1)))


def coefficients(solution):
    return np.r_[solution.intercepts, solution.weights[0]]


def random_data(seed, rows=60, terms=5):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=(rows, terms)) + rng.normal(size=(rows, 1)) + 1) * rng.uniform(0.1, 10, terms)
    return x, x[:, 0] - x[:, 1] + 3 * rng.normal(size=rows) + 5, rng.uniform(0.2, 3, rows)


@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values(outside_data, name):
    folder = outside_data / "reference" / "nist"
    case = json.loads((folder / "certified.json").read_text())[name]
    table = pd.read_csv(folder / case["file"])
    x = powers(table["x"], case["degree"]) if case["degree"] > 1 else table[case["predictors"]]
    solver = solver_for(x, table["y"], intercept=case["intercept"])
    solution = solver.solve(Settings())
    first = 0 if case["intercept"] else 1
    assert_allclose(coefficients(solution)[first:], np.array(case["coefficients"], float), rtol=1e-12)
    errors = np.array(case["standard_errors"], float)
    found = solver.inference(solution).std_errors[0, first:]
    assert_allclose(found, errors, rtol=1e-10, atol=0 if errors.any() else 1e-12)
    assert solver.metrics(solution)["r2"] == pytest.approx(float(case["r_squared"]), rel=1e-10)


def test_ames_published_results(outside_data):
    table = pd.read_csv(outside_data / "reference" / "ames_1379.csv")
    solver = solver_for(table.GrLivArea, table.SalePrice)
    for rows, expected, rmse in [
        (table.GrLivArea > 0, [20_042.428, 107.798398], 55_773.78),
        (table.GrLivArea <= 4500, [7_343.194, 116.485140], 53_414.87),
    ]:
        solver = solver.with_rows(rows.to_numpy())
        solution = solver.solve(Settings())
        assert_allclose(coefficients(solution), expected, rtol=1e-7)
        assert solver.metrics(solution)["rmse"] == pytest.approx(rmse, abs=0.005)


def test_prostate_published_results(outside_data):
    expected = json.loads((outside_data / "reference" / "esl_expected.json").read_text())["prostate"]
    table = pd.read_csv(outside_data / "reference" / "prostate.csv")
    x, train = table.iloc[:, :8], (table.train == "T").to_numpy()
    solver = solver_for((x - x.mean()) / x.std(), table.lpsa).with_rows(train)
    solution = solver.solve(Settings())
    assert_allclose(coefficients(solution), expected["computed_ls"]["coef"], rtol=1e-9)
    assert_allclose(solver.inference(solution).std_errors[0], expected["computed_ls"]["se"], rtol=1e-9)
    test_risk = solver.with_rows(~train).metrics(solution)["risk"]
    assert test_risk == pytest.approx(expected["computed_ls"]["test_mse"])
    lasso = solver.solve(Settings(2 * 67 * expected["lasso_match"]["alpha"], 1))
    assert_allclose(coefficients(lasso), expected["published_table_3_3"]["lasso"], atol=1e-3)


def test_cleveland_published_results(outside_data):
    table = pd.read_csv(outside_data / "reference" / "cleveland_next_day.csv")
    train = (table.date < "2012").to_numpy()
    solver = solver_for(table.iloc[:, 2:], table.Cleveland_next_day).with_rows(train)
    plain, lasso = solver.solve(Settings()), solver.solve(Settings(2000, 1))
    test = solver.with_rows(~train)
    assert_allclose([test.metrics(fit)["rmse"] for fit in (plain, lasso)], [4.3906, 4.7237], atol=5e-5)
    assert np.count_nonzero(lasso.weights) == 17


@pytest.mark.parametrize(
    ("x", "y", "expected", "constant", "dependent"),
    [
        (np.c_[np.arange(1, 7) * 1e7, [0, 1, 0, 1, 1, 0]], [2, 8, 4, 10, 11, 7], [1, 1e-7, 5], (), ()),
        (np.c_[1:6, 3:8], [2, 4, 5, 4, 5], [8 / 15, -7 / 30, 5 / 6], (), (0, 1)),
        ([2, 2, 2], [1, 2, 3], [2, 0], (0,), ()),
        ([0.1, 0.1, 0.1], [1, 2, 3], [2, 0], (0,), ()),
        ([0, 1, 2, 3], [5, 1, 2, 3], [3.5, -0.5], (), ()),
        ([1, 2, 3], [2, 4, 6], [0, 2], (), ()),
        ([7], [3], [3, 0], (0,), ()),
    ],
)
def test_known_answers(x, y, expected, constant, dependent):
    solver = solver_for(x, y)
    solution = solver.solve(Settings())
    assert_allclose(coefficients(solution), expected, rtol=1e-12)
    assert (solution.constant, solution.dependent) == (constant, dependent)
    assert np.isfinite(list(solver.metrics(solution).values())).all()
    assert (solver.inference(solution) is None) == (bool(dependent) or len(y) == 1)


@pytest.mark.parametrize(("lam", "alpha", "slope"), [(4, 0, 1), (8, 1, 1), (16, 1, 0)])
def test_known_penalised_answers(lam, alpha, slope):
    solution = solver_for([-1, -1, 1, 1], [98, 98, 102, 102]).solve(Settings(lam, alpha))
    assert_allclose(coefficients(solution), [100, slope], rtol=1e-14)


@pytest.mark.parametrize("step", [86_400_000, 1])
def test_timestamps_lose_nothing(step):
    solver = solver_for(1.7e12 + step * np.arange(5), [1, 3, 5, 7, 9])
    solution = solver.solve(Settings())
    assert solution.weights[0, 0] == pytest.approx(2 / step, rel=1e-14)
    assert solver.metrics(solution)["r2"] == 1
    assert_allclose(solution.predict(solver.problem.design), [1, 3, 5, 7, 9], rtol=1e-14)


@pytest.mark.parametrize("rows", [40, 40_000])
def test_a_polynomial_of_years_predicts_as_one_of_small_numbers(rows):
    rng = np.random.default_rng(0)
    t = rng.integers(-15, 15, rows).astype(float)
    y = np.sin(t / 4) + rng.normal(size=rows) / 10
    solver = solver_for(powers(t + 2005, 8), y)
    solution = solver.solve(Settings())
    expected = sm.OLS(y, np.vander(t / 15, 9)).fit()
    assert_allclose(solution.predict(solver.problem.design), expected.fittedvalues, atol=1e-10)
    errors = solver.function_errors(solution, solver.problem.design)
    assert_allclose(errors, expected.get_prediction().se_mean, rtol=1e-8)
    late = t > 0
    elsewhere = LeastSquares(replace(solver.problem, rows=late))
    assert elsewhere.metrics(solution)["sse"] == pytest.approx(np.sum(expected.resid[late] ** 2), rel=1e-8)


def test_powers_that_skip_a_degree_are_exact():
    x = np.arange(100.0, 120)
    design = Design((x,), ((Factor(0),), (Factor(0),) * 3, (Factor(0),) * 4))
    solution = solver_for(design, 3 + x - 2 * x**3 + x**4).solve(Settings())
    assert [Fraction(value) for value in coefficients(solution)] == [3, 1, -2, 1]


@pytest.mark.parametrize("settings", [Settings(), Settings(3, 0), Settings(3, 1)])
@pytest.mark.parametrize("intercept", [True, False])
def test_products_equal_their_columns_written_out(settings, intercept):
    x, y, u = random_data(0)
    a, b, g, h = Factor(0), Factor(1), Factor(2, 1), Factor(2, 2)
    terms = ((a,), (b,), (g,), (h,), (a, a), (b, a), (a, g), (h, a), (a, a, g), (b, b, b))
    design = Design((x[:, 0], x[:, 1], np.arange(60) % 3), terms)
    found = solver_for(design, y, weights=u, intercept=intercept).solve(settings)
    expected = solver_for(design.block(), y, weights=u, intercept=intercept).solve(settings)
    assert_allclose(coefficients(found), coefficients(expected), rtol=1e-8)
    assert_allclose(found.predict(design), replace(found, centred=None).predict(design), rtol=1e-9)


@given(seed=st.integers(0, 999), weighted=st.booleans(), intercept=st.booleans(), hc3=st.booleans())
def test_inference_agrees_with_statsmodels(seed, weighted, intercept, hc3):
    x, y, u = random_data(seed)
    solver = solver_for(x, y, weights=u if weighted else None, intercept=intercept)
    solution = solver.solve(Settings())
    model = sm.WLS(y, sm.add_constant(x) if intercept else x, u if weighted else 1.0)
    peer = model.fit(cov_type="HC3" if hc3 else "nonrobust", use_t=True)
    found = solver.inference(solution, hc3)
    table = np.vstack([found.std_errors, found.statistics, found.p_values, found.lower, found.upper])
    expected = [peer.bse, peer.tvalues, peer.pvalues, *peer.conf_int().T]
    assert_allclose(table[:, 1 - intercept :], expected, rtol=1e-8)
    assert np.isnan(table[:, 0]).all() != intercept
    names = ["adj_r2", "residual_se", "f", "f_p_value", "aic", "bic", "log_likelihood"]
    expected = [peer.rsquared_adj, peer.scale**0.5, peer.fvalue, peer.f_pvalue, peer.aic, peer.bic, peer.llf]
    assert_allclose([found.summary[name] for name in names], expected, rtol=1e-8)
    assert solver.metrics(solution)["r2"] == pytest.approx(peer.rsquared)
    errors = solver.function_errors(solution, solver.problem.design, hc3)
    assert_allclose(errors, peer.get_prediction().se_mean, rtol=1e-8)


@given(
    seed=st.integers(0, 999),
    alpha=st.sampled_from([0, 0.5, 1]),
    lam=st.sampled_from([0.5, 30, 300]),
    intercept=st.booleans(),
    standardize=st.booleans(),
)
def test_penalties_agree_with_scikit_learn(seed, alpha, lam, intercept, standardize):
    x, y, u = random_data(seed)
    solver = solver_for(x, y, weights=u, intercept=intercept, standardize=standardize)
    solution = solver.solve(Settings(lam, alpha))
    scales = np.sqrt(np.diag(np.cov(x.T, aweights=u, ddof=0))) if standardize else np.ones(5)
    peer = Ridge(lam)
    if alpha:
        strength = lam * (2 - alpha) / (2 * u.sum())
        peer = ElasticNet(strength, l1_ratio=alpha / (2 - alpha), tol=1e-13, max_iter=100_000)
    peer.set_params(fit_intercept=intercept).fit(x / scales, y, u)
    assert_allclose(coefficients(solution), np.r_[peer.intercept_, peer.coef_ / scales], rtol=1e-6)
    assert solver.metrics(solution)["sse"] == pytest.approx(u @ (y - peer.predict(x / scales)) ** 2)
    assert solver.inference(solution) is None


def test_unstandardised_ridge_keeps_a_small_column_beside_a_huge_one():
    x, y, _ = random_data(0, terms=30)
    x[:, 7] *= 1e15
    weights = solver_for(x, y, standardize=False).solve(Settings(5)).weights[0]
    x -= x.mean(axis=0)
    assert_allclose(np.delete((y - x @ weights) @ x, 7), 5 * np.delete(weights, 7), rtol=1e-7)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("rows", "terms"), [(30, 6), (5, 8), (12, 300)])
def test_dependent_terms_get_the_pseudo_inverse(rows, terms, intercept):
    x, y, _ = random_data(1, rows, terms)
    x[:, 3] = x[:, 0] - 2 * x[:, 1]
    solver = solver_for(x, y, intercept=intercept)
    solution = solver.solve(Settings())
    expected = np.linalg.pinv(np.c_[np.full(rows, float(intercept)), x], rcond=1e-12) @ y
    assert_allclose(coefficients(solution), expected, atol=1e-10)
    assert solution.dependent == ((0, 1, 3) if rows > terms else tuple(range(terms)))
    other = Design.from_matrix(x[::-1] ** 2)
    assert_allclose(solution.predict(other), replace(solution, centred=None).predict(other), atol=1e-8)


def test_a_dependence_is_found_through_the_rounding_of_a_large_offset():
    x, y, _ = random_data(0)
    x[:, 2] = x[:, 0] + 1e7
    assert solver_for(x, y).solve(Settings()).dependent == (0, 2)


def test_without_an_intercept_a_constant_term_stands_in_for_it():
    x, y, _ = random_data(0)
    solution = solver_for(np.c_[np.full(60, 0.1), x, np.zeros(60)], y, intercept=False).solve(Settings())
    expected = coefficients(solver_for(x, y).solve(Settings()))
    assert_allclose(solution.weights[0], np.r_[expected[0] * 10, expected[1:], 0])
    assert (solution.constant, solution.scales[0]) == ((6,), 1)


@pytest.mark.parametrize("alpha", [0, 0.01, 0.5, 1])
def test_thousands_of_terms_on_few_rows_are_optimal(alpha):
    x, y, _ = random_data(2, 40, 3000)
    solver, solution = solver_for(x, y), None
    for lam in (30, 1, 0.05):
        solution = solver.solve(Settings(lam, alpha), solution)
        scaled = solution.weights[0] * solution.scales
        pull = 2 * (y - solution.predict(solver.problem.design)) @ (x / solution.scales)
        pull -= 2 * lam * (1 - alpha) * scaled
        assert scaled.any()
        assert np.abs(pull).max() <= lam * alpha + 1e-7
        assert_allclose(pull[scaled != 0], lam * alpha * np.sign(scaled[scaled != 0]), atol=1e-7)


@pytest.mark.parametrize("dependent", [False, True])
def test_flagging_rereads_one_block_and_a_lambda_step_none(monkeypatch, dependent):
    x, y, u = random_data(0, 100_000, 3)
    if dependent:
        x[:, 2] = x[:, 0]
    y[70_000] = 1e4
    solver = solver_for(x, y, weights=u)
    solver.solve(Settings())
    keep = np.arange(len(y)) != 70_000
    expected = solver_for(x[keep], y[keep], weights=u[keep]).solve(Settings())
    reads, block = [], Columns.block
    monkeypatch.setattr(Columns, "block", lambda self, rows: reads.append(rows) or block(self, rows))
    flagged = solver.with_rows(keep)
    assert_allclose(coefficients(flagged.solve(Settings())), coefficients(expected), rtol=1e-10)
    flagged.metrics(flagged.solve(Settings(10, 1)))
    assert len(reads) == 1


def test_flagging_can_leave_a_term_constant():
    solver = solver_for([0.1, 0.1, 0.1, 5, 6, 7, 8], [1, 2, 3, 4, 5, 6, 7])
    solver.solve(Settings())
    solution = solver.with_rows(np.arange(7) < 3).solve(Settings())
    assert (coefficients(solution).tolist(), solution.constant) == ([2, 0], (0,))


def test_a_solution_given_other_coefficients_predicts_with_them():
    solver = solver_for([1, 2, 3], [2, 4, 7])
    solution = replace(solver.solve(Settings()), weights=np.array([[10.0]]), intercepts=np.zeros(1))
    design = Design.from_matrix(np.array([[1.0], [np.nan], [3.0]]))
    assert_allclose(solution.predict(design, slice(None, None, -1)), [30, np.nan, 10])
    assert solver.metrics(solution)["sse"] == pytest.approx(64 + 256 + 529)


@pytest.mark.parametrize(
    "options", [{}, {"intercept": False}, {"standardize": False}, {"shared_scale": (1, 4)}]
)
def test_both_ways_to_the_scaling_agree(options):
    x, y, u = random_data(0, 70_000)
    x[:, 4], x[:, 3] = 0.3, x[:, 3] + 1e4
    solver = solver_for(x, y, weights=u, **options).with_rows(np.arange(70_000) > 33_000)
    direct, reduced = scaling_of(solver.problem), solver.reduction().scaling
    assert_allclose(direct.means, np.average(x[33_001:], axis=0, weights=u[33_001:]))
    for name in ("means", "deviations", "scales", "centres", "constant", "total_weight", "count"):
        assert_allclose(getattr(direct, name), getattr(reduced, name), rtol=1e-9)
    assert direct.deviations[4] == 0
    assert (direct.scales[1] == direct.scales[4] != 1) == ("shared_scale" in options)


@pytest.mark.parametrize(
    ("x", "rows", "message"),
    [([1, 2, 3], [0, 0, 0], "no rows"), ([1e200, 2e200, 4e200], [1, 1, 1], "too large")],
)
def test_refusals(x, rows, message):
    with pytest.raises(UserError, match=message):
        solver_for(x, [1, 2, 3]).with_rows(np.array(rows, bool)).solve(Settings())
