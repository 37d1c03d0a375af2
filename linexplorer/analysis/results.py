"""What is derived from a Document: coefficients and summaries. Per-row values are computed on request."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from linexplorer.analysis.document import Document
from linexplorer.analysis.rows import RowStates, Subset
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.target import MOST_CLASSES, Target
from linexplorer.analysis.terms import Terms
from linexplorer.arrays import Mask
from linexplorer.data.dataset import Dataset
from linexplorer.engine.solution import Inference, LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Notice, UserError


@dataclass(frozen=True)
class EditNotice(Notice):
    edit: Callable[[Document], Document] | None = field(default=None, compare=False)
    """The remedy."""


@dataclass(frozen=True, eq=False)
class Fit:
    spec: FitSpec
    label: str
    target: Target
    terms: Terms
    rows: Subset
    """The rows that it was fitted to."""
    offered: Subset
    """Those, and the rows left out for a gap or a weight of zero."""
    solver: Solver
    """The same object for as long as only λ, α, τ or k moves: the key for work that doesn't depend on them."""
    solution: Solution
    metrics: Metrics
    inference: Inference | None = None
    scores: Mapping[str, Metrics] = field(default_factory=dict)
    """On other rows: "validation" and "test"; "all" and "kept", where rows are flagged."""
    with_flagged: "Fit | None" = None
    group: int | None = None
    """The code of the colour column's level, for a fit to one group."""

    @property
    def linear(self) -> LinearSolution | None:
        return self.solution if isinstance(self.solution, LinearSolution) else None

    @property
    def n_classes(self) -> int:
        return len(self.target.classes)

    def scorable(self, rows: Mask) -> Mask:
        """Those of these rows that it can predict, and that have a target and a weight to score it by."""
        problem = self.solver.problem
        mask = rows & self.terms.predictable
        mask &= problem.target >= 0 if self.n_classes else np.isfinite(problem.target)
        if problem.weights is not None:
            mask &= np.isfinite(problem.weights) & (problem.weights > 0)
        return mask

    @cached_property
    def target_deviation(self) -> float:
        """The target's standard deviation over the fitted rows; 1 for a classifier."""
        if self.n_classes:
            return 1.0
        problem, r2 = self.solver.problem, self.metrics.get("r2", 1.0)
        if problem.intercept and r2 < 0.999:
            return self.metrics["rmse"] / math.sqrt(1 - r2)  # which spares a λ step a pass over the rows
        weights = None if problem.weights is None else problem.weights[problem.rows]
        return math.sqrt(np.cov(problem.target[problem.rows], aweights=weights, bias=True))

    @cached_property
    def typical(self) -> dict[str, float]:
        """Each predictor's mean over the fitted rows, or the code of its commonest level."""
        means = (
            {} if self.linear is None else dict(zip(self.terms.design.terms, self.linear.means, strict=True))
        )
        typical = {}
        for source, (column, codes) in enumerate(zip(self.terms.columns, self.terms.levels, strict=True)):
            if column.is_numeric:
                value = means[((source, None),)] if means else column.values.mean(where=self.rows.mask)  # type: ignore[index]
            elif means:
                shares = [means[((source, code),)] for code in codes[1:]]  # type: ignore[index]
                value = codes[int(np.argmax([1 - sum(shares), *shares]))]
            else:
                value = np.bincount(column.values[self.rows.mask]).argmax()
            typical[column.name] = float(value)
        return typical


@dataclass(frozen=True, eq=False)
class Results:
    document: Document
    table: Dataset
    """The document's table, shaped."""
    rows: RowStates
    fits: tuple[Fit, ...] = ()
    """The active fit, then the overlays and pinned fits that could be made. Empty where `failure` says why."""
    groups: tuple[Fit, ...] = ()
    margin: LinearSolution | None = None
    """The widest-margin boundary, where two classes separate completely."""
    lambda_range: tuple[float, float] | None = None
    notices: tuple[Notice, ...] = ()
    failure: str = ""

    @property
    def fit(self) -> Fit | None:
        return self.fits[0] if self.fits else None


def fit_of(results: Results) -> Fit:
    """For work that cannot go on without one."""
    if results.fit is None:
        raise UserError(results.failure or "There is no fit yet.")
    return results.fit


def class_labels(results: Results, name: str) -> list[str]:
    """Of the Class column. One of numbers has labels only once it has been fitted."""
    if name not in results.table:
        return []
    fit = results.fit
    column = fit.target.column if fit and fit.target.name == name else results.table[name]
    return list(column.levels[:MOST_CLASSES])
