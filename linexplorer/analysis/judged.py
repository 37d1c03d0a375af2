"""A fit's predictions for the rows that it is judged on: those it learnt from, or held-out ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.held_out import has_validation_set, plan_key, scorable
from linexplorer.analysis.results import Fit, Results
from linexplorer.arrays import Floats, Ints
from linexplorer.engine.folds import Forward, Shuffled, folds_of
from linexplorer.engine.judging import Confusion, confusion
from linexplorer.engine.probability import log_softmax, predicted_classes, without_cut
from linexplorer.engine.solution import Solution
from linexplorer.feedback import Progress, UserError, portion, unwatched

On = Literal["training", "folds", "validation", "test"]
ON_TITLES: dict[On, str] = {
    "training": "Training",
    "folds": "Out-of-fold",
    "validation": "Validation",
    "test": "Test",
}


@dataclass(frozen=True, eq=False)
class Judged:
    """Arrays have one entry for each of `rows`."""

    on: On
    rows: Ints
    actual: Floats | Ints
    scores: Floats
    """Fitted values, or class scores (rows, classes) from before any move of the threshold."""
    weights: Floats | None
    has_probabilities: bool

    @property
    def caption(self) -> str:
        return counted(len(self.rows), f"{ON_TITLES[self.on].lower()} row")

    @cached_property
    def log_probabilities(self) -> Floats:
        return log_softmax(self.scores)

    def over_table(self, values: Floats, n_rows: int) -> Floats:
        """With NaN for the table's other rows."""
        spread = np.full(n_rows, np.nan)
        spread[self.rows] = values
        return spread


@dataclass(frozen=True, eq=False)
class Tally:
    judged: Judged
    classes: tuple[str, ...]
    predicted: Ints
    confusion: Confusion

    def rows_in(self, actual: int | None, predicted: int | None) -> Ints:
        """The table rows in one cell; None stands for any class."""
        chosen = np.ones(len(self.predicted), bool)
        for codes, code in ((self.judged.actual, actual), (self.predicted, predicted)):
            if code is not None:
                chosen &= codes == code
        return self.judged.rows[chosen]


def rows_on_offer(results: Results) -> list[On]:
    sets = results.rows.sets
    offered: dict[On, bool] = {
        "training": True,
        "folds": True,
        "validation": sets is not None and has_validation_set(results) and not sets.final,
        "test": sets is not None and bool(sets.test.any()),
    }
    return [on for on, exists in offered.items() if exists]


def judge(results: Results, fit: Fit, on: On, cache: Cache, progress: Progress = unwatched) -> Judged:
    """The same object while only the threshold moves."""

    def predict() -> Judged:
        problem, sets = fit.solver.problem, results.rows.sets
        if on == "folds":
            rows, scores, probable = _out_of_fold(results, fit, progress)
        else:
            held = None if on == "training" or sets is None else getattr(sets, on)
            rows = np.flatnonzero(fit.rows.mask if held is None else scorable(fit, results, held))
            if not len(rows):
                raise UserError(f"The fit can be scored on none of the {on} rows.")
            scores, probable = _scores(fit, fit.solution, rows, progress), fit.solution.has_probabilities
        weights = None if problem.weights is None else problem.weights[rows]
        return Judged(on, rows, problem.target[rows], scores, weights, probable)

    return cache.get(("judged", fit.solver, fit.spec.settings, on, plan_key(results)), predict)


def tally(results: Results, fit: Fit, on: On, cache: Cache, progress: Progress = unwatched) -> Tally:
    judged = judge(results, fit, on, cache, progress)
    moved = fit.linear.cut if fit.linear is not None and fit.linear.has_probabilities else 0.0

    def count() -> Tally:
        predicted = predicted_classes(judged.scores - [0.0, moved] if moved else judged.scores)
        counts = confusion(judged.actual.astype(np.intp), predicted, fit.n_classes, judged.weights)
        return Tally(judged, fit.target.classes, predicted, counts)

    return cache.get(("tally", judged, moved), count)


def _scores(fit: Fit, solution: Solution, rows: Ints, progress: Progress) -> Floats:
    plain = without_cut(solution) if solution.has_probabilities else solution
    return plain.predict(fit.terms.design, rows, progress)


def _out_of_fold(results: Results, fit: Fit, progress: Progress) -> tuple[Ints, Floats, bool]:
    """Each row as predicted by the fit to the other folds; in time order, to the earlier ones."""
    search, sets = results.document.search, results.rows.sets
    times = None if sets is None else sets.order
    scheme = Shuffled(search.folds, search.seed) if times is None else Forward(times, search.folds)
    folds = folds_of(fit.solver.problem, scheme)
    rows = np.flatnonzero(folds.labels >= 0)
    scores, probable = np.empty((len(rows), fit.n_classes) if fit.n_classes else len(rows)), True
    for fold, (training, held) in enumerate(folds):
        report = portion(progress, fold, folds.count)
        solution = fit.solver.with_rows(training).solve(
            fit.spec.settings, fit.solution, portion(report, 0, 2)
        )
        scores[held[rows]] = _scores(fit, solution, np.flatnonzero(held), portion(report, 1, 2))
        probable &= solution.has_probabilities
    return rows, scores, probable
