"""Least squares, ridge, lasso and elastic net."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks, one_blas_thread
from linexplorer.engine.design import Design
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.reduction import Reduction, gram_of, reduce_rows
from linexplorer.engine.refinement import refine
from linexplorer.engine.regression import (
    Covariance,
    centred_coefficients,
    error_metrics,
    linear_solution,
    sandwich,
)
from linexplorer.engine.scoring import predicted_metrics
from linexplorer.engine.shortcuts import fold_losses, leave_one_out
from linexplorer.engine.shrinkage import Shrinkage
from linexplorer.engine.solution import Inference, LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.engine.travel import lambda_travel
from linexplorer.engine.whitening import Whitening, whiten
from linexplorer.feedback import Progress, unwatched

# Refinement costs some fifty passes over the rows, so it is kept for where it is cheap or needed.
_ALWAYS_REFINED_CELLS = 30_000
_REFINED_CONDITION = 1e6
_CHEAP_TERMS = 200
_SMALL_TERMS = 400


class _Unpenalised(NamedTuple):
    centred: Floats
    raw: Floats
    squares: float


class LeastSquares(Solver):
    """Minimises Σu(y − b − wᵀx)² + λ(α‖w‖₁ + (1 − α)‖w‖₂²) exactly.

    The rows are read once. After that, only HC3 errors and validation read them again. Each stage is
    immutable once made, so two threads at worst both make it.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._earlier: Reduction | None = None
        self._reduction: Reduction | None = None
        self._whitening: Whitening | None = None
        self._shrinkage: Shrinkage | None = None
        self._unpenalised: _Unpenalised | None = None
        self._hc3_root: Floats | None = None

    def with_rows(self, rows: Mask) -> Self:
        solver = super().with_rows(rows)
        solver._earlier = self._reduction or self._earlier
        return solver

    def reduction(self, progress: Progress = unwatched) -> Reduction:
        if self._reduction is None:
            self._reduction = reduce_rows(self.problem, self._earlier, progress)
            self._earlier = None
        return self._reduction

    def whitening(self, progress: Progress = unwatched) -> Whitening:
        if self._whitening is None:
            self._whitening = whiten(self.reduction(progress))
        return self._whitening

    def shrinkage(self, progress: Progress = unwatched) -> Shrinkage:
        if self._shrinkage is None:
            self._shrinkage = Shrinkage(self.reduction(progress))
        return self._shrinkage

    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> LinearSolution:
        reduction = self.reduction(progress)
        progress(1.0)
        if settings.lam == 0:
            centred, raw, _ = self._without_penalty(progress)
            return linear_solution(reduction, settings, centred, raw, self.whitening().dependent)
        shrinkage = self.shrinkage()
        scaled = shrinkage.solve(settings, shrinkage.start_from(warm), progress)
        centred = shrinkage.coefficients(scaled)
        return linear_solution(reduction, settings, centred, shrinkage.raw(scaled, centred))

    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        if not isinstance(solution, LinearSolution) or not self.problem.rows.any():
            return predicted_metrics(self.problem, solution, progress)
        reduction, own = self.reduction(progress), self._unpenalised
        centred = centred_coefficients(solution, reduction.columns.basis)
        squares = own.squares if own and centred is own.centred else reduction.squared_error(centred)
        return error_metrics(squares, reduction.total_squares, reduction.scaling.total_weight)

    def lambda_range(self, settings: Settings, progress: Progress = unwatched) -> tuple[float, float]:
        shrinkage = self.shrinkage(progress)
        left, values, right = shrinkage.spectrum
        free = (shrinkage.target @ left / values) @ right

        def fit(lam: float) -> Floats:
            return shrinkage.solve(replace(settings, lam=lam), None, progress)

        cheap = settings.alpha == 0 or len(free) <= _CHEAP_TERMS
        return lambda_travel(
            shrinkage, free, 2 * shrinkage.linear, settings.alpha, fit=fit if cheap else None
        )

    def inference(
        self, solution: Solution, hc3: bool = False, progress: Progress = unwatched
    ) -> Inference | None:
        covariance = self._covariance(solution, hc3, progress)
        if covariance is None or not isinstance(solution, LinearSolution):
            return None
        return covariance.table(solution, self._summary(covariance, hc3))

    def function_errors(self, solution: Solution, design: Design, hc3: bool = False) -> Floats | None:
        covariance = self._covariance(solution, hc3, unwatched)
        return None if covariance is None else covariance.function_errors(design)

    def fold_losses(
        self, settings: Sequence[Settings], folds: Ints, progress: Progress = unwatched
    ) -> Floats | None:
        with one_blas_thread if len(self.problem.design.terms) <= _SMALL_TERMS else nullcontext():
            return fold_losses(self.problem, settings, folds, progress)

    def leave_one_out(
        self, settings: Sequence[Settings], progress: Progress = unwatched
    ) -> tuple[Floats, Floats] | None:
        if any(setting.lam * setting.alpha for setting in settings):
            return None
        return leave_one_out(self.shrinkage(progress), [setting.lam for setting in settings], progress)

    def degrees_of_freedom(self, solution: Solution, progress: Progress = unwatched) -> int:
        """The rows left over for standard errors; 0 where there can be none."""
        if solution.settings.lam > 0 or self.whitening(progress).dependent:
            return 0
        return self.reduction().count - self.whitening().rank

    def _without_penalty(self, progress: Progress) -> _Unpenalised:
        if self._unpenalised is None:
            reduction, whitening = self.reduction(progress), self.whitening(progress)
            columns, centred = reduction.columns, whitening.coefficients
            small = reduction.count * columns.width <= _ALWAYS_REFINED_CELLS
            if not whitening.dependent and (small or whitening.condition > _REFINED_CONDITION):
                self._unpenalised = _Unpenalised(*refine(columns, whitening, progress))
            else:
                raw = columns.basis.to_raw(centred)
                self._unpenalised = _Unpenalised(centred, raw, reduction.squared_error(centred))
        return self._unpenalised

    def _covariance(self, solution: Solution, hc3: bool, progress: Progress) -> Covariance | None:
        df = self.degrees_of_freedom(solution, progress)
        if df <= 0:
            return None
        fit, root = self._without_penalty(progress), self.whitening().root
        if not hc3:
            return Covariance(self.reduction(), root * np.sqrt(fit.squares / df), df)
        if self._hc3_root is None:
            self._hc3_root = sandwich(root, self._hc3_meat(fit.centred, progress))
        return Covariance(self.reduction(), self._hc3_root, df)

    def _hc3_meat(self, centred: Floats, progress: Progress) -> Floats:
        columns, root = self.reduction().columns, self.whitening().root
        misfit = columns.misfit(centred)

        def work(rows: slice) -> Floats:
            block = columns.block(chosen(self.problem.rows, rows))
            whitened = block[:, :-1] @ root
            room = 1 - np.einsum("ij,ij->i", whitened, whitened)
            # A row with leverage 1 is fitted exactly, and says nothing of the noise.
            whitened *= (block @ misfit / np.where(room > 1e-10, room, np.inf))[:, None]
            return gram_of(whitened)

        block_rows = max(block_rows_for(columns.width), columns.width)
        return sum(map_blocks(work, len(self.problem.rows), block_rows, progress), np.zeros(()))

    def _summary(self, covariance: Covariance, hc3: bool) -> Metrics:
        problem, reduction, rank = self.problem, self.reduction(), self.whitening().rank
        fit, df = self._without_penalty(unwatched), covariance.df
        count, total, first = reduction.count, reduction.total_squares, int(problem.intercept)
        variance = fit.squares / df
        summary = {"residual_se": variance**0.5}
        if total > 0:
            summary["adj_r2"] = 1 - variance * (count - first) / total
        if variance == 0:
            return summary
        if rank > first:
            terms = reduction.factor[first:, :-1]
            explained = terms @ fit.centred
            f = float(explained @ explained) / variance
            if hc3:
                wald = np.linalg.lstsq(terms @ covariance.root, explained, rcond=1e-10)[0]
                f = float(wald @ wald)
            summary["f"] = f / (rank - first)
            summary["f_df"] = rank - first
        likelihood = -count / 2 * (float(np.log(2 * np.pi * fit.squares / count)) + 1)
        if problem.weights is not None:
            likelihood += float(np.log(problem.weights[problem.rows]).sum()) / 2
        summary["log_likelihood"] = likelihood
        summary["aic"] = 2 * rank - 2 * likelihood
        summary["bic"] = float(np.log(count)) * rank - 2 * likelihood
        return summary
