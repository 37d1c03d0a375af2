from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linexplorer.engine.design import Design, Factor
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.problem import Problem, Settings


def problem_of(kind, rows=45):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 60 if kind == "wide" else 4)) * 3 + 10
    y = x[:, 0] - x[:, 1] + 4 * rng.normal(size=rows)
    if kind == "dependent":
        x[:, 3] = x[:, 0] + 1
    if kind == "rare":
        x[:, 2], x[:, 3] = np.arange(rows) == 5, np.arange(rows) != 6
    design = Design.from_matrix(x)
    if kind == "powers":
        design = Design((x[:, 0] + 2000,), tuple((Factor(0),) * power for power in (1, 2, 3)))
    y[3] = np.nan
    weights = rng.uniform(0.3, 3, rows) if kind == "weighted" else None
    return Problem(design, y, np.isfinite(y), weights, intercept=kind != "origin")


def held_out(problem, settings, train, test):
    solution = LeastSquares(replace(problem, rows=train)).solve(settings)
    return (problem.target[test] - solution.predict(problem.design, np.flatnonzero(test))) ** 2


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        *((kind, 45) for kind in ["plain", "origin", "dependent", "rare", "powers", "wide"]),
        ("weighted", 40_000),
    ],
)
def test_fold_losses_equal_refits(kind, rows):
    problem = problem_of(kind, rows)
    folds = np.random.default_rng(1).permutation(rows) % 5 - 1
    folds[[5, 6]] = 0, 1
    settings = [Settings(lam, alpha) for lam in (0, 40, 2) for alpha in (1, 0, 0.5)]
    expected = np.empty((4, len(settings)))
    for fold, at in np.ndindex(expected.shape):
        test = problem.rows & (folds == fold)
        errors = held_out(problem, settings[at], problem.rows & (folds >= 0) & ~test, test)
        expected[fold, at] = np.average(
            errors, weights=None if problem.weights is None else problem.weights[test]
        )
    assert_allclose(LeastSquares(problem).fold_losses(settings, folds), expected, rtol=1e-7)


@pytest.mark.parametrize("kind", ["plain", "weighted", "origin", "dependent", "rare", "powers", "wide"])
def test_leave_one_out_equals_refits(kind):
    problem = problem_of(kind, 25)
    settings = [Settings(lam) for lam in (5, 0, 0.1)]
    solver = LeastSquares(problem)
    scaling, rows = solver.reduction().scaling, np.flatnonzero(problem.rows)
    scaled = replace(
        problem, design=Design.from_matrix(problem.design.block() / scaling.scales), standardize=False
    )
    errors = np.array(
        [
            [
                held_out(scaled if each.lam else problem, each, problem.rows & ~one, one)[0]
                for each in settings
            ]
            for one in np.eye(25, dtype=bool)[rows]
        ]
    )
    weights = np.ones(24) if problem.weights is None else problem.weights[rows]
    mean = weights @ errors / weights.sum()
    error = np.sqrt(weights**2 @ (errors - mean) ** 2 * 24 / 23) / weights.sum()
    assert_allclose(solver.leave_one_out(settings), [mean, error], rtol=1e-7)


def test_there_is_no_shortcut_where_it_would_be_wrong():
    assert LeastSquares(problem_of("plain")).leave_one_out([Settings(1, 1)]) is None
    assert LeastSquares(problem_of("rare")).leave_one_out([Settings(1e-12)]) is None
    assert LeastSquares(problem_of("plain")).fold_losses([Settings()], np.zeros(45, int)) is None
