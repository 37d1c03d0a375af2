"""The thresholded least-squares classifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.design import Design
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.scoring import check_classes, class_metrics
from linexplorer.engine.solution import Inference, LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, UserError, unwatched

CUT = 0.5


class Threshold(Solver):
    """Penalised least squares on labels 0 and 1; the class is 1 where the score is at least ½.

    It has no probabilities, so its metrics add `risk`, the score's mean squared error, for validation.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._line: LeastSquares | None = None
        self._checked = False

    @property
    def line(self) -> LeastSquares:
        if self._line is None:
            self._line = LeastSquares(
                replace(self.problem, target=self.problem.target.astype(np.float64), n_classes=0)
            )
        return self._line

    def with_rows(self, rows: Mask) -> Self:
        solver = super().with_rows(rows)
        solver._line = self.line.with_rows(rows)
        return solver

    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> LinearSolution:
        self._check()
        return replace(self.line.solve(settings, warm, progress), n_classes=2, cut=CUT)

    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        metrics = class_metrics(self.problem, solution, progress)
        if metrics and isinstance(solution, LinearSolution) and not solution.has_probabilities:
            return {**metrics, "risk": self.line.metrics(solution, progress)["risk"]}
        return metrics

    def lambda_range(self, settings: Settings, progress: Progress = unwatched) -> tuple[float, float]:
        return self.line.lambda_range(settings, progress)

    def inference(
        self, solution: Solution, hc3: bool = False, progress: Progress = unwatched
    ) -> Inference | None:
        return self.line.inference(solution, hc3, progress)

    def function_errors(self, solution: Solution, design: Design, hc3: bool = False) -> Floats | None:
        return self.line.function_errors(solution, design, hc3)

    def fold_losses(
        self, settings: Sequence[Settings], folds: Ints, progress: Progress = unwatched
    ) -> Floats | None:
        return self.line.fold_losses(settings, folds, progress)

    def leave_one_out(
        self, settings: Sequence[Settings], progress: Progress = unwatched
    ) -> tuple[Floats, Floats] | None:
        return self.line.leave_one_out(settings, progress)

    def _check(self) -> None:
        if self.problem.n_classes > 2:
            raise UserError(
                f"A thresholded line tells two classes apart, and there are {self.problem.n_classes}. "
                "Choose a positive class, or use the logistic model."
            )
        if not self._checked:
            check_classes(self.problem.target[self.problem.rows], 2)
            self._checked = True
