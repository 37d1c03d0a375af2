"""Each term's mean and spread over the fitted rows, and the scale on which it is penalised."""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Floats, Mask
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks
from linexplorer.engine.problem import Problem
from linexplorer.feedback import Progress, UserError, unwatched

MAX_TERMS = 5_000
MAX_CELLS = 250_000_000
"""Rows times terms, for a solver that holds them all at once: 2 GB."""


@dataclass(frozen=True, eq=False)
class Scaling:
    """Arrays have shape (terms,)."""

    means: Floats
    deviations: Floats
    """Weighted, with divisor Σu, about the mean. Exactly 0 for a term that never changes."""
    centres: Floats
    """What to subtract: the means, or zeros without an intercept."""
    scales: Floats
    """What to divide by before the penalty. Never 0."""
    constant: tuple[int, ...]
    """Terms that get weight 0: those that never change or, without an intercept, those that are all 0."""
    total_weight: float
    count: int

    @classmethod
    def from_moments(
        cls, problem: Problem, means: Floats, deviations: Floats, total_weight: float, count: int
    ) -> "Scaling":
        check_finite(deviations)
        scales = deviations.copy() if problem.standardize else np.ones(len(means))
        if problem.standardize and problem.shared_scale:
            shared = list(problem.shared_scale)
            scales[shared] = np.sqrt(np.mean(deviations[shared] ** 2))
        scales[scales == 0] = 1.0
        centres = means if problem.intercept else np.zeros(len(means))
        constant = np.flatnonzero((deviations == 0) & (means == centres))
        return cls(means, deviations, centres, scales, tuple(constant.tolist()), total_weight, count)

    @property
    def live(self) -> Mask:
        """The terms that are not `constant`."""
        live = np.ones(len(self.means), dtype=bool)
        live[list(self.constant)] = False
        return live


def scaling_of(problem: Problem, progress: Progress = unwatched) -> Scaling:
    """One pass over the fitted rows, exact for constant terms and for values far from 0."""
    design = problem.design
    count = count_fitted(problem)
    first = int(problem.rows.argmax())

    def moments(block: slice) -> tuple[float, Floats, Floats]:
        rows = chosen(problem.rows, block)
        values = design.block(rows)
        if not len(values):
            return 0.0, np.zeros_like(origin), np.zeros_like(origin)
        weights = np.ones(len(values)) if problem.weights is None else problem.weights[rows]
        total = float(weights.sum())
        values -= origin
        mean = weights @ values / total
        values -= mean
        values *= values
        return total, mean, weights @ values

    with np.errstate(over="ignore", invalid="ignore"):
        origin = design.block(slice(first, first + 1))[0]
        parts = map_blocks(moments, design.n_rows, block_rows_for(len(design.terms)), progress)
        totals, means, squares = (np.array(part) for part in zip(*parts, strict=True))
        total = float(totals.sum())
        mean = totals @ means / total
        variances = (squares.sum(axis=0) + totals @ (means - mean) ** 2) / total
        return Scaling.from_moments(problem, origin + mean, np.sqrt(variances), total, count)


def count_fitted(problem: Problem) -> int:
    """The number of rows to fit, which must not be 0."""
    count = int(np.count_nonzero(problem.rows))
    if count == 0:
        raise UserError("There are no rows to fit.")
    return count


def check_finite(sums: Floats) -> None:
    if not np.isfinite(sums).all():
        raise UserError("Some values are too large to fit. Rescale them, or lower the degree.")


def check_size(n_rows: int, n_terms: int) -> None:
    """Refuse a design that is too large to hold. A solver that streams its rows passes 0 for `n_rows`."""
    if n_terms > MAX_TERMS:
        raise UserError(f"The model has {n_terms:,} terms, and the limit is {MAX_TERMS:,}. Use fewer.")
    if n_rows * n_terms > MAX_CELLS:
        raise UserError(
            f"{n_rows:,} rows by {n_terms:,} terms is too large for this model. "
            "Filter the rows, or use fewer terms."
        )
