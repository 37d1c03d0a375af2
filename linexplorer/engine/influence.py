"""How much each row pulls on a linear fit."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary, ref

import numpy as np

from linexplorer.arrays import Floats, Rows
from linexplorer.engine.blocks import block_rows_for, count_rows, map_blocks, part_of
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.problem import Problem
from linexplorer.engine.reduction import Reduction
from linexplorer.engine.regression import centred_coefficients
from linexplorer.engine.solution import LinearSolution, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, portion, unwatched

# A row that is closer than this to leverage 1 is fitted exactly whatever its value.
_LEAST_ROOM = 1e-10


@dataclass(frozen=True, eq=False)
class Influence:
    """Arrays of shape (rows,). NaN marks a row that is not in the fit, or a figure that is undefined."""

    leverage: Floats
    standardised: Floats
    """The residual over its standard error. For logistic regression, Pearson's residual."""
    studentised: Floats
    """The same, with the error estimated without the row."""
    cooks: Floats


@dataclass(frozen=True, eq=False)
class _Hat:
    """The weighted least-squares problem that a fit solves at its optimum."""

    reduction: Reduction
    root: Floats
    """A row's leverage is its working weight times ‖z @ root‖²."""
    factor: Floats
    """The reduction's factor times `root`: orthonormal, but for what an L2 penalty takes."""
    size: float
    """The sum of the leverages: the effective number of coefficients."""
    scale: float | None
    """A robust fit's scale of √u·r."""


_PREPARED: WeakKeyDictionary[Solution, tuple[ref[Solver], _Hat | None]] = WeakKeyDictionary()


def influence(
    solver: Solver, solution: Solution, rows: Rows = slice(None), progress: Progress = unwatched
) -> Influence | None:
    """The influence of these table rows on the solver's own solution.

    Exact for least squares and ridge, with the scaling held. A lasso holds its non-zero terms too, and
    robust and logistic fits their working weights. None for a model that is not linear, three or more
    classes, or classes that separate. Only the first call for a solution may read every row.
    """
    if not isinstance(solution, LinearSolution) or solution.n_classes > 2 or solution.separation != "none":
        return None
    known = _PREPARED.get(solution)
    if known is None or known[0]() is not solver:
        known = _PREPARED[solution] = ref(solver), _prepare(solver, solution, portion(progress, 0, 2))
    hat, problem = known[1], solver.problem
    if hat is None:
        return None
    n_rows = len(problem.rows)
    figures = np.empty((4, count_rows(rows, n_rows)))

    def work(block: slice) -> None:
        part = part_of(rows, n_rows, block)
        found = np.array(_figures(problem, solution, hat, part))
        figures[:, block] = np.where(problem.rows[part], found, np.nan)

    with np.errstate(all="ignore"):
        map_blocks(work, figures.shape[1], block_rows_for(2 * len(hat.root)), portion(progress, 1, 2))
    return Influence(*figures)


def without_row(solver: Solver, solution: Solution, row: int, progress: Progress = unwatched) -> Solution:
    """The exact fit without one table row. Least squares rereads only that row's block."""
    if not solver.problem.rows[row]:
        return solution
    rows = solver.problem.rows.copy()
    rows[row] = False
    return solver.with_rows(rows).solve(solution.settings, solution, progress)


def _prepare(solver: Solver, solution: LinearSolution, progress: Progress) -> _Hat | None:
    problem, settings, scale = solver.problem, solution.settings, None
    l2 = settings.lam * (1 - settings.alpha)
    factors = solver.robust_weights(solution)
    if factors is not None or solution.has_probabilities:
        values = solution.functions(problem.design, progress=progress)[:, 0]
        weights = np.ones(len(values)) if problem.weights is None else problem.weights
        if factors is None:
            factors, l2 = _logistic_variances(values), 2 * l2
        else:
            from linexplorer.engine.robust import NORMAL_MAD, RobustSolver

            assert isinstance(solver, RobustSolver) and solution.residual_scale is not None
            l2 /= solver.curvature(solution.residual_scale)
            sizes = np.abs(problem.target - values)[problem.rows] * np.sqrt(weights[problem.rows])
            least = solution.residual_scale * np.sqrt(weights[problem.rows].min())
            scale = max(float(np.median(sizes)) / NORMAL_MAD, float(least))
        with np.errstate(invalid="ignore"):
            weights = weights * factors
        plain = LeastSquares(replace(problem, weights=weights, rows=problem.rows & (weights > 0)))
        if not plain.problem.rows.any():
            return None
    else:
        plain = solver if isinstance(solver, LeastSquares) else LeastSquares(problem)
    reduction = plain.reduction(progress)
    if settings.lam == 0:
        root = plain.whitening().root
    else:
        active = np.flatnonzero((solution.weights[0] != 0) | (settings.alpha == 0))
        root = plain.shrinkage().hat_root(l2, solution.scales, active)
    factor = reduction.factor[:, :-1] @ root
    return _Hat(reduction, root, factor, float(np.sum(factor**2)), scale)


def _figures(problem: Problem, solution: LinearSolution, hat: _Hat, rows: Rows) -> tuple[Floats, ...]:
    reduction = hat.reduction
    columns = reduction.columns
    centred = centred_coefficients(solution, columns.basis)
    block = columns.block(rows, weighted=False)
    working = columns.problem.weights
    whitened = block[:, :-1] @ hat.root
    if working is not None:
        whitened *= np.sqrt(working[rows])[:, None]
    leverage = np.einsum("ij,ij->i", whitened, whitened)
    room = np.where(leverage < 1 - _LEAST_ROOM, 1 - leverage, np.nan)
    leverage = np.minimum(leverage, 1.0)
    roots = 1.0 if problem.weights is None else np.sqrt(problem.weights[rows])

    if solution.has_probabilities:
        signs = 2.0 * problem.target[rows] - 1
        margins = signs * (block[:, :-1] @ centred)
        standardised = roots * signs * np.exp(-margins / 2) / np.sqrt(room)
        deviances = 2 * roots**2 * np.logaddexp(0.0, -margins)
        pull = leverage * standardised**2
        return leverage, standardised, signs * np.sqrt(deviances + pull), pull / (room * hat.size)

    misfit = columns.misfit(centred)
    residuals = roots * (block @ misfit)
    if hat.scale is not None:
        # No one row inflates a robust scale, so it is external already.
        standardised = residuals / (hat.scale * np.sqrt(room))
        assert working is not None
        pull = working[rows] / roots**2 * leverage * standardised**2
        return leverage, standardised, standardised, pull / (room * hat.size)

    reduced = reduction.factor @ misfit
    squares, df = float(reduced @ reduced), reduction.count - hat.size
    exact = squares <= 1e-28 * reduction.total_squares
    variance = np.nan if exact or df < 1e-6 else squares / df
    held_out = residuals / room
    # How far all the fitted values move without the row, squared, and what that does to the others' errors.
    spread = leverage if solution.settings.lam == 0 else np.sum((whitened @ hat.factor.T) ** 2, axis=1)
    moved = held_out**2 * spread
    remaining = squares + 2 * held_out * (whitened @ (reduced @ hat.factor)) + moved - held_out**2
    external = np.maximum(remaining, 0.0) / (df - 1) if df > 1 + 1e-6 and not exact else np.nan
    return (
        leverage,
        residuals / np.sqrt(variance * room),
        residuals / np.sqrt(external * room),
        moved / (hat.size * variance),
    )


def _logistic_variances(scores: Floats) -> Floats:
    odds: Floats = np.exp(-np.abs(scores))
    return odds / (1 + odds) ** 2
