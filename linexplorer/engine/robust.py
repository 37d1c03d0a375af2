"""What the robust regressions share. They revisit every row many times, so they hold the terms at once."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask, Rows
from linexplorer.engine.blocks import block_rows_for, map_blocks, one_blas_thread
from linexplorer.engine.design import Design
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.regression import Covariance, centred_coefficients, linear_solution
from linexplorer.engine.scaling import check_size
from linexplorer.engine.solution import Inference, LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.engine.travel import lambda_travel
from linexplorer.feedback import Progress, portion, unwatched

Coordinates = Literal["free", "principal", "scaled"]
"""Any orthonormal ones, for no penalty; the scaled terms' principal directions; or those terms."""

NORMAL_MAD = 0.6745
_CHEAP_CELLS = 20_000
_CHEAP_TERMS = 50


@dataclass(frozen=True, eq=False)
class Frame:
    """The fitted rows as a dense problem in coordinates θ. With an intercept, the first is its own."""

    matrix: Floats
    """Shape (rows, coordinates), column-major, without the row weights."""
    target: Floats
    weights: Floats | None
    penalised: Floats
    """What λ is multiplied by for each coordinate."""
    shift: float = 0.0
    """What was taken from the target."""

    @cached_property
    def spread(self) -> float:
        """A typical size of the target, which no outlier inflates. Never 0."""
        sizes = np.abs(self.target)
        return weighted_median(sizes[sizes > 0], None) if sizes.any() else 1.0

    @property
    def least_scale(self) -> float:
        """Rounding, which stands in for a scale of 0 when most rows fit exactly."""
        return 1e-13 * self.spread + 1e-15 * abs(self.shift)

    def scale(self, residuals: Floats) -> float:
        """median|r|/0.6745."""
        return max(weighted_median(np.abs(residuals), self.weights) / NORMAL_MAD, self.least_scale)

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * self.weights


class Estimate(NamedTuple):
    theta: Floats
    scale: float
    converged: bool


class RobustSolver(Solver):
    """Least squares supplies the scaling, the rank, the start and the scores. A subclass is the loss."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.plain = LeastSquares(problem)
        self._frames: dict[Coordinates, Frame] = {}
        self._errors: tuple[Solution, tuple[Covariance, Metrics] | None] | None = None

    @abstractmethod
    def _minimise(self, frame: Frame, settings: Settings, start: Floats, progress: Progress) -> Estimate: ...

    @abstractmethod
    def _slopes(self, frame: Frame, settings: Settings, residuals: Floats, scale: float) -> Floats:
        """The derivative of the loss in each residual."""

    @abstractmethod
    def _weights(self, standardised: Floats) -> Floats:
        """The robust weight of each residual over the scale."""

    @abstractmethod
    def _covariance(
        self, frame: Frame, solution: LinearSolution, residuals: Floats, df: int, progress: Progress
    ) -> tuple[Covariance, Metrics] | None:
        """The covariance and the summary of an unpenalised fit. `frame` is orthonormal under its weights."""

    def curvature(self, scale: float) -> float:
        """How the loss of well-fitted rows curves, beside r²."""
        return 1.0

    def with_rows(self, rows: Mask) -> Self:
        solver = super().with_rows(rows)
        solver.plain = self.plain.with_rows(rows)
        return solver

    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> LinearSolution:
        reduction = self.plain.reduction(portion(progress, 0, 10))
        kind = self._kind(settings)
        frame = self._frame(kind, portion(progress, 1, 10))
        start = self._theta(kind, self.plain.solve(settings, None, portion(progress, 2, 10)))
        with one_blas_thread:
            theta, scale, converged = (
                self._minimise(frame, settings, start, lambda share: progress(0.3 + 0.7 * share))
                if len(start)
                else Estimate(start, frame.scale(frame.target), True)
            )
        if kind == "free":
            whitening = self.plain.whitening()
            centred = whitening.root @ theta + whitening.level * frame.shift
            raw = reduction.columns.basis.to_raw(centred)
            return linear_solution(reduction, settings, centred, raw, whitening.dependent, scale, converged)
        shrinkage, first = self.plain.shrinkage(), int(self.problem.intercept)
        if kind == "principal":
            _, values, right = shrinkage.spectrum
            scaled, centred = theta[first:] / values @ right, shrinkage.principal @ theta[first:]
        else:
            scaled, centred = theta[first:], shrinkage.slopes(theta[first:])
        centred[0] += frame.shift + theta[:first].sum()
        raw = shrinkage.raw(scaled, centred)
        return linear_solution(reduction, settings, centred, raw, (), scale, converged)

    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        return self.plain.metrics(solution, progress)

    def lambda_range(self, settings: Settings, progress: Progress = unwatched) -> tuple[float, float]:
        shrinkage, first = self.plain.shrinkage(progress), int(self.problem.intercept)
        frame = self._frame("scaled", progress)
        unpenalised = Settings(tau=settings.tau)
        level = np.zeros(first)
        if first:
            flat = Frame(frame.matrix[:, :1], frame.target, frame.weights, np.zeros(1), frame.shift)
            level = self._minimise(flat, unpenalised, level, progress).theta
        residuals = frame.target - level.sum()
        free = self.solve(unpenalised, None, progress)
        assert free.residual_scale is not None
        # Where most targets are equal, the flat fit's own scale is 0, and nothing would pull on it.
        scale = max(frame.scale(residuals), free.residual_scale)
        pull = frame.weighted(self._slopes(frame, settings, residuals, scale)) @ frame.matrix

        def fit(lam: float) -> Floats:
            solution = self.solve(Settings(lam, settings.alpha, settings.tau), None, progress)
            return self._theta("scaled", solution)[first:]

        cheap = frame.matrix.size <= _CHEAP_CELLS and len(pull) <= _CHEAP_TERMS
        curvature = self.curvature(free.residual_scale)
        scaled = self._theta("scaled", free)[first:]
        return lambda_travel(
            shrinkage, scaled, pull[first:], settings.alpha, curvature, fit if cheap else None
        )

    def inference(
        self, solution: Solution, hc3: bool = False, progress: Progress = unwatched
    ) -> Inference | None:
        """Each robust fit has one estimate of its errors, so `hc3` changes nothing."""
        errors = self._errors_of(solution, progress)
        if errors is None or not isinstance(solution, LinearSolution):
            return None
        return errors[0].table(solution, errors[1])

    def function_errors(self, solution: Solution, design: Design, hc3: bool = False) -> Floats | None:
        errors = self._errors_of(solution, unwatched)
        return None if errors is None else errors[0].function_errors(design)

    def robust_weights(self, solution: Solution, rows: Rows = slice(None)) -> Floats | None:
        if not isinstance(solution, LinearSolution) or solution.residual_scale is None:
            return None
        with np.errstate(over="ignore", invalid="ignore"):
            residuals = self.problem.target[rows] - solution.predict(self.problem.design, rows)
            return self._weights(residuals / solution.residual_scale)

    def _errors_of(self, solution: Solution, progress: Progress) -> tuple[Covariance, Metrics] | None:
        known = self._errors
        if known is None or known[0] is not solution:
            df = self.plain.degrees_of_freedom(solution, progress)
            if df <= 0 or not isinstance(solution, LinearSolution):
                return None
            frame = self._frame("free", progress)
            residuals = frame.target - frame.matrix @ self._theta("free", solution)
            known = self._errors = solution, self._covariance(frame, solution, residuals, df, progress)
        return known[1]

    def _kind(self, settings: Settings) -> Coordinates:
        """Orthonormal coordinates are the best conditioned, but an L1 penalty needs the terms themselves."""
        if settings.lam == 0:
            return "free"
        return "scaled" if settings.alpha or self.plain.shrinkage().graded else "principal"

    def _theta(self, kind: Coordinates, solution: LinearSolution) -> Floats:
        reduction, first = self.plain.reduction(), int(self.problem.intercept)
        factor = reduction.factor[:, :-1]
        centred = centred_coefficients(solution, reduction.columns.basis).copy()
        centred[0] -= reduction.columns.shift
        if kind == "free":
            return factor @ centred @ factor @ self.plain.whitening().root
        shrinkage = self.plain.shrinkage()
        level = factor[:first] @ centred / factor[0, 0]
        if kind == "principal":
            return np.concatenate([level, factor @ centred @ factor @ shrinkage.principal])
        return np.concatenate([level, solution.weights[0, shrinkage.live] * shrinkage.scales])

    def _frame(self, kind: Coordinates, progress: Progress) -> Frame:
        if kind not in self._frames:
            self._frames[kind] = self._new_frame(kind, progress)
        return self._frames[kind]

    def _new_frame(self, kind: Coordinates, progress: Progress) -> Frame:
        problem, reduction = self.problem, self.plain.reduction(progress)
        design, columns, first = problem.design, reduction.columns, int(problem.intercept)
        check_size(reduction.count, len(design.terms))

        def terms(rows: Rows) -> Floats:
            if kind == "free":
                return columns.basis.block(design, rows) @ self.plain.whitening().root
            shrinkage = self.plain.shrinkage()
            if kind == "principal":
                block = columns.basis.block(design, rows) @ shrinkage.principal
            else:
                block = (design.block(rows) - reduction.scaling.centres)[:, shrinkage.live] / shrinkage.scales
            return np.column_stack([np.ones((len(block), first)), block])

        rows = np.flatnonzero(problem.rows)
        matrix = _filled(terms, rows, len(design.terms), progress)
        penalised = np.where(np.arange(matrix.shape[1]) >= first, float(kind != "free"), 0.0)
        if kind == "principal":
            penalised[first:] /= self.plain.shrinkage().spectrum[1] ** 2
        weights = None if problem.weights is None else problem.weights[rows]
        return Frame(matrix, problem.target[rows] - columns.shift, weights, penalised, columns.shift)


def weighted_median(values: Floats, weights: Floats | None, share: float = 0.5) -> float:
    """The median, or the quantile at `share`, as if each value were repeated as often as its weight says."""
    if weights is None and share == 0.5:
        half = len(values) // 2
        parted = np.partition(values, half)
        return float(parted[half] if len(values) % 2 else (parted[:half].max() + parted[half]) / 2)
    order = np.argsort(values)
    running = np.arange(1.0, len(values) + 1) if weights is None else np.cumsum(weights[order])
    ends = np.searchsorted(running, share * running[-1] * np.array([1 - 1e-12, 1 + 1e-12]))
    return float(values[order[np.minimum(ends, len(values) - 1)]].mean())


def _filled(terms: Callable[[Rows], Floats], rows: Ints, n_terms: int, progress: Progress) -> Floats:
    matrix = np.empty((len(rows), terms(rows[:1]).shape[1]), order="F")

    def work(block: slice) -> None:
        matrix[block] = terms(rows[block])

    map_blocks(work, len(rows), block_rows_for(n_terms), progress)
    return matrix
