"""One specification fitted to some rows, in cached stages: rows, terms, solver, solution."""

import math
from dataclasses import replace

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import counted, readable
from linexplorer.analysis.results import Fit
from linexplorer.analysis.rows import Subset
from linexplorer.analysis.spec import PENALTY_TITLES, FitSpec, Variables
from linexplorer.analysis.target import Target, target_for
from linexplorer.analysis.terms import Terms, terms_for
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.engine.problem import Problem
from linexplorer.engine.solution import LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, UserError


def fit_rows(
    table: Dataset,
    spec: FitSpec,
    variables: Variables,
    offered: Subset,
    cache: Cache,
    progress: Progress,
    infer: bool = False,
) -> Fit:
    if not variables.target or not variables.predictors:
        raise UserError("Choose two different columns for X and Y.")
    outcome = table[variables.target]
    predictors = tuple(table[name] for name in variables.predictors)
    weights = table[spec.weights] if spec.weights and spec.kind.linear else None
    rows = _complete(offered, (outcome, *predictors), weights, cache)
    if rows.count < 2:
        gappy = [column.name for column in (outcome, *predictors) if _is_empty(column, offered)]
        reason = f" “{gappy[0]}” has no values." if gappy and offered.count else ""
        raise UserError(f"Too few rows: a fit needs at least 2, and there {_remain(rows.count)}.{reason}")
    target = target_for(outcome, variables.classify, rows, spec, cache)
    terms = terms_for(predictors, rows, spec, cache)
    solver = _solver(spec, terms, target, weights, rows, cache)
    solution = _solution(solver, spec, (spec.model, terms, target, rows is offered), cache, progress)
    metrics = cache.get(("metrics", solver, solution), lambda: solver.metrics(solution, progress))
    hc3 = spec.uses_hc3
    inference = (
        cache.get(("inference", solution, hc3), lambda: solver.inference(solution, hc3, progress))
        if infer
        else None
    )
    return Fit(spec, fit_label(spec), target, terms, rows, offered, solver, solution, metrics, inference)


def score_on(fit: Fit, rows: Subset, cache: Cache, progress: Progress) -> Metrics:
    """The fit's scores on whichever of these rows it can predict, with their number as "n"."""

    def prepare() -> tuple[Solver, int]:
        mask = fit.scorable(rows.mask)
        return fit.solver.with_rows(mask), int(np.count_nonzero(mask))

    scorer, count = cache.get(("scorer", fit.solver, rows), prepare)
    if not count:
        return {"n": 0}
    return {
        "n": count,
        **cache.get(("metrics", scorer, fit.solution), lambda: scorer.metrics(fit.solution, progress)),
    }


def fit_label(spec: FitSpec) -> str:
    if spec.name:
        return spec.name
    parts = [spec.kind.title]
    details = {
        "tau": f"τ = {spec.tau:g}",
        "k": f"k = {spec.k}",
        "shared_variance": "shared variances" * spec.shared_variance,
    }
    parts.append(details.get(spec.kind.setting, ""))
    if spec.kind.linear and spec.degree > 1:
        parts.append(f"degree {spec.degree}")
    if spec.penalised:
        refit = "" if spec.keep is None else "terms kept by "
        parts.append(f"{refit}{PENALTY_TITLES[spec.penalty].lower()} λ = {readable(spec.lam, 3)}")
    return ", ".join(filter(None, parts))


def _remain(count: int) -> str:
    return f"{'is' if count == 1 else 'are'} {counted(count, 'usable row')}"


def _is_empty(column: Column, rows: Subset) -> bool:
    return column.unusable is not None and bool(column.unusable[rows.mask].all())


def _complete(offered: Subset, columns: tuple[Column, ...], weights: Column | None, cache: Cache) -> Subset:
    gappy = tuple(column for column in columns if column.unusable is not None)

    def find() -> Subset:
        mask = offered.mask.copy()
        for column in gappy:
            mask &= ~np.asarray(column.unusable)
        if weights is not None:
            if weights.kind != "number" or (weights.values[mask] < 0).any():
                raise UserError(
                    f"“{weights.name}” cannot be the weights: they must be numbers, and none negative."
                )
            mask &= np.isfinite(weights.values) & (weights.values > 0)
        return Subset(mask)

    return cache.get(("complete", offered, gappy, weights), find) if gappy or weights else offered


def _solver(
    spec: FitSpec, terms: Terms, target: Target, weights: Column | None, rows: Subset, cache: Cache
) -> Solver:
    keep = spec.keep if spec.penalised else None
    intercept = spec.intercept or not spec.kind.linear
    family = ("solver", spec.model, keep, terms, target, weights, intercept, spec.standardize)
    relative: Solver | None = cache.recall(family)

    def make() -> Solver:
        if relative is not None:
            return relative.with_rows(rows.mask)
        row_weights = None if weights is None else weights.values
        problem = Problem(
            terms.design,
            target.values,
            rows.mask,
            row_weights,
            len(target.classes),
            intercept,
            spec.standardize,
            tuple(terms.pixels),
        )
        if keep is None:
            return spec.kind.solver(problem)
        from linexplorer.engine.selection import Selected

        return Selected(spec.kind, problem, keep or None)

    return cache.remember(family, cache.get((family, rows), make))


def _solution(solver: Solver, spec: FitSpec, family: object, cache: Cache, progress: Progress) -> Solution:
    settings = spec.settings
    # The best start is this solver's last answer; after a change of rows, its predecessor's.
    starts = [("start", solver, spec.penalty), ("start", family)]
    warm: Solution | None = cache.recall(starts[0]) or cache.recall(starts[1])
    solution = cache.get(("solution", solver, settings), lambda: solver.solve(settings, warm, progress))
    for key in starts:
        cache.remember(key, solution)
    if spec.threshold != 0.5 and isinstance(solution, LinearSolution) and solution.has_probabilities:
        cut = math.log(spec.threshold / (1 - spec.threshold)) if solution.n_classes == 2 else 0.0
        return cache.get(("cut", solution, cut), lambda: replace(solution, cut=cut))
    return solution
