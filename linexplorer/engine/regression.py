"""What the linear regression models share: their solutions, scores and coefficient tables."""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.basis import Basis, CentredForm
from linexplorer.engine.blocks import block_rows_for, map_blocks
from linexplorer.engine.design import Design
from linexplorer.engine.problem import Settings
from linexplorer.engine.reduction import Reduction
from linexplorer.engine.solution import Inference, LinearSolution, Metrics


def linear_solution(
    reduction: Reduction,
    settings: Settings,
    centred: Floats,
    raw: Floats,
    dependent: tuple[int, ...] = (),
    residual_scale: float | None = None,
    converged: bool = True,
) -> LinearSolution:
    """From one function's centred and raw coefficients."""
    scaling = reduction.scaling
    # Adding 0 turns −0 into 0.
    intercepts, weights = raw[:1] + 0.0, raw[None, 1:] + 0.0
    return LinearSolution(
        settings=settings,
        converged=converged,
        intercepts=intercepts,
        weights=weights,
        means=scaling.means,
        deviations=scaling.deviations,
        scales=scaling.scales,
        constant=scaling.constant,
        dependent=dependent,
        residual_scale=residual_scale,
        centred=CentredForm(reduction.columns.basis, centred, intercepts, weights),
    )


def centred_coefficients(solution: LinearSolution, basis: Basis) -> Floats:
    """The solution's first function on this basis, wherever it was fitted."""
    form = solution.centred_form
    if form is not None:
        return basis.adopt(form.coefficients, form.basis)
    return basis.from_raw(np.concatenate([solution.intercepts[:1], solution.weights[0]]))


def error_metrics(squares: float, total_squares: float, total_weight: float) -> Metrics:
    """From Σur², the Σur² of the fit with no terms, and Σu."""
    risk = squares / total_weight
    metrics = {"rmse": risk**0.5, "risk": risk, "sse": squares}
    if total_squares > 0:
        metrics["r2"] = 1 - squares / total_squares
    return metrics


@dataclass(frozen=True, eq=False)
class Covariance:
    """Of the centred coefficients, as `root @ root.T`: a form that stays accurate when converted."""

    reduction: Reduction
    root: Floats
    df: float
    """The degrees of freedom of t; infinite for z."""

    def function_errors(self, design: Design) -> Floats:
        basis = self.reduction.columns.basis

        def work(rows: slice) -> Floats:
            return np.asarray(np.linalg.norm(basis.block(design, rows) @ self.root, axis=1))

        with np.errstate(over="ignore", invalid="ignore"):
            parts = map_blocks(work, design.n_rows, block_rows_for(len(self.root)))
        return np.concatenate([np.zeros(0), *parts])

    def table(self, solution: LinearSolution, summary: Metrics) -> Inference:
        columns = self.reduction.columns
        errors = np.linalg.norm(columns.basis.to_raw(self.root), axis=1)[None]
        errors[0, ~np.concatenate([[columns.problem.intercept], self.reduction.scaling.live])] = np.nan
        estimates = np.column_stack([solution.intercepts, solution.weights])
        return Inference(estimates, errors, self.df, summary)


def sandwich(root: Floats, meat: Floats) -> Floats:
    """A root of `root @ meat @ root.T`."""
    values, vectors = np.linalg.eigh(meat)
    return np.asarray(root @ (vectors * np.sqrt(np.maximum(values, 0.0))), np.float64)
