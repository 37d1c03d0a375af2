"""What must hold for every model in the table, on every kind of target that it takes."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import softmax

from linexplorer.engine.design import Design
from linexplorer.engine.models import MODELS, Model
from linexplorer.engine.problem import Problem, Settings
from linexplorer.feedback import Cancelled

ROWS, TERMS = 91, 4
PENALTIES = {"none": (0, 0), "ridge": (6, 0), "lasso": (9, 1), "elastic": (9, 0.5)}


@dataclass(frozen=True)
class Case:
    model: Model
    n_classes: int
    settings: Settings

    def data(self, seed=0):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(ROWS, TERMS)) + rng.normal(size=(ROWS, 1)) / 2
        y = 2 * x[:, 0] - x[:, 1] + 1.5 * rng.standard_t(3, ROWS) + 1
        if self.n_classes:
            y = np.argsort(np.argsort(y)) * self.n_classes // ROWS
        return x * [1, 30, 0.2, 4] + [0, 20, 0.1, -3], y

    def solver(self, x, y, rows=None, **options):
        rows = np.ones(len(y), bool) if rows is None else rows
        return self.model.solver(Problem(Design.from_matrix(x), y, rows, n_classes=self.n_classes, **options))

    def fit(self, x, y, **options):
        solution = self.solver(x, y, **options).solve(self.settings)
        assert solution.converged
        return solution


def cases(linear_only=False, penalties=PENALTIES):
    found = [
        pytest.param(
            Case(model, n_classes, Settings(lam, alpha, tau=0.3)), id=f"{name}-{n_classes}-{penalty}"
        )
        for name, model in MODELS.items()
        if model.linear or not linear_only
        for n_classes, takes in [
            (0, model.regresses),
            (2, model.classifies),
            (3, model.classifies and not model.binary_only),
        ]
        if takes
        for penalty, (lam, alpha) in penalties.items()
        if model.linear or lam == 0
    ]
    return pytest.mark.parametrize("case", found)


def predictions(solution, x):
    values = solution.predict(Design.from_matrix(x))
    return softmax(values, axis=1) if solution.has_probabilities else values


def assert_same(one, other, x, other_x=None):
    assert_allclose(predictions(one, x), predictions(other, x if other_x is None else other_x), atol=1e-6)


def slope_bounds(case, solution, values, y):
    """The least and greatest downhill slope of each row's loss in each function: they differ at a kink."""
    name = case.model.name
    if name == "logistic":
        scores = values if case.n_classes > 2 else np.c_[np.zeros(len(y)), values]
        slopes = (np.eye(case.n_classes)[y] - softmax(scores, axis=1))[:, -values.shape[1] :]
        return slopes, slopes
    r = y[:, None] - values
    if name in ("lad", "quantile"):
        tau = case.settings.tau if name == "quantile" else 0.5
        return 2 * (tau - (r < 1e-9)), 2 * (tau - (r < -1e-9))
    if name == "huber":
        r = np.clip(r, -1.345 * solution.residual_scale, 1.345 * solution.residual_scale)
    elif name == "bisquare":
        r = r * np.maximum(1 - (r / (4.685 * solution.residual_scale)) ** 2, 0) ** 2
    else:
        assert name in ("least-squares", "threshold"), "A new linear model needs its loss here."
    return 2 * r, 2 * r


@cases(linear_only=True)
@pytest.mark.parametrize(
    "options",
    [{}, {"weights": np.linspace(0.2, 3, ROWS)}, {"intercept": False}, {"standardize": False}],
    ids=["plain", "weights", "origin", "unscaled"],
)
def test_the_optimality_conditions_hold(case, options):
    x, y = case.data()
    solution, settings = case.fit(x, y, **options), case.settings
    u, intercept = options.get("weights", np.ones(ROWS)), options.get("intercept", True)
    scales = np.sqrt(np.diag(np.cov(x.T, aweights=u, ddof=0))) if options.get("standardize", True) else 1.0
    terms = np.c_[np.full(ROWS, float(intercept)), x / scales] * u[:, None]
    lowest, highest = slope_bounds(case, solution, x @ solution.weights.T + solution.intercepts, y)
    assert solution.weights.any()
    assert intercept or not solution.intercepts.any()
    for function, weights in enumerate(solution.weights * scales):
        # Some slopes within the bounds must balance the penalty's, to within the least t.
        push = settings.lam * np.r_[0, 2 * (1 - settings.alpha) * weights + settings.alpha * np.sign(weights)]
        play = settings.lam * settings.alpha * np.r_[0, weights == 0]
        least = linprog(
            np.r_[np.zeros(ROWS), 1],
            np.c_[np.r_[terms.T, -terms.T], -np.ones(2 * TERMS + 2)],
            np.r_[push + play, play - push],
            bounds=[*zip(lowest[:, function], highest[:, function], strict=True), (0, None)],
        )
        assert least.fun < 1e-5


@cases()
def test_flagging_a_row_equals_deleting_it(case):
    x, y = case.data(1)
    keep = np.arange(ROWS) % 10 != 3
    solver = case.solver(x, y)
    flagged = solver.with_rows(keep).solve(case.settings, solver.solve(case.settings))
    deleted = case.fit(x[keep], y[keep])
    assert_same(flagged, deleted, x)
    assert solver.with_rows(keep).metrics(flagged) == pytest.approx(
        case.solver(x[keep], y[keep]).metrics(deleted)
    )


@cases()
def test_rows_outside_the_fit_may_hold_anything(case):
    x, y = case.data(1)
    keep = np.arange(ROWS) > 3
    spoilt_x, spoilt_y = x.copy(), y.copy()
    spoilt_x[:3, 1], spoilt_y[3] = [np.nan, np.inf, 1e300], -1 if case.n_classes else np.nan
    solution = case.fit(spoilt_x, spoilt_y, rows=keep)
    assert_same(solution, case.fit(x[keep], y[keep]), x)
    assert np.isnan(solution.predict(Design.from_matrix(spoilt_x))[0]).any()


@cases(linear_only=True)
def test_a_weight_of_two_equals_a_repeated_row(case):
    x, y = case.data(2)
    counts = 1 + (np.arange(ROWS) < 30)
    weighted = case.fit(x, y, weights=counts * 1.0)
    repeated = case.fit(np.repeat(x, counts, axis=0), np.repeat(y, counts))
    assert_allclose(weighted.weights, repeated.weights, atol=1e-6)
    assert_allclose(weighted.intercepts, repeated.intercepts, atol=1e-6)


@cases()
@pytest.mark.parametrize("elsewhere", [Settings(), Settings(1e4, 1, 0.9, k=1), Settings(5, 0.2)])
def test_warm_equals_cold(case, elsewhere):
    x, y = case.data(3)
    solver = case.solver(x, y)
    warm = solver.solve(case.settings, solver.solve(elsewhere))
    cold = case.fit(x, y)
    assert_same(warm, cold, x)
    if case.model.linear:
        assert np.array_equal(warm.weights == 0, cold.weights == 0)


@cases()
def test_row_order_does_not_matter(case):
    x, y = case.data(4)
    order = np.random.default_rng(0).permutation(ROWS)
    assert_same(case.fit(x, y), case.fit(x[order], y[order]), x)


@cases()
def test_a_predictors_units_leave_the_predictions_alone(case):
    x, y = case.data(5)
    converted = x * [1e7, 1, -1e-6, 1.8] + [0, 1e6, 0, 32]
    assert_same(case.fit(x, y), case.fit(converted, y), x, converted)


@cases(linear_only=True)
def test_a_constant_term_gets_no_weight_and_changes_nothing(case):
    x, y = case.data(6)
    wider = np.c_[x, np.full(ROWS, 0.1)]
    solution = case.fit(wider, y)
    assert solution.constant == (TERMS,)
    assert not solution.weights[:, TERMS].any()
    assert_same(solution, case.fit(x, y), wider, x)


@cases(linear_only=True, penalties={name: pair for name, pair in PENALTIES.items() if pair[0]})
def test_more_terms_than_rows_fit_under_a_penalty(case):
    x, y = case.data(7)
    x = np.c_[x, np.random.default_rng(0).normal(size=(ROWS, 40))][:31]
    case = replace(case, settings=replace(case.settings, lam=2))
    solution = case.fit(x, y[:31])
    assert np.isfinite(solution.weights).all()
    assert case.solver(x, y[:31]).inference(solution) is None


@cases(linear_only=True, penalties={name: pair for name, pair in PENALTIES.items() if pair[0]})
def test_the_range_of_lambda_runs_from_the_free_fit_to_the_flat_one(case):
    x, y = case.data(8)
    solver = case.solver(x, y)
    low, high = solver.lambda_range(case.settings)
    free, first, middle, last = (
        (x - x.mean(axis=0)) @ solver.solve(replace(case.settings, lam=lam)).weights.T
        for lam in (0, low, np.sqrt(low * high), high)
    )
    if case.n_classes > 2:  # What every class's score shares changes no probability.
        free, first, middle, last = (s - s.mean(axis=1, keepdims=True) for s in (free, first, middle, last))
    size = np.linalg.norm(free)
    assert np.linalg.norm(first - free) < 0.1 * size
    assert np.linalg.norm(last) < 0.05 * size
    assert min(np.linalg.norm(middle - free), np.linalg.norm(middle)) > 0.01 * size


@cases()
def test_a_cancelled_solver_can_be_used_again(case):
    def cancel(share):
        raise Cancelled

    x, y = case.data(9)
    solver = case.solver(x, y)
    with pytest.raises(Cancelled):
        solver.solve(case.settings, None, cancel)
    assert_same(solver.solve(case.settings), case.fit(x, y), x)
