"""A document's fits, each refitted to the same rows and scored on the same folds."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.fitting import score_on
from linexplorer.analysis.held_out import Plan, on_training_set, plan_for, plan_key, scorable
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.rows import Subset
from linexplorer.engine.solution import LinearSolution, Metrics
from linexplorer.engine.solver import Solver
from linexplorer.engine.validation import LearningCurve, Validation, learning_curve, validate
from linexplorer.feedback import Progress, UserError, portion, unwatched


@dataclass(frozen=True, eq=False)
class Ground:
    """What the fits of one target have in common."""

    rows: Subset
    test: Subset
    plan: Plan


@dataclass(frozen=True, eq=False)
class Compared:
    fit: Fit
    ground: Ground
    terms: int | None = None
    """How many have a weight."""
    training: Metrics | None = None
    test: Metrics | None = None
    validation: Validation | None = None
    problem: str = ""
    """Why some of those are missing."""


def rivals(results: Results, fit: Fit) -> list[Fit]:
    """The fits that predict what this one does, itself among them."""
    target = (fit.target.name, fit.target.classes)
    return [other for other in results.fits if (other.target.name, other.target.classes) == target]


def compare(results: Results, cache: Cache, progress: Progress = unwatched) -> list[Compared]:
    """In the order of `results.fits`."""
    compared = []
    for step, fit in enumerate(results.fits):
        ground = _ground(results, rivals(results, fit), cache)
        measure = partial(_measured, results, fit, ground, cache, portion(progress, step, len(results.fits)))
        compared.append(Compared(fit, ground, *cache.get(("compared", fit.solution, ground), measure)))
    return compared


def learning_curves(
    results: Results, cache: Cache, progress: Progress = unwatched
) -> list[tuple[Fit, LearningCurve]]:
    """Of the active fit, and of the drawn fits with its target."""
    assert results.fit is not None
    fits = [fit for fit in rivals(results, results.fit) if fit.spec.drawn or fit is results.fit]
    ground = _ground(results, fits, cache)

    def curve(fit: Fit, report: Progress) -> LearningCurve:
        solver = on_training_set(_on_ground(fit, ground, cache), results)
        return learning_curve(
            solver, fit.spec.settings, ground.plan.scheme, results.document.search.seed, report
        )

    return [
        (
            fit,
            cache.get(
                ("learning", fit.solver, fit.spec.settings, ground),
                partial(curve, fit, portion(progress, step, len(fits))),
            ),
        )
        for step, fit in enumerate(fits)
    ]


def _ground(results: Results, fits: list[Fit], cache: Cache) -> Ground:
    def find() -> Ground:
        sets, rows = results.rows.sets, fits[0].rows.mask
        test = np.zeros_like(rows) if sets is None else sets.test
        for fit in fits:
            rows, test = rows & fit.rows.mask, scorable(fit, results, test)
        return Ground(Subset(rows), Subset(test), plan_for(results, *fits))

    return cache.get(("ground", frozenset(fit.solver for fit in fits), plan_key(results)), find)


def _on_ground(fit: Fit, ground: Ground, cache: Cache) -> Solver:
    if ground.rows.count == fit.rows.count:
        return fit.solver
    if ground.rows.count < 2:
        raise UserError("These fits have too few rows in common to be compared.")
    return cache.get(("on ground", fit.solver, ground), lambda: fit.solver.with_rows(ground.rows.mask))


def _measured(
    results: Results, fit: Fit, ground: Ground, cache: Cache, progress: Progress
) -> tuple[int | None, Metrics | None, Metrics | None, Validation | None, str]:
    terms = training = test = None
    try:
        solver, start = _on_ground(fit, ground, cache), portion(progress, 0, 6)
        refit = fit if solver is fit.solver else _refitted(fit, solver, ground.rows, start)
        if isinstance(refit.solution, LinearSolution):
            terms = int(np.count_nonzero(refit.solution.weights.any(axis=0)))
        training = refit.metrics
        test = score_on(refit, ground.test, cache, start) if ground.test.count else None
        found = validate(on_training_set(solver, results), [fit.spec.settings], ground.plan.scheme, progress)
    except UserError as error:
        return terms, training, test, None, str(error)
    return terms, training, test, found, found.note


def _refitted(fit: Fit, solver: Solver, rows: Subset, progress: Progress) -> Fit:
    solution = solver.solve(fit.spec.settings, fit.solution, progress)
    if isinstance(solution, LinearSolution) and solution.has_probabilities and fit.linear is not None:
        solution = replace(solution, cut=fit.linear.cut)
    return replace(
        fit, rows=rows, solver=solver, solution=solution, metrics=solver.metrics(solution, progress)
    )
