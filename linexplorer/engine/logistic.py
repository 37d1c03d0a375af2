"""Logistic regression for two classes, and softmax for more."""

from dataclasses import replace

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.blocks import block_rows_for, map_blocks
from linexplorer.engine.design import Design
from linexplorer.engine.likelihood import Likelihood, Point
from linexplorer.engine.logistic_inference import covariance_root, wald_inference
from linexplorer.engine.logistic_range import logistic_range
from linexplorer.engine.newton import MOST_DENSE, minimise
from linexplorer.engine.penalty import Penalty
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.scaled_terms import ScaledTerms
from linexplorer.engine.scoring import as_class_metrics, class_metrics
from linexplorer.engine.separability import Unpenalised, unpenalised
from linexplorer.engine.solution import Inference, LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, unwatched

KEPT_FITS = 4


class Logistic(Solver):
    """Minimises Σₙ uₙ · −log P(yₙ given xₙ) + λ(α‖w‖₁ + (1 − α)‖w‖₂²); see `newton.minimise` for the stop.

    At λ = 0 separable classes have no optimum. Complete separation gives the widest margin. Partial
    separation gives the point at which the loss stopped falling, whose probabilities are those of the limit.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        # Each is set whole, so two threads may repeat work but never see half of it.
        self._terms: ScaledTerms | None = None
        self._descent: Unpenalised | None = None
        self._at_zero: LinearSolution | None = None
        self._recent: tuple[tuple[LinearSolution, Point], ...] = ()
        self._roots: dict[bool, Floats] = {}

    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> LinearSolution:
        if settings.lam == 0:
            return replace(self._fit_at_zero(progress), settings=settings)
        scaled = self._scaled(progress)
        penalty = scaled.penalty(settings)
        start = self._start(warm, penalty, progress) if isinstance(warm, LinearSolution) else None
        descent = minimise(scaled.likelihood, penalty, start, progress, bounded=True)
        point = descent.point
        solution = scaled.solution(
            scaled.to_units(point.coefficients), settings, descent.outcome == "converged"
        )
        self._recent = ((solution, point), *self._recent[: KEPT_FITS - 1])
        return solution

    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        if (
            isinstance(solution, LinearSolution)
            and solution.n_classes == 2
            and (known := self._known(solution))
        ):
            likelihood = self._scaled(progress).likelihood
            weight, correct, nearest = _count_right(likelihood, known.coefficients[0], solution.cut, progress)
            # A row on the boundary must be decided as the table decides it, in the data's units.
            if nearest > 1e-12 * (1 + np.abs(known.coefficients).sum() + abs(solution.intercepts[0])):
                return as_class_metrics(likelihood.totals.sum(), weight, correct, known.loss)
        return class_metrics(self.problem, solution, progress)

    def lambda_range(self, settings: Settings, progress: Progress = unwatched) -> tuple[float, float]:
        scaled = self._scaled(progress)
        fit = self._unpenalised(progress) if scaled.likelihood.size <= MOST_DENSE else None
        return logistic_range(scaled, fit, settings.alpha, progress)

    def inference(
        self, solution: Solution, hc3: bool = False, progress: Progress = unwatched
    ) -> Inference | None:
        root = self._root(solution, hc3, progress)
        if root is None or not isinstance(solution, LinearSolution):
            return None
        return wald_inference(self._unpenalised(progress), solution, root)

    def function_errors(self, solution: Solution, design: Design, hc3: bool = False) -> Floats | None:
        """Shape (rows,), for two classes only."""
        root = self._root(solution, hc3, unwatched) if solution.n_classes == 2 else None
        if root is None:
            return None
        at = self._unpenalised(unwatched).coordinates.at

        def work(rows: slice) -> Floats:
            return np.asarray(np.linalg.norm(root[:, 0] @ at(design, rows), axis=0))

        return np.concatenate([np.zeros(0), *map_blocks(work, design.n_rows, block_rows_for(len(root)))])

    def _scaled(self, progress: Progress) -> ScaledTerms:
        if self._terms is None:
            self._terms = ScaledTerms.of(self.problem, lambda _: progress(0.0))
        return self._terms

    def _unpenalised(self, progress: Progress) -> Unpenalised:
        if self._descent is None:
            self._descent = unpenalised(self._scaled(progress), progress)
        return self._descent

    def _fit_at_zero(self, progress: Progress) -> LinearSolution:
        """Always from the same start, as under partial separation the start would show in the answer."""
        if self._at_zero is None:
            self._at_zero = self._unpenalised(progress).solution(progress)
        return self._at_zero

    def _start(self, warm: LinearSolution, penalty: Penalty, progress: Progress) -> Point | Floats | None:
        if warm.separation != "none" or warm.dependent:
            return None
        scaled, known, recent = self._scaled(progress), self._known(warm), self._recent
        if known:
            return replace(known, coefficients=penalty.centred(known.coefficients))
        start = penalty.centred(scaled.from_units(np.column_stack([warm.intercepts, warm.weights])))
        hessian = recent[0][1].hessian if recent else None
        if hessian is None:
            return start
        return replace(scaled.likelihood.at(start, False, lambda _: progress(0.0)), hessian=hessian)

    def _known(self, solution: LinearSolution) -> Point | None:
        """Where the descent to this solution ended, whatever its cut, if that was over the scaled terms."""
        fits, zero = self._recent, self._descent
        if self._at_zero and zero and zero.coordinates.likelihood is zero.scaled.likelihood:
            fits = (*fits, (self._at_zero, zero.descent.point))
        for kept, point in fits:
            if kept.weights is solution.weights and kept.intercepts is solution.intercepts:
                return point if kept.has_probabilities else None
        return None

    def _root(self, solution: Solution, hc3: bool, progress: Progress) -> Floats | None:
        if not isinstance(solution, LinearSolution) or solution.settings.lam or not solution.converged:
            return None
        if (
            solution.dependent
            or solution.separation != "none"
            or self._scaled(progress).likelihood.size > MOST_DENSE
        ):
            return None
        if hc3 not in self._roots:
            self._roots[hc3] = covariance_root(self._unpenalised(progress), hc3, progress)
        return self._roots[hc3]


def _count_right(
    likelihood: Likelihood, coefficients: Floats, cut: float, progress: Progress
) -> tuple[float, float, float]:
    """The weight and the number of rows strictly on their own side, and the score nearest to the cut."""

    def work(rows: slice) -> tuple[float, int, float]:
        margins = coefficients @ likelihood.terms[:, rows]
        margins -= cut
        margins *= likelihood.signs[rows]
        right = margins > 0
        correct = int(np.count_nonzero(right))
        weight = correct if likelihood.weights is None else likelihood.weights[rows] @ right
        return float(weight), correct, float(np.abs(margins, out=margins).min())

    parts = map_blocks(work, likelihood.n_rows, block_rows_for(likelihood.size), progress)
    weights, counts, nearest = zip(*parts, strict=True)
    return sum(weights), sum(counts), min(nearest)
