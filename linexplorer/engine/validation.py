"""Held-out scores of any model: over its settings, and over the size of its training set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.folds import Folds, LeaveOneOut, Scheme, Shuffled, evenly_mixed, folds_of
from linexplorer.engine.path import loss_of, sweep
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, UserError, portion, unwatched

MOST_REFITS = 100_000
MOST_LEFT_OUT_WORK = 2e9
"""Rows² × terms × settings, for a leave-one-out that has to refit."""
LEARNING_SIZES = 10

Measure = Literal["squared error", "log-loss", "error rate"]


@dataclass(frozen=True, eq=False)
class Validation:
    """Arrays have one entry for each setting. NaN marks a setting that has no score; `note` says why."""

    settings: tuple[Settings, ...]
    measure: Measure
    scores: Floats
    """The mean loss over all held-out rows, weighted as the rows are."""
    errors: Floats
    """Its standard error, from the spread of the folds; NaN where there is only one."""
    training: Floats
    """The same loss, of the fit to all the training rows, on those rows."""
    best: int
    simplest: int
    """The one-standard-error rule: the largest λ, or k, that scores within one error of the best."""
    folds: int
    note: str = ""


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Arrays have one entry for each training size, and are means over the folds. NaN marks no score."""

    measure: Measure
    sizes: Ints
    training: Floats
    held_out: Floats
    errors: Floats
    """The standard error of `held_out`."""
    note: str = ""


def validate(
    solver: Solver, settings: Sequence[Settings], scheme: Scheme, progress: Progress = unwatched
) -> Validation:
    """Score each setting on held-out rows. Scaling is learnt from each fold's training rows.

    The solver's own shortcut is used where it has one; a leave-one-out shortcut keeps the overall scaling.
    """
    problem, folds = solver.problem, folds_of(solver.problem, scheme)
    if not settings:
        raise UserError("There are no values to try.")
    parts = min(folds.count, 10) + 1

    def report(share: float) -> None:
        progress((1 + share * (parts - 1)) / parts)

    everything = solver
    if folds.count == 1 and not np.array_equal(folds.always, problem.rows):
        everything = solver.with_rows(folds.always)
    held = solver.with_rows(folds.labels == 0) if folds.count == 1 else None
    own, measure, converged = _losses(
        everything, settings, [everything, *([held] if held else [])], portion(progress, 0, parts)
    )
    shortcut = None
    if isinstance(scheme, LeaveOneOut):
        shortcut = None if folds.always.any() else solver.leave_one_out(settings, report)
        if shortcut is None:
            _check_refits(problem, folds, len(settings))
    if shortcut is not None:
        scores, errors = shortcut
    else:
        losses = own[1:] if held else None
        if losses is None and isinstance(scheme, Shuffled) and not folds.always.any():
            losses = solver.fold_losses(settings, folds.labels, report)
        if losses is None:
            losses = np.empty((folds.count, len(settings)))
            for fold, (training, scored) in enumerate(folds):
                step = portion(report, fold, folds.count)
                (losses[fold],), _, settled = _losses(
                    solver.with_rows(training), settings, [solver.with_rows(scored)], step
                )
                converged &= settled
        scores, errors = _pooled(losses, _fold_weights(problem, folds))
    best = int(np.argmin(np.nan_to_num(scores, nan=np.inf)))
    close = np.flatnonzero(scores <= scores[best] + np.nan_to_num(errors[best])).tolist() or [best]
    simplest = max(close, key=lambda at: (settings[at].lam, settings[at].k, -scores[at]))
    note = _note(folds, scores, converged)
    return Validation(tuple(settings), measure, scores, errors, own[0], best, simplest, folds.count, note)


def learning_curve(
    solver: Solver, settings: Settings, scheme: Scheme, seed: int = 0, progress: Progress = unwatched
) -> LearningCurve:
    """Fit nested random subsets of each fold's training rows, in equal ratios of size, at the same λ.

    Classifiers are scored by their error rate: on a few rows, one confident mistake makes a log-loss huge.
    """
    problem, replaced = solver.problem, isinstance(scheme, LeaveOneOut)
    folds = folds_of(problem, Shuffled(seed=seed) if replaced else scheme)
    # Forward folds grow, and only the last has rows enough for the whole curve.
    used = list(folds)[-1:] if folds.forward else folds
    count, weights = (1, np.ones(1)) if folds.forward else (folds.count, _fold_weights(problem, folds))
    most = min(int(np.count_nonzero(training)) for training, _ in used)
    least = min(max(2 * problem.n_classes, settings.k, 5, most // 100), most)
    sizes = np.unique(np.geomspace(least, most, LEARNING_SIZES).round().astype(np.intp))
    losses, converged = np.empty((2, count, len(sizes))), True
    for fold, (training, scored) in enumerate(used):
        order = evenly_mixed(training, seed, problem.target if problem.n_classes else None)
        held = solver.with_rows(scored)
        for at, size in enumerate(sizes):
            subset = solver.with_rows(_mask(order[:size], len(training)))
            step = portion(portion(progress, fold, count), at, len(sizes))
            both, measure, settled = _losses(subset, [settings], [subset, held], step, problem.n_classes > 0)
            losses[:, fold, at], converged = both[:, 0], converged and settled
    held_out, errors = _pooled(losses[1], weights)
    note = _note(folds, held_out, converged)
    if replaced:
        note = f"The learning curve uses {count} folds in place of leave-one-out. {note}".strip()
    return LearningCurve(measure, sizes, losses[0].mean(axis=0), held_out, errors, note)


def _losses(
    solver: Solver,
    settings: Sequence[Settings],
    judges: list[Solver],
    progress: Progress,
    count_errors: bool = False,
) -> tuple[Floats, Measure, bool]:
    """Each fit's loss on each judge's rows, of shape (judges, settings), and whether all fits converged."""
    losses, converged, squared = np.empty((len(judges), len(settings))), True, False
    for at, solution, report in sweep(solver, settings, progress):
        scores = [judge.metrics(solution, report) for judge in judges]
        losses[:, at] = [1 - metrics["accuracy"] if count_errors else loss_of(metrics) for metrics in scores]
        converged &= solution.converged
        squared = "risk" in scores[0]
    return losses, "error rate" if count_errors else "squared error" if squared else "log-loss", converged


def _fold_weights(problem: Problem, folds: Folds) -> Floats:
    if problem.weights is None:
        return np.bincount(folds.labels + 1)[1:].astype(np.float64)
    return np.asarray(np.bincount(folds.labels + 1, problem.weights)[1:], np.float64)


def _pooled(losses: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean of the folds' losses (folds, any), each counting for its weight, and its standard error."""
    shares = weights / weights.sum()
    mean = shares @ losses
    if len(shares) == 1:
        return mean, np.full_like(mean, np.nan)
    with np.errstate(invalid="ignore", over="ignore"):
        return mean, np.sqrt(shares**2 @ (losses - mean) ** 2 * len(shares) / (len(shares) - 1))


def _check_refits(problem: Problem, folds: Folds, n_settings: int) -> None:
    width = len(problem.design.terms) * max(problem.n_classes - 1, 1)
    if folds.count * n_settings > MOST_REFITS or folds.count**2 * width * n_settings > MOST_LEFT_OUT_WORK:
        raise UserError(
            f"Leave-one-out would refit this model {folds.count * n_settings:,} times, which is too slow. "
            "Use 5 or 10 folds."
        )


def _mask(rows: Ints, size: int) -> Mask:
    mask = np.zeros(size, dtype=bool)
    mask[rows] = True
    return mask


def _note(folds: Folds, scores: Floats, converged: bool) -> str:
    notes = [folds.note]
    if np.isnan(scores).any():
        notes.append("Where a fit separates its classes completely, it has no probabilities and so no score.")
    if not converged:
        notes.append("Some of the fits did not converge.")
    return " ".join(notes).strip()
