"""Validation of least squares without refitting to the rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.reduction import (
    Columns,
    Reduction,
    factor_of_gram,
    gram_of,
    merge_triangles,
    reduce_rows,
    triangle_of,
)
from linexplorer.engine.shrinkage import Shrinkage
from linexplorer.engine.whitening import whiten
from linexplorer.feedback import Progress, portion

_MOST_GRAM_CELLS = 50_000_000
# Closer to a leverage of 1 than this, r/(1 − h) is rounding over rounding.
_LEAST_ROOM = 1e-9


def fold_losses(
    problem: Problem, settings: Sequence[Settings], folds: Ints, progress: Progress
) -> Floats | None:
    """See `Solver.fold_losses`. One pass reduces each fold, and a training set is the sum of the others.

    None unless there are two folds or more, each with some of the fitted rows.
    """
    problem = replace(problem, rows=problem.rows & (folds >= 0))
    counts = np.bincount(folds[problem.rows], minlength=int(folds.max(initial=-1)) + 1)
    if len(counts) < 2 or not counts.all():
        return None
    columns, n_folds = Columns.of(problem), len(counts)
    trained = (counts.sum() - counts).tolist()

    factors: list[Floats | None] = []
    grams: list[Floats] = []
    triangles: list[Floats] = []
    if min(trained) >= columns.width and n_folds * columns.width**2 <= _MOST_GRAM_CELLS:
        parts = _by_fold(columns, folds, n_folds, gram_of, portion(progress, 0, 3))
        grams = [sum(part, np.zeros(())) for part in parts]
        factors = [factor_of_gram(sum(_others(grams, fold), np.zeros(()))) for fold in range(n_folds)]
    if not factors or any(factor is None for factor in factors):
        parts = _by_fold(columns, folds, n_folds, triangle_of, portion(progress, 1, 3))
        triangles = [merge_triangles(part, portion(progress, 1, 3)) for part in parts]

    losses = np.empty((n_folds, len(settings)))
    for fold in range(n_folds):
        step = portion(portion(progress, 2, 3), fold, n_folds)
        factor = triangle_of(np.concatenate(_others(triangles, fold))) if triangles else factors[fold]
        assert factor is not None
        training = Reduction(columns, factor, trained[fold])
        if training.stale:
            training = reduce_rows(replace(problem, rows=problem.rows & (folds != fold)), None, step)
        misfit = columns.misfit(columns.basis.adopt(_path(training, settings, step), training.columns.basis))
        if triangles:
            losses[fold] = np.sum((triangles[fold] @ misfit) ** 2, axis=0) / triangles[fold][0, 0] ** 2
        else:
            losses[fold] = np.sum(misfit * (grams[fold] @ misfit), axis=0) / grams[fold][0, 0]
    return np.maximum(losses, 0.0)


def leave_one_out(
    shrinkage: Shrinkage, lambdas: Sequence[float], progress: Progress
) -> tuple[Floats, Floats] | None:
    """See `Solver.leave_one_out`. Under ridge a row's held-out residual is r/(1 − leverage).

    A row with leverage 1, such as the only one of its level, has no such form. Without a penalty it is
    refitted. Under a λ too small to tell from none, or with terms of very unlike scales, this gives None.
    """
    reduction = shrinkage.reduction
    columns, problem, count = reduction.columns, reduction.columns.problem, reduction.count
    if count < 2 or shrinkage.graded:
        return None
    left, values, _ = shrinkage.spectrum
    lams = np.array(lambdas, dtype=np.float64)
    root = shrinkage.principal
    shares = values[:, None] ** 2 / (values[:, None] ** 2 + lams)
    fits = shares * (shrinkage.target @ left)[:, None]
    flat = columns.misfit(shrinkage.coefficients(np.zeros(len(shrinkage.live))))
    if (lams == 0).any():
        # The rank is judged on centred powers, so λ = 0 has directions of its own.
        whitening = whiten(reduction)
        free = whitening.root[:, int(problem.intercept) :]
        along = reduction.factor[:, -1] @ (reduction.factor[:, :-1] @ free)
        root = np.column_stack([root, free])
        shares = np.vstack([shares * (lams > 0), np.outer(np.ones(len(along)), lams == 0)])
        fits = np.vstack([fits * (lams > 0), np.outer(along, lams == 0)])
    total = reduction.scaling.total_weight

    def work(block: slice) -> tuple[Floats, Ints, Mask]:
        """The sums of the rows that have the closed form; the rows that lack it, and at which λ."""
        rows = np.flatnonzero(problem.rows[block]) + block.start
        values = columns.block(chosen(problem.rows, block))
        whitened = values[:, :-1] @ root
        weights = values[:, 0] ** 2
        errors = whitened @ fits
        errors -= (values @ flat)[:, None]
        room = whitened**2 @ shares
        np.subtract((1 - weights * (problem.intercept / total))[:, None], room, out=room)
        lone = room < _LEAST_ROOM
        room[lone] = np.inf
        errors /= room
        errors *= errors
        return _sums(errors, weights), rows[lone.any(axis=1)], np.asarray(lone.any(axis=0))

    block_rows = block_rows_for(4 * max(len(lams), columns.width))
    parts = map_blocks(work, len(problem.rows), block_rows, portion(progress, 0, 2))
    sums, lone_rows, lone_lams = zip(*parts, strict=True)
    if lams[np.any(lone_lams, axis=0)].any():
        return None
    totals, lone = np.sum(sums, axis=0), np.concatenate(lone_rows)
    for done, row in enumerate(lone):
        step = portion(portion(progress, 1, 2), done, len(lone))
        others = problem.rows & (np.arange(len(problem.rows)) != row)
        refit = reduce_rows(replace(problem, rows=others), reduction, step)
        values = refit.columns.block(slice(row, row + 1))
        residual = values @ refit.columns.misfit(whiten(refit).coefficients)
        totals += _sums(np.outer(residual**2, lams == 0), values[:, 0] ** 2)
    first, crossed, second = totals
    mean = first / total
    squared_weights = count if problem.weights is None else np.sum(problem.weights[problem.rows] ** 2)
    scatter = np.maximum(second - 2 * mean * crossed + mean**2 * squared_weights, 0.0)
    return mean, np.sqrt(scatter * count / (count - 1)) / total


def _sums(errors: Floats, weights: Floats) -> Floats:
    """Σe, Σue and Σe² down the rows, where e is u times the held-out squared error."""
    return np.array([np.ones(len(weights)) @ errors, weights @ errors, np.einsum("ij,ij->j", errors, errors)])


def _others(parts: list[Floats], fold: int) -> list[Floats]:
    return parts[:fold] + parts[fold + 1 :]


def _by_fold(
    columns: Columns, folds: Ints, n_folds: int, summary: Callable[[Floats], Floats], progress: Progress
) -> list[list[Floats]]:
    """For each fold, the summaries of its rows in each block."""
    mask = columns.problem.rows

    def work(block: slice) -> list[Floats]:
        rows = np.flatnonzero(mask[block]) + block.start
        labels = folds[rows].astype(np.min_scalar_type(n_folds))  # Narrow integers sort in linear time.
        values = columns.block(rows[np.argsort(labels, kind="stable")])
        return [
            summary(part) for part in np.split(values, np.bincount(labels, minlength=n_folds).cumsum()[:-1])
        ]

    with np.errstate(over="ignore", invalid="ignore"):
        blocks = map_blocks(work, len(mask), max(columns.block_rows, n_folds * columns.width * 2), progress)
    return [list(parts) for parts in zip(*blocks, strict=True)]


def _path(reduction: Reduction, settings: Sequence[Settings], progress: Progress) -> Floats:
    """Centred coefficients of shape (1 + terms, settings). Each fit starts from the next larger λ's."""
    shrinkage = Shrinkage(reduction)
    scaled = np.zeros((len(shrinkage.live), len(settings)))
    order = sorted(range(len(settings)), key=lambda at: (settings[at].alpha, -settings[at].lam))
    start = None
    for done, at in enumerate(order):
        progress(done / len(order))
        if settings[at].lam > 0:
            scaled[:, at] = start = shrinkage.solve(settings[at], start, portion(progress, done, len(order)))
    coefficients = shrinkage.coefficients(scaled)
    free = [setting.lam == 0 for setting in settings]
    if any(free):
        coefficients[:, free] = whiten(reduction).coefficients[:, None]
    return coefficients
