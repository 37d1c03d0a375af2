"""A classification problem's terms, standardised once, and the way back to the data's units."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from linexplorer.arrays import Floats, Rows
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks
from linexplorer.engine.design import Design
from linexplorer.engine.likelihood import Likelihood
from linexplorer.engine.penalty import Penalty
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.scaling import Scaling, check_size, count_fitted, scaling_of
from linexplorer.engine.scoring import check_classes
from linexplorer.engine.solution import LinearSolution
from linexplorer.feedback import Progress, UserError, portion

MAX_SCORES = 100_000_000


@dataclass(frozen=True, eq=False)
class ScaledTerms:
    """Coefficients θ apply to the intercept, if any, and then to each term that is not constant.

    The terms always have a root mean square of 1, which keeps the solvers well conditioned. The scale
    that the user chose for the penalty enters through `factors`.
    """

    problem: Problem
    likelihood: Likelihood
    scaling: Scaling
    spreads: Floats
    """What each live term was divided by."""

    @classmethod
    def of(cls, problem: Problem, progress: Progress) -> "ScaledTerms":
        design, first, count = problem.design, int(problem.intercept), count_fitted(problem)
        check_size(count, len(design.terms))
        if count * problem.n_classes > MAX_SCORES:
            raise UserError(
                f"{count:,} rows in {problem.n_classes:,} classes is too large for this model. "
                "Filter the rows, or use fewer classes."
            )
        classes = problem.target[problem.rows].astype(np.intp, copy=False)
        check_classes(classes, problem.n_classes)
        scaling = scaling_of(problem, portion(progress, 0, 2))
        live = scaling.live
        if not (problem.intercept or live.any()):
            raise UserError("There is nothing to fit: every term is 0, and there is no intercept.")
        spreads = np.hypot(scaling.deviations, scaling.means - scaling.centres)[live]
        at = partial(_standardised, scaling, spreads, first)
        terms = gathered(problem, at, first + len(spreads), portion(progress, 1, 2))
        weights = None if problem.weights is None else problem.weights[problem.rows]
        likelihood = Likelihood(terms, classes, problem.n_classes, weights, problem.intercept)
        return cls(problem, likelihood, scaling, spreads)

    @property
    def first(self) -> int:
        """Where the weights begin among the coefficients."""
        return int(self.likelihood.intercept)

    @property
    def factors(self) -> Floats:
        """What turns each coefficient to the penalised scale; 0 for the intercept."""
        return np.append(np.zeros(self.first), self.scaling.scales[self.scaling.live] / self.spreads)

    def penalty(self, settings: Settings) -> Penalty:
        factors = self.factors
        return Penalty(
            settings.lam * settings.alpha * factors, settings.lam * (1 - settings.alpha) * factors**2
        )

    def to_units(self, coefficients: Floats) -> Floats:
        """From θ, along the last axis, to the intercept and every term's weight in the data's units."""
        units = np.zeros((*coefficients.shape[:-1], 1 + len(self.scaling.means)))
        units[..., 1:][..., self.scaling.live] = coefficients[..., self.first :] / self.spreads
        if self.first:
            units[..., 0] = coefficients[..., 0] - units[..., 1:] @ self.scaling.centres
        return units

    def from_units(self, units: Floats) -> Floats:
        intercepts, weights = units[:, 0], units[:, 1:]
        scaled = weights[:, self.scaling.live] * self.spreads
        return (
            np.column_stack([intercepts + weights @ self.scaling.centres, scaled]) if self.first else scaled
        )

    def at(self, design: Design, rows: Rows) -> Floats:
        """What θ multiplies at any rows, of shape (coefficients, rows)."""
        return _standardised(self.scaling, self.spreads, self.first, design, rows)

    def solution(
        self,
        units: Floats,
        settings: Settings,
        converged: bool,
        separation: Literal["none", "partial", "complete"] = "none",
        dependent: tuple[int, ...] = (),
    ) -> LinearSolution:
        return LinearSolution(
            settings=settings,
            n_classes=self.likelihood.n_classes,
            has_probabilities=separation != "complete",
            converged=converged,
            intercepts=units[:, 0] - (units[:, 0].mean() if len(units) > 1 else 0.0),
            weights=units[:, 1:].copy(),
            means=self.scaling.means,
            deviations=self.scaling.deviations,
            scales=self.scaling.scales,
            constant=self.scaling.constant,
            dependent=dependent,
            separation=separation,
        )


def gathered(
    problem: Problem, at: Callable[[Design, Rows], Floats], width: int, progress: Progress
) -> Floats:
    """`at` over all the fitted rows, of shape (width, rows)."""
    terms = np.empty((width, count_fitted(problem)))

    def fill(block: slice) -> None:
        values = at(problem.design, chosen(problem.rows, block))
        start = np.count_nonzero(problem.rows[: block.start])
        terms[:, start : start + values.shape[1]] = values

    map_blocks(fill, problem.design.n_rows, block_rows_for(2 * len(problem.design.terms)), progress)
    return terms


def _standardised(scaling: Scaling, spreads: Floats, first: int, design: Design, rows: Rows) -> Floats:
    values = design.block(rows).T
    values -= scaling.centres[:, None]
    terms = np.empty((first + len(spreads), values.shape[1]))
    terms[:first] = 1.0
    np.multiply(values[scaling.live] if scaling.constant else values, 1 / spreads[:, None], out=terms[first:])
    return terms
