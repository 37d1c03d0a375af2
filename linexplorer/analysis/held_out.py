"""The rows and folds on which a fit is validated. None of them is ever a test row."""

from dataclasses import dataclass

from linexplorer.analysis.results import Fit, Results
from linexplorer.arrays import Mask
from linexplorer.engine.folds import Forward, Holdout, LeaveOneOut, Scheme, Shuffled
from linexplorer.engine.solver import Solver


@dataclass(frozen=True, eq=False)
class Plan:
    scheme: Scheme
    note: str = ""
    """Why it is not the method that was asked for."""

    def title(self, folds: int) -> str:
        match self.scheme:
            case Holdout():
                return "Validation set"
            case LeaveOneOut():
                return "Leave-one-out"
            case Forward():
                return f"{folds} folds, forward in time"
        return f"{folds}-fold"


def scorable(fit: Fit, results: Results, rows: Mask) -> Mask:
    """Those of `rows` that are not flagged, and that the fit can be scored on."""
    return fit.scorable(rows & ~results.rows.flagged.mask)


def has_validation_set(results: Results) -> bool:
    return results.rows.sets is not None and bool(results.rows.sets.validation.any())


def plan_key(results: Results) -> object:
    """All that a plan depends on besides the fits."""
    search = results.document.search
    return results.rows, search.method, search.folds, search.seed


def plan_for(results: Results, *fits: Fit) -> Plan:
    """The document's way to validate. Several fits get the validation rows that all of them can score."""
    search, sets, note = results.document.search, results.rows.sets, ""
    if search.method == "validation-set":
        if sets is not None and has_validation_set(results):
            rows = sets.validation
            for fit in fits:
                rows = scorable(fit, results, rows)
            return Plan(Holdout(rows))
        note = "There is no validation set, so folds are used."
    if sets is not None and sets.order is not None:
        if search.method == "leave-one-out":
            note = "Leave-one-out would learn from the future, so the folds run forward in time."
        return Plan(Forward(sets.order, search.folds), note)
    if search.method == "leave-one-out":
        return Plan(LeaveOneOut())
    return Plan(Shuffled(search.folds, search.seed), note)


def on_training_set(solver: Solver, results: Results) -> Solver:
    """The final refit must not change the evidence that led to it."""
    sets = results.rows.sets
    if sets is None or not sets.final or not has_validation_set(results):
        return solver
    return solver.with_rows(solver.problem.rows & sets.training)
