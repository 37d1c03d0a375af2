from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, lars_path

from linexplorer.engine.folds import Forward, Holdout, LeaveOneOut, Shuffled, folds_of, split_rows
from linexplorer.engine.models import MODELS
from linexplorer.engine.path import coefficient_path, lambda_grid
from linexplorer.engine.probability import probabilities
from linexplorer.engine.problem import Settings
from linexplorer.engine.selection import Selected, selected_terms
from linexplorer.engine.validation import learning_curve, validate
from linexplorer.feedback import UserError
from tests.engine.classifying import drawn, problem_of

LEAST_SQUARES, LOGISTIC = MODELS["least-squares"], MODELS["logistic"]
PENALTIES = [Settings(3.0, 1.0), Settings(0.0), Settings(20.0, 0.5), Settings(9.0, 1.0), Settings(5.0)]
TASKS = [(name, 0) for name, model in MODELS.items() if model.regresses]
TASKS += [(name, 2 if model.binary_only else 3) for name, model in MODELS.items() if model.classifies]


def row_losses(make, problem, settings, training):
    """Every row's loss under a fit that has never seen the rows outside `training`."""
    x, y = problem.design.block(), problem.target
    weights = None if problem.weights is None else problem.weights[training]
    solution = make(
        problem_of(x[training], y[training], weights=weights, standardize=problem.standardize)
    ).solve(settings)
    shares = probabilities(solution, problem.design)
    if shares is None:
        fitted = (
            solution.functions(problem.design)[:, 0]
            if problem.n_classes
            else solution.predict(problem.design)
        )
        return (fitted - y) ** 2
    own = shares[np.arange(len(y)), y]
    return -np.log((settings.k * own + 1 / 3) / (settings.k + 1) if hasattr(solution, "voters") else own)


def by_refitting(make, problem, settings, scheme):
    weights = np.ones(len(problem.rows)) if problem.weights is None else problem.weights
    folds = folds_of(problem, scheme)
    sums = [
        [(weights * row_losses(make, problem, each, training))[held].sum() for each in settings]
        for training, held in folds
    ]
    return np.array(sums), weights[folds.labels >= 0].sum()


@pytest.mark.parametrize(("name", "classes"), TASKS)
def test_every_model_scores_as_refits_do(name, classes):
    model = MODELS[name]
    weights = np.random.default_rng(0).uniform(0.5, 2, 90) if model.linear else None
    problem = problem_of(*drawn(0, 90, 3, classes), weights=weights)
    settings = PENALTIES if model.linear else [Settings(k=k) for k in (9, 1, 3)]
    for scheme in (Shuffled(4, seed=1), Forward(np.arange(90.0), 2), Holdout(np.arange(90) % 3 == 0)):
        result = validate(model.solver(problem), settings, scheme)
        sums, total = by_refitting(model.solver, problem, settings, scheme)
        assert_allclose(result.scores, sums.sum(axis=0) / total, rtol=1e-6)
        assert result.best == np.argmin(result.scores)
    training = [
        np.average(
            row_losses(model.solver, problem, each, ~scheme.rows),
            weights=~scheme.rows * (1 if weights is None else weights),
        )
        for each in settings
    ]
    assert_allclose(result.training, training, rtol=1e-6)
    assert result.measure == ("log-loss" if classes == 3 else "squared error")


@pytest.mark.parametrize(
    ("name", "classes", "settings"),
    [
        ("least-squares", 0, [Settings(), Settings(4.0)]),
        ("least-squares", 0, [Settings(4.0, 1.0)]),
        ("threshold", 2, [Settings(4.0)]),
        ("logistic", 3, [Settings(4.0)]),
        ("knn", 0, [Settings(k=1), Settings(k=8)]),
        ("knn", 3, [Settings(k=1), Settings(k=8)]),
    ],
)
def test_leave_one_out_equals_refits(name, classes, settings):
    x, y = drawn(1, 30, 2, classes)
    x[5:8] = x[4]
    problem, make = problem_of(x, y, standardize=False), MODELS[name].solver
    result = validate(make(problem), settings, LeaveOneOut())
    losses, _ = by_refitting(make, problem, settings, LeaveOneOut())
    assert_allclose(result.scores, losses.mean(axis=0), rtol=1e-6)
    assert_allclose(result.errors, losses.std(axis=0, ddof=1) / np.sqrt(30), rtol=1e-6)


def test_the_one_standard_error_rule_takes_the_largest_close_lambda():
    solver = LEAST_SQUARES.solver(problem_of(*drawn(2, 100, 10, 0)))
    settings = [Settings(lam, 1.0) for lam in lambda_grid(solver, Settings(0, 1), 30)]
    result = validate(solver, settings, Shuffled())
    sums, _ = by_refitting(LEAST_SQUARES.solver, solver.problem, settings, Shuffled())
    assert_allclose(result.errors, (sums / 20).std(axis=0, ddof=1) / np.sqrt(5), rtol=1e-7)
    limit = result.scores[result.best] + result.errors[result.best]
    assert 0 < result.simplest < result.best
    assert result.scores[result.simplest] <= limit < result.scores[: result.simplest].min()


@pytest.mark.parametrize(("model", "classes"), [(LEAST_SQUARES, 0), (LOGISTIC, 2), (MODELS["knn"], 2)])
def test_test_rows_influence_nothing(model, classes):
    x, y = drawn(3, 120, 3, classes)
    split, results = split_rows(np.ones(120, bool), 0.2, 0.2), []
    for _ in range(2):
        solver = model.solver(problem_of(x, y, rows=split.train))
        schemes = Shuffled(), Holdout(split.validation), Forward(np.arange(120.0))
        results.append([validate(solver, PENALTIES[2:], scheme).scores for scheme in schemes])
        x, y = np.where(split.test[:, None], 1e9, x), np.where(split.test, 0, y)
    assert np.array_equal(*results)


@given(
    seed=st.integers(0, 1000),
    sizes=st.lists(st.integers(2, 40), min_size=2, max_size=4),
    count=st.integers(2, 6),
)
def test_folds_and_splits_are_seeded_even_and_stratified(seed, sizes, count):
    y = np.append(np.repeat(np.arange(len(sizes)), sizes), -1)
    problem = problem_of(np.arange(len(y)), y, rows=y >= 0)
    folds = folds_of(problem, Shuffled(count, seed))
    assert np.array_equal(folds.labels, folds_of(problem, Shuffled(count, seed)).labels)
    assert np.array_equal(folds.labels >= 0, problem.rows)
    for rows in (problem.rows, *(y == code for code in range(len(sizes)))):
        assert np.ptp(np.bincount(folds.labels[rows], minlength=folds.count)) <= 1
    assert bool(folds.note) == (min(sizes) < count)
    split = split_rows(problem.rows, 0.2, 0.3, seed, y) if sum(sizes) > 10 else None
    if split:
        assert np.array_equal(np.sum(split, axis=0), problem.rows)
        assert np.abs(np.bincount(y[split.test], minlength=len(sizes)) - 0.3 * np.array(sizes)).max() < 2
        assert np.bincount(y[split.train], minlength=len(sizes)).all()


def test_time_runs_forward_and_equal_times_stay_together():
    times = np.random.default_rng(0).integers(0, 20, 100).astype(float)
    folds = folds_of(problem_of(*drawn(4, 100, 2, 0)), Forward(times, 4))
    assert folds.count == 4
    for training, held in folds:
        assert np.array_equal(training, times < times[held].min())
    train, validation, test = split_rows(np.ones(100, bool), 0.2, 0.2, times=times)
    assert times[train].max() < times[validation].min() <= times[validation].max() < times[test].min()
    assert abs(test.sum() - 20) <= 5
    assert not np.array_equal(*(split_rows(np.ones(100, bool), 0, 0.5, seed).test for seed in (0, 1)))


def test_too_little_data_is_adjusted_for_or_refused():
    line = LEAST_SQUARES.solver(problem_of([1, 2, 3, 4], [1.0, 3, 2, 5]))
    assert "4 folds and not 5" in validate(line, [Settings()], Shuffled()).note
    with pytest.raises(UserError, match="at least 3 rows"):
        validate(line.with_rows(np.arange(4) < 2), [Settings()], Shuffled())
    with pytest.raises(UserError, match="no rows"):
        validate(line, [Settings()], Holdout(np.zeros(4, bool)))
    with pytest.raises(UserError, match="0 or more"):
        validate(line, [Settings(-1.0)], Shuffled(2))
    with pytest.raises(UserError, match="too few rows"):
        split_rows(np.ones(2, bool), 0.2, 0.2)
    x, y = drawn(5, 40, 2)
    y[-1] = 2
    lone = LOGISTIC.solver(problem_of(x, y))
    result = validate(lone, [Settings(1.0)], Shuffled())
    assert "only one row" in result.note
    assert np.isfinite(result.scores).all()
    with pytest.raises(UserError, match="appears too late"):
        validate(lone, [Settings(1.0)], Forward(np.arange(40.0)))
    with pytest.raises(UserError, match="Use 5 or 10 folds"):
        validate(LOGISTIC.solver(problem_of(*drawn(5, 40_000, 2))), [Settings(1.0)], LeaveOneOut())


def test_a_separated_fit_has_no_score_and_is_never_best():
    solver = LOGISTIC.solver(problem_of(np.arange(20), np.arange(20) // 10))
    result = validate(solver, [Settings(), Settings(1.0)], Shuffled())
    assert np.isnan(result.scores[0])
    assert result.best == result.simplest == 1
    assert "no probabilities" in result.note


def test_learning_curve_ends_at_the_held_out_error_rate():
    solver = LOGISTIC.solver(problem_of(*drawn(6, 300, 5, 3, strength=2)))
    curve = learning_curve(solver, Settings(0.1), Shuffled(3), 0)
    assert curve.sizes[-1] == 200
    errors = [
        1 - solver.with_rows(held).metrics(solver.with_rows(training).solve(Settings(0.1)))["accuracy"]
        for training, held in folds_of(solver.problem, Shuffled(3))
    ]
    assert curve.measure == "error rate" and curve.held_out[-1] == pytest.approx(np.mean(errors))
    assert curve.training[0] < curve.training[-1] < curve.held_out[-1] < curve.held_out[0]
    assert "in place of leave-one-out" in learning_curve(solver, Settings(1.0), LeaveOneOut(), 0).note
    assert learning_curve(solver, Settings(1.0), Forward(np.arange(300.0)), 0).sizes[-1] == 250


@pytest.mark.parametrize(("model", "classes"), [(LEAST_SQUARES, 0), (LOGISTIC, 2), (LOGISTIC, 3)])
def test_a_path_equals_cold_fits_in_any_order(model, classes):
    problem = problem_of(*drawn(7, 3000, 8, classes))
    grid = np.random.default_rng(0).permutation(lambda_grid(model.solver(problem), Settings(0, 1), 50))
    path = coefficient_path(model.solver(problem), Settings(0, 1), grid)
    assert not path.weights[grid.argmax()].any()
    for at in range(0, 50, 7):
        solver = model.solver(problem)
        cold = solver.solve(Settings(grid[at], 1.0))
        assert_allclose(path.weights[at], cold.weights * cold.scales, atol=1e-7)
        assert path.losses[at] == pytest.approx(solver.metrics(cold)["log_loss" if classes else "risk"])


def test_terms_enter_in_the_order_of_least_angle_regression():
    x, y = drawn(8, 200, 6, 0)
    solver = LEAST_SQUARES.solver(problem_of(np.column_stack([x, np.ones(200)]), y))
    path = coefficient_path(solver, Settings(0, 1), np.geomspace(1e3, 1e-2, 600))
    assert (
        list(path.order) == lars_path((x - x.mean(axis=0)) / x.std(axis=0), y - y.mean(), method="lasso")[1]
    )
    with pytest.raises(UserError, match="no penalty"):
        lambda_grid(MODELS["knn"].solver(solver.problem), Settings())


def test_selected_terms_are_refitted_without_a_penalty():
    x, y = drawn(9, 100, 8, 0)
    problem, settings = problem_of(x, y), Settings(20.0, 1.0)
    lasso = LEAST_SQUARES.solver(problem).solve(settings)
    assert 2 < len(selected_terms(lasso, None)) == np.count_nonzero(lasso.weights) < 8
    top = sorted(np.argsort(-np.abs(lasso.weights[0] * x.std(axis=0)))[:2])
    solver = Selected(LEAST_SQUARES, problem, 2)
    refit, peer = solver.solve(settings), LinearRegression().fit(x[:, top], y)
    assert list(np.flatnonzero(refit.weights)) == top
    assert_allclose(refit.predict(problem.design), peer.predict(x[:, top]))
    assert solver.metrics(refit)["r2"] == pytest.approx(peer.score(x[:, top], y))
    assert solver.inference(refit) is None
    assert_allclose(solver.solve(Settings(1e9, 1.0)).predict(problem.design), y.mean())


@pytest.mark.parametrize(("model", "classes"), [(LEAST_SQUARES, 0), (LOGISTIC, 2)])
def test_validation_repeats_the_selection_so_noise_does_not_look_good(model, classes):
    problem = problem_of(*drawn(10, 80, 60, classes, strength=0))
    settings = [Settings(2.0, 1.0), Settings(1e9, 1.0)]
    result = validate(Selected(model, problem, 4), settings, Shuffled())
    sums, total = by_refitting(lambda each: Selected(model, each, 4), problem, settings, Shuffled())
    assert_allclose(result.scores, sums.sum(axis=0) / total, rtol=1e-6)
    assert result.training[0] < result.training[1]
    assert result.best == 1
    assert not Selected(model, replace(problem, intercept=False), 4).solve(settings[1]).weights.any()
