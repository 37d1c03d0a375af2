"""The evidence for choosing λ, the mix, k or the degree."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from msgspec import structs

from linexplorer.analysis import edits
from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.held_out import Plan, on_training_set, plan_for, plan_key
from linexplorer.analysis.results import Fit, Results, fit_of
from linexplorer.analysis.solver_memory import remembered
from linexplorer.analysis.terms import MOST_DEGREE, terms_for
from linexplorer.analysis.tuning_edits import Over, own_grid, searched
from linexplorer.analysis.tuning_grids import lambdas_for, neighbour_counts, random_pairs
from linexplorer.arrays import Floats
from linexplorer.engine.path import Path, coefficient_path
from linexplorer.engine.problem import Problem
from linexplorer.engine.selection import Selected
from linexplorer.engine.solver import Solver
from linexplorer.engine.validation import Measure, Validation, validate
from linexplorer.feedback import Progress, UserError, portion, unwatched

Rule = Literal["minimum", "one-standard-error"]

_AUTOMATIC_DEGREES = 10
_MOST_AUTOMATIC_TERMS = 300


@dataclass(frozen=True, eq=False)
class Tuning:
    """Arrays have one entry for each value that was tried. NaN marks one without a score."""

    over: Over
    values: Floats
    """λ, k or the degree."""
    mixes: Floats | None
    scores: Floats
    errors: Floats
    training: Floats
    measure: Measure
    best: int
    simplest: int
    """By the one-standard-error rule."""
    method: str
    note: str

    def chosen(self, rule: Rule) -> int:
        return self.best if rule == "minimum" else self.simplest

    def describe(self, at: int) -> str:
        name = {"k": "k", "degree": "degree"}.get(self.over, "λ")
        mix = "" if self.mixes is None else f", mix {self.mixes[at]:g}"
        return f"{name} = {readable(self.values[at])}{mix}"

    def verdict(self, rule: Rule) -> str:
        at = self.chosen(rule)
        measure, score = f"held-out {self.measure}", readable(self.scores[at])
        if at == self.best:
            return f"{self.method}: {self.describe(at)} has the least {measure}, {score}."
        return f"{self.method}: {self.describe(at)} has a {measure} of {score}, within one SE of the least."

    def applied(self, document: Document) -> Document:
        at = self.chosen(document.search.rule)
        value = float(self.values[at])
        if self.over == "k":
            return edits.set_model_setting(document, k=int(value))
        if self.over == "degree":
            return edits.set_fit(document, degree=int(value))
        mix = {} if self.mixes is None else {"l1_ratio": float(self.mixes[at])}
        return edits.set_fit(document, lam=value, **mix)


def path_of(results: Results, progress: Progress = unwatched) -> Path:
    """Over the whole range of λ, whatever the search's grid. The same object while only λ moves."""
    fit = fit_of(results)
    settings = replace(fit.spec.settings, lam=0.0)

    def trace() -> Path:
        solver = _selecting(fit, fit.solver)
        grid = lambdas_for(fit, solver, settings, portion(progress, 0, 10))
        return coefficient_path(solver, settings, grid, progress)

    return remembered(fit.solver, ("path", settings, fit.spec.keep), trace)


def tuning_of(
    results: Results, cache: Cache, progress: Progress = unwatched, over: Over | None = None
) -> Tuning:
    """The document's search, or the one named. The same object while only the searched setting moves."""
    fit, document = fit_of(results), results.document
    over = over or searched(document)
    if over is None:
        raise UserError(f"{fit.spec.kind.title} has no λ or k to choose.")
    grid, settings = own_grid(document, over), fit.spec.settings
    key = (over, grid, plan_key(results), fit.spec.keep)
    if over == "degree":
        model = (fit.rows, fit.terms.columns, fit.target, structs.replace(fit.spec, degree=1, threshold=0.5))
        return cache.get((key, model), lambda: _degrees(results, fit, grid, cache, progress))
    settings = replace(settings, lam=0.0, k=1, alpha=settings.alpha if over == "lambda" else 0.0)

    def search() -> Tuning:
        solver, plan = on_training_set(_selecting(fit, fit.solver), results), plan_for(results, fit)
        values, mixes, start = np.array(grid, np.float64), None, portion(progress, 0, 20)
        if over == "k":
            values = values if grid else neighbour_counts(solver, plan.scheme)
            tried = [replace(settings, k=int(k)) for k in values]
        elif over == "lambda":
            values = values if grid else lambdas_for(fit, solver, settings, start)
            tried = [replace(settings, lam=lam) for lam in values.tolist()]
        else:
            values, mixes = random_pairs(fit, solver, grid, document.search.seed, start)
            pairs = zip(values.tolist(), mixes.tolist(), strict=True)
            tried = [replace(settings, lam=lam, alpha=mix) for lam, mix in pairs]
        return _tuning(over, values, mixes, validate(solver, tried, plan.scheme, progress), plan)

    return remembered(fit.solver, (key, settings), search)


def _selecting(fit: Fit, solver: Solver) -> Solver:
    """At λ = 0 a fit selects nothing, though it will at every other λ."""
    keep = fit.spec.keep
    return solver if keep is None or isinstance(solver, Selected) else _solver_like(fit, solver.problem)


def _solver_like(fit: Fit, problem: Problem) -> Solver:
    kind, keep = fit.spec.kind, fit.spec.keep
    return kind.solver(problem) if keep is None else Selected(kind, problem, keep or None)


def _degrees(results: Results, fit: Fit, grid: tuple[float, ...], cache: Cache, progress: Progress) -> Tuning:
    plan, problem = plan_for(results, fit), on_training_set(fit.solver, results).problem
    wanted = sorted(int(degree) for degree in grid if 1 <= degree <= MOST_DEGREE)
    degrees = wanted or range(1, _AUTOMATIC_DEGREES + 1)
    found: list[Validation] = []
    sizes = set()
    for step, degree in enumerate(degrees):
        terms = terms_for(fit.terms.columns, fit.rows, structs.replace(fit.spec, degree=degree), cache)
        size = len(terms.names)
        if size in sizes:
            raise UserError(
                "No predictor is a number with more than two values, so there are no powers to add."
            )
        if step > 1 and not wanted and size > min(_MOST_AUTOMATIC_TERMS, fit.rows.count):
            break
        sizes.add(size)
        curved = replace(problem, design=terms.design, shared_scale=tuple(terms.pixels))
        solver = _solver_like(fit, curved) if fit.spec.penalised else fit.spec.kind.solver(curved)
        found.append(
            validate(solver, [fit.spec.settings], plan.scheme, portion(progress, step, len(degrees)))
        )
    scores, errors, training = np.array([(one.scores, one.errors, one.training) for one in found])[..., 0].T
    best = int(np.argmin(np.nan_to_num(scores, nan=np.inf)))
    simplest = int(np.argmax(scores <= scores[best] + np.nan_to_num(errors[best])))
    note = max((one.note for one in found), key=len)
    joined = replace(
        found[0], scores=scores, errors=errors, training=training, best=best, simplest=simplest, note=note
    )
    return _tuning("degree", np.array(degrees[: len(found)], np.float64), None, joined, plan)


def _tuning(over: Over, values: Floats, mixes: Floats | None, found: Validation, plan: Plan) -> Tuning:
    if not np.isfinite(found.scores).any():
        raise UserError(f"None of the values tried has a score. {found.note}".strip())
    best, least = values[found.best], 0 if over == "lambda" else 1
    at_end = len(values) > 1 and mixes is None and best > least and best in (values.min(), values.max())
    notes = (plan.note, found.note, "The least score is at an end of the grid." * bool(at_end))
    return Tuning(
        over,
        values,
        mixes,
        found.scores,
        found.errors,
        found.training,
        found.measure,
        found.best,
        found.simplest,
        plan.title(found.folds),
        " ".join(filter(None, notes)),
    )
