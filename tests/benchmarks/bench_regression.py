"""The regression engine against scikit-learn and statsmodels. Each pair is checked to agree first."""

import itertools

import numpy as np
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import PredefinedSplit

from linexplorer.engine.design import Design
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.models import MODELS
from linexplorer.engine.problem import Problem, Settings
from tests.benchmarks.timing import Timing, median_time


def _data(rows, terms, tails=None):
    """Correlated terms of unit variance, so that a peer needs no scaling. Half of them matter."""
    rng = np.random.default_rng(0)
    x = np.asfortranarray(rng.normal(size=(rows, terms)) + 0.5 * rng.normal(size=(rows, 1)))
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    noise = rng.standard_t(tails, rows) if tails else 3 * rng.normal(size=rows)
    y = 1 + x @ (rng.normal(size=terms) * (np.arange(terms) % 2)) + noise
    return x, y, Problem(Design.from_matrix(x), y, np.ones(rows, bool))


def bench_least_squares():
    x, y, problem = _data(1_000_000, 20)

    def fit(solver):
        solution = solver.solve(Settings())
        solver.inference(solution)
        return solution

    solver = LeastSquares(problem)
    assert_allclose(fit(solver).weights[0], LinearRegression().fit(x, y).coef_, atol=1e-10)
    peer = median_time(lambda: LinearRegression().fit(x, y), 3)
    normal_equations = median_time(lambda: Ridge(0, solver="cholesky").fit(x, y), 3)
    yield Timing(
        "Least squares, 1M × 20, with standard errors",
        median_time(lambda: fit(LeastSquares(problem))),
        "scikit-learn LinearRegression",
        peer,
        4,
        note=f"its Ridge(0) by Cholesky, with no check of rank, takes {normal_equations * 1000:.0f} ms",
    )
    rows = np.arange(len(y)) != 500_000
    flagged = median_time(lambda: fit(solver.with_rows(rows)))
    yield Timing("Flag one of those rows and refit", flagged, "scikit-learn LinearRegression", peer, 20)


def bench_lasso_step():
    x, y, problem = _data(1_000_000, 20)
    solver = LeastSquares(problem)
    lambdas = np.geomspace(*solver.lambda_range(Settings(alpha=1)), 100)
    drag = itertools.cycle([*lambdas, *lambdas[::-1]])
    solution = None

    def step():
        nonlocal solution
        solution = solver.solve(Settings(next(drag), 1), solution)
        solver.metrics(solution)

    lasso = Lasso(lambdas[50] / (2 * len(y)), precompute=True, warm_start=True, tol=1e-8)
    assert_allclose(solver.solve(Settings(lambdas[50], 1)).weights[0], lasso.fit(x, y).coef_, atol=1e-6)
    peer = median_time(lambda: lasso.fit(x, y), 3)
    yield Timing("One lasso step, 1M × 20", median_time(step, 200), "scikit-learn Lasso", peer, 100)


def bench_robust():
    x, y, problem = _data(100_000, 5, tails=3)
    terms = sm.add_constant(x)
    for name, peer_name, peer in [
        ("huber", "statsmodels RLM", lambda: sm.RLM(y, terms).fit(conv="coefs", tol=1e-8)),
        ("lad", "statsmodels QuantReg", lambda: sm.QuantReg(y, terms).fit()),
    ]:

        def fit(model=MODELS[name]):
            solver = model.solver(problem)
            solution = solver.solve(Settings())
            solver.inference(solution)
            return solution

        assert_allclose(fit().weights[0], peer().params[1:], atol=1e-4)
        yield Timing(f"{MODELS[name].title}, 100k × 5", median_time(fit), peer_name, median_time(peer, 3), 3)


def _lasso_search(rows, terms, label, target):
    x, y, problem = _data(rows, terms)
    folds = np.random.default_rng(1).permutation(rows) % 5
    lambdas = np.geomspace(1, 1e-3, 100) * 2 * np.abs((y - y.mean()) @ x).max() * 0.8

    def search():
        return LeastSquares(problem).fold_losses([Settings(lam, 1) for lam in lambdas], folds)

    # It does not rescale within folds, so the scores differ a little.
    peer = LassoCV(alphas=lambdas / (2 * 0.8 * rows), cv=PredefinedSplit(folds), precompute=True)
    peer_seconds = median_time(lambda: peer.fit(x, y), 1)
    assert_allclose(search(), peer.mse_path_.T, rtol=1e-2)
    return Timing(
        f"5-fold lasso search over 100 λ, {label}", median_time(search), "LassoCV", peer_seconds, target
    )


def bench_lasso_search():
    yield _lasso_search(1_000_000, 20, "1M × 20", 20)
    yield _lasso_search(100_000, 200, "100k × 200", 10)


def bench_leave_one_out():
    x, y, problem = _data(100_000, 20)
    lambdas = np.geomspace(1, 1e6, 100)

    def search():
        return LeastSquares(problem).leave_one_out([Settings(lam) for lam in lambdas])

    peer = RidgeCV(lambdas)
    peer_seconds = median_time(lambda: peer.fit(x, y), 3)
    assert_allclose(search()[0].min(), -peer.best_score_, rtol=1e-9)
    yield Timing("Leave-one-out ridge over 100 λ, 100k × 20", median_time(search), "RidgeCV", peer_seconds, 2)
