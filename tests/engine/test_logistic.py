from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from linexplorer.engine import likelihood, newton
from linexplorer.engine.design import Design, Factor
from linexplorer.engine.logistic import Logistic
from linexplorer.engine.probability import predicted_classes, probabilities
from linexplorer.engine.problem import Settings
from linexplorer.feedback import Cancelled, UserError
from tests.engine.classifying import drawn, optimality_gap, problem_of, table


def coefficients(solution):
    return np.column_stack([solution.intercepts, solution.weights])


@pytest.mark.parametrize(
    ("settings", "slope"), [(Settings(), 1.098612), (Settings(0.4), 0.736876), (Settings(1, 1), 0.510826)]
)
def test_known_slopes_flip_with_the_positive_class(settings, slope):
    x, y = [-1] * 4 + [1] * 4, np.array([0, 0, 0, 1, 0, 1, 1, 1])
    for labels, sign in ((y, 1), (1 - y, -1)):
        assert Logistic(problem_of(x, labels)).solve(settings).weights[0, 0] == pytest.approx(
            sign * slope, abs=1e-6
        )


def test_published_ames_boundary(outside_data):
    homes = pd.read_csv(outside_data / "reference" / "ames_1379.csv").query(
        "Neighborhood == 'CollgCr' and SalePrice < 400_000 and GrLivArea < 3000 and SaleCondition == 'Normal'"
    )
    solver = Logistic(problem_of(homes[["GrLivArea", "SalePrice"]], (homes.OverallQual >= 7).astype(int)))
    solution = solver.solve(Settings())
    assert_allclose(coefficients(solution)[0], [-13.3186836, 0.00161871993, 0.0000621118719], rtol=1e-8)
    assert solver.metrics(solution)["correct"] == 118


def test_published_heart_disease_table(outside_data):
    frame = pd.read_csv(outside_data / "reference" / "saheart.csv")
    frame["famhist"] = frame.famhist.isin(["Present", 1])
    solver = Logistic(
        problem_of(frame[["sbp", "tobacco", "ldl", "famhist", "obesity", "alcohol", "age"]], frame.chd)
    )
    solution = solver.solve(Settings())
    assert_allclose(
        coefficients(solution)[0], [-4.130, 0.006, 0.080, 0.185, 0.939, -0.035, 0.001, 0.043], atol=6e-4
    )
    errors = [0.964, 0.006, 0.026, 0.057, 0.225, 0.029, 0.004, 0.010]
    assert_allclose(solver.inference(solution).std_errors[0], errors, atol=6e-4)


@pytest.mark.parametrize("intercept", [True, False])
def test_inference_matches_statsmodels_with_weights_as_frequencies(intercept):
    x, y = drawn(1)
    repeats = np.random.default_rng(0).integers(1, 4, len(y))
    solver = Logistic(problem_of(x, y, weights=repeats.astype(float), intercept=intercept))
    solution = solver.solve(Settings())
    ours, columns = solver.inference(solution), sm.add_constant(x) if intercept else x
    peer = sm.Logit(np.repeat(y, repeats), np.repeat(columns, repeats, axis=0)).fit(disp=0, tol=1e-13)
    kept = 0, slice(1 - intercept, None)
    assert_allclose(coefficients(solution)[kept], peer.params, rtol=1e-8)
    assert_allclose(ours.std_errors[kept], peer.bse, rtol=1e-8)
    assert_allclose(ours.p_values[kept], peer.pvalues, rtol=1e-6)
    assert_allclose(np.column_stack([ours.lower[kept], ours.upper[kept]]), peer.conf_int(), rtol=1e-7)
    assert_allclose(
        [ours.summary[name] for name in ("log_likelihood", "aic", "bic")], [peer.llf, peer.aic, peer.bic]
    )
    bands = np.sqrt(np.einsum("ij,jk,ik->i", columns, peer.cov_params(), columns))
    assert_allclose(solver.function_errors(solution, solver.problem.design), bands, rtol=1e-8)
    if intercept:
        assert ours.summary["pseudo_r2"] == pytest.approx(peer.prsquared)
    else:
        assert np.isnan(ours.std_errors[0, 0])


def test_softmax_inference_matches_statsmodels():
    x, y = drawn(2, 300, 2, 3)
    solver = Logistic(problem_of(x, y))
    solution = solver.solve(Settings())
    peer = sm.MNLogit(y, sm.add_constant(x)).fit(disp=0, tol=1e-13)
    centring = np.kron((np.eye(3) - 1 / 3)[:, 1:], np.eye(3))
    assert_allclose(coefficients(solution).ravel(), centring @ peer.params.T.ravel(), rtol=1e-7)
    inference = solver.inference(solution)
    assert_allclose(
        inference.std_errors.ravel() ** 2, np.diag(centring @ peer.cov_params() @ centring.T), rtol=1e-7
    )
    assert inference.summary["aic"] == pytest.approx(peer.aic)


@pytest.mark.parametrize("classes", [2, 3])
def test_hc3_sums_the_one_step_changes_from_leaving_each_row_out(classes):
    x, y = drawn(3, 60, 2, classes)
    solver = Logistic(problem_of(x, y))
    solution = solver.solve(Settings())
    kept = slice(-len(solution.weights), None)
    shares, z = probabilities(solution, solver.problem.design)[:, kept], sm.add_constant(x)
    hessians = [
        np.kron(np.diag(p) - np.outer(p, p), np.outer(row, row)) for p, row in zip(shares, z, strict=True)
    ]
    gradients = [
        np.kron(miss, row) for miss, row in zip(shares - np.eye(classes)[y][:, kept], z, strict=True)
    ]
    changes = [np.linalg.pinv(sum(hessians) - h, 1e-10) @ g for h, g in zip(hessians, gradients, strict=True)]
    assert_allclose(
        solver.inference(solution, hc3=True).std_errors.ravel(), np.linalg.norm(changes, axis=0), rtol=1e-7
    )


@pytest.mark.parametrize(("name", "target"), [("breast_cancer", "diagnosis"), ("digits_8x8", "digit")])
def test_ridge_matches_scikit_learn_on_the_samples(samples, name, target):
    x, y = table(samples / f"{name}.csv", target)
    solver = Logistic(problem_of(x[:600], y[:600]))
    solution = solver.solve(Settings(2.0))
    z = (x[:600] - solution.means) / solution.scales
    peer = LogisticRegression(C=1 / 4, solver="newton-cholesky", tol=1e-12).fit(z, y[:600])
    assert_allclose(solution.weights * solution.scales, peer.coef_, atol=1e-7)
    metrics = solver.metrics(solution)
    assert metrics["log_loss"] == pytest.approx(log_loss(y[:600], peer.predict_proba(z)))
    assert metrics["accuracy"] == pytest.approx(peer.score(z, y[:600]))


@pytest.mark.parametrize(("classes", "alpha"), [(2, 1.0), (2, 0.5), (3, 1.0), (3, 0.5)])
def test_sparse_fits_match_scikit_learn(classes, alpha):
    x, y = drawn(4, 120, 6, classes)
    solution = Logistic(problem_of(x, y)).solve(Settings(8.0, alpha))
    peer = LogisticRegression(
        C=1 / (8 * (2 - alpha)),
        l1_ratio=alpha / (2 - alpha),
        solver="saga",
        tol=1e-12,
        max_iter=20_000,
        random_state=0,
    ).fit((x - x.mean(axis=0)) / x.std(axis=0), y)
    assert_allclose(solution.weights * solution.scales, peer.coef_, atol=1e-7)
    assert 0 < np.count_nonzero(solution.weights) == np.count_nonzero(peer.coef_) < peer.coef_.size


@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(12, 20), (40, 1), (150, 5), (3000, 4)]),
    classes=st.integers(2, 4),
    lam=st.sampled_from([1e-3, 0.3, 5.0, 1e4]),
    alpha=st.sampled_from([0.0, 0.4, 1.0]),
    flags=st.tuples(st.booleans(), st.booleans(), st.booleans()),
)
def test_fits_are_optimal_and_warm_equals_cold(seed, shape, classes, lam, alpha, flags):
    x, y = drawn(seed, *shape, classes)
    weights = np.random.default_rng(seed).uniform(0.2, 3, len(y)) if flags[0] else None
    problem = problem_of(x, y, weights=weights, intercept=flags[1], standardize=flags[2])
    solver, settings = Logistic(problem), Settings(lam, alpha)
    cold = solver.solve(settings)
    assert cold.converged
    assert optimality_gap(problem, cold) < 1e-7
    for other in (Settings(lam * 1.1, alpha), Settings(lam / 50, 1 - alpha)):
        warm = solver.solve(settings, solver.solve(other))
        assert_allclose(
            coefficients(warm), coefficients(cold), atol=1e-6 * np.abs(coefficients(cold)).max() + 1e-9
        )
    assert solver.metrics(warm) == pytest.approx(Logistic(problem).metrics(warm))
    if classes > 2:
        assert abs(cold.intercepts.sum()) < 1e-8
        assert alpha > 0 or np.abs(cold.weights.sum(axis=0)).max() < 1e-8


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("settings", [Settings(), Settings(0.5), Settings(2.0, 1.0), Settings(2.0, 0.5)])
def test_steps_without_a_hessian_reach_the_same_fit(monkeypatch, classes, settings):
    problem = problem_of(*drawn(5, 400, 25, classes))
    dense = Logistic(problem).solve(settings)
    monkeypatch.setattr(newton, "MOST_DENSE", 0)
    monkeypatch.setattr(newton, "MOST_DENSE_L1", 0)
    free = Logistic(problem).solve(settings)
    assert free.converged
    assert_allclose(coefficients(free), coefficients(dense), atol=1e-6)
    assert np.array_equal(free.weights == 0, dense.weights == 0)


@pytest.mark.parametrize("settings", [Settings(0.5), Settings(1.0, 1.0), Settings()])
def test_handwritten_digits(samples, settings):
    x, y = table(samples / "mnist_5k.csv.gz", "digit")
    problem = problem_of(x[::10] / 255, y[::10], shared_scale=tuple(range(784)))
    solver = Logistic(problem)
    solution = solver.solve(settings)
    assert solution.converged
    assert len(solution.constant) > 100
    if settings.lam:
        assert optimality_gap(problem, solution) < 1e-7
    else:
        assert solution.separation == "complete"
        assert solver.metrics(solution) == {"accuracy": 1.0, "correct": 500}


def test_many_rows_start_from_a_sample_that_misses_a_rare_term():
    x, y = drawn(6, 120_000, 2)
    rare = np.zeros(len(y))
    rare[[np.flatnonzero(y)[5], *np.flatnonzero(y == 0)[5:7]]] = 1
    x = np.column_stack([x, rare])
    solution = Logistic(problem_of(x, y)).solve(Settings())
    assert solution.separation == "none"
    assert_allclose(
        coefficients(solution)[0], sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-12).params, rtol=1e-7
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_constant_and_dependent_terms(classes):
    x, y = drawn(7, 100, 2, classes)
    padded = np.column_stack([x[:, 0], np.full(100, 3.0), x[:, 0] + 2, x[:, 1]])
    solver = Logistic(problem_of(padded, y))
    solution = solver.solve(Settings())
    assert (solution.constant, solution.dependent) == ((1,), (0, 2))
    assert not solution.weights[:, 1].any()
    scores = Logistic(problem_of(x, y)).solve(Settings()).functions(Design.from_matrix(x))
    least = np.linalg.pinv(sm.add_constant(padded[:, [0, 2, 3]]), 1e-10) @ scores
    assert_allclose(coefficients(solution)[:, [0, 1, 3, 4]], least.T, atol=1e-8)
    assert solver.inference(solution) is None
    for alpha in (0.0, 1.0):
        penalised = solver.solve(Settings(solver.lambda_range(Settings(0, alpha))[0], alpha), solution)
        assert penalised.converged
        assert optimality_gap(solver.problem, penalised) < 1e-8


def test_terms_far_from_zero_and_their_powers():
    x, y = drawn(8, 300, 1)
    cubic = tuple((Factor(0),) * power for power in (1, 2, 3))
    near, far = (replace(problem_of(x, y), design=Design((x[:, 0] + shift,), cubic)) for shift in (0, 2000))
    fits = [Logistic(problem).solve(Settings()) for problem in (near, far)]
    assert fits[1].converged
    assert not fits[1].dependent
    assert_allclose(fits[1].functions(far.design), fits[0].functions(near.design), atol=1e-5)
    dates = Logistic(problem_of(1.7e12 + 864e5 * x, y)).solve(Settings())
    assert_allclose(dates.weights * 864e5, Logistic(problem_of(x, y)).solve(Settings()).weights, rtol=1e-9)


def test_rows_outside_the_fit_may_hold_anything():
    x, y = drawn(9)
    rows = np.arange(len(y)) % 4 > 0
    expected = Logistic(problem_of(x[rows], y[rows])).solve(Settings(1.0))
    x[~rows], y[~rows] = np.nan, -1
    assert_allclose(Logistic(problem_of(x, y, rows=rows)).solve(Settings(1.0)).weights, expected.weights)


def test_a_moved_threshold_changes_accuracy_but_no_probability():
    x, y = drawn(10)
    solver = Logistic(problem_of(x, y))
    solution, design = solver.solve(Settings(1.0)), solver.problem.design
    moved, shares = replace(solution, cut=logit(0.8)), expit(solution.functions(design)[:, 0])
    assert_allclose(probabilities(moved, design)[:, 1], shares)
    for judge in (solver, Logistic(solver.problem)):
        assert (
            judge.metrics(moved)["correct"]
            == np.sum((shares >= 0.8) == y)
            != solver.metrics(solution)["correct"]
        )
        assert judge.metrics(moved)["log_loss"] == pytest.approx(log_loss(y, shares))


def test_a_row_on_the_boundary_is_positive():
    assert predicted_classes(np.array([[0, 0], [0, -1e-300], [0, np.nan], [np.nan, 0]])).tolist() == [
        1,
        0,
        -1,
        -1,
    ]
    solver = Logistic(problem_of([-1, 0, 0, 1], [0, 1, 1, 1], intercept=False))
    assert solver.metrics(solver.solve(Settings(1.0)))["correct"] == 4


@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
@pytest.mark.parametrize(("classes", "standardize"), [(2, True), (2, False), (3, True)])
def test_the_whole_range_of_lambda_matters(alpha, classes, standardize):
    solver = Logistic(problem_of(*drawn(11, 300, 3, classes), standardize=standardize))
    low, high = solver.lambda_range(Settings(0, alpha))

    def weights(lam):
        solution = solver.solve(Settings(lam, alpha))
        scaled = solution.weights * solution.deviations
        return scaled - scaled.mean(axis=0) * (classes > 2)

    size = np.linalg.norm(weights(0))
    assert 0.003 < np.linalg.norm(weights(low) - weights(0)) / size < 0.03
    assert np.linalg.norm(weights(high)) <= (0 if alpha else 0.03 * size)
    assert np.linalg.norm(weights(high / 10)) > 0.02 * size


def test_a_fit_that_ran_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 1)
    solver = Logistic(problem_of(*drawn(12)))
    assert not solver.solve(Settings(1.0)).converged
    assert not solver.solve(Settings()).converged
    assert solver.inference(solver.solve(Settings())) is None


def test_a_single_or_missing_class_is_refused():
    with pytest.raises(UserError, match="one class"):
        Logistic(problem_of([1, 2, 3], [1, 1, 1])).solve(Settings())
    with pytest.raises(UserError, match="no rows left"):
        Logistic(problem_of([1, 2, 3], [0, 2, 2])).solve(Settings())


def test_a_cancelled_solver_can_be_used_again_and_from_two_threads():
    problem = problem_of(*drawn(13, 2000))
    solver, calls = Logistic(problem), iter(range(6))

    def cancel(share):
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        solver.solve(Settings(), progress=cancel)
    settings = [Settings(lam) for lam in range(12)]
    with ThreadPoolExecutor(2) as pool:
        for each, solution in zip(settings, pool.map(solver.solve, settings), strict=True):
            assert_allclose(solution.weights, Logistic(problem).solve(each).weights, rtol=1e-6)


def test_sums_taken_a_few_blocks_at_a_time_are_the_same(monkeypatch):
    problem = problem_of(*drawn(14, 9000, 3, 3))

    def errors():
        solver = Logistic(problem)
        return solver.inference(solver.solve(Settings()), hc3=True).std_errors

    whole = errors()
    monkeypatch.setattr(likelihood, "BLOCK_CELLS", 1)
    monkeypatch.setattr(likelihood, "HELD_CELLS", 1)
    assert_allclose(errors(), whole, rtol=1e-9)


@pytest.mark.parametrize("settings", [Settings(), Settings(0.01), Settings(0.1, 1.0)])
def test_rare_classes_among_rare_levels(samples, settings):
    homes = pd.read_csv(samples / "ames.csv")
    x = pd.get_dummies(homes[["SalePrice", "Neighborhood"]], drop_first=True)
    problem = problem_of(x, np.unique(homes.OverallQuality, return_inverse=True)[1])
    solution = Logistic(problem).solve(settings)
    assert solution.converged
    assert solution.separation == ("none" if settings.lam else "partial")
    assert optimality_gap(problem, solution) < 1e-8
