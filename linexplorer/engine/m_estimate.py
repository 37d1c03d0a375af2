"""Huber's and Tukey's M-estimates."""

from abc import abstractmethod

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.blocks import weighted_gram
from linexplorer.engine.problem import Settings
from linexplorer.engine.quadratic import minimise_quadratic
from linexplorer.engine.regression import Covariance
from linexplorer.engine.robust import Estimate, Frame, RobustSolver
from linexplorer.engine.solution import LinearSolution, Metrics
from linexplorer.feedback import Progress, portion

_TOLERANCE = 1e-10
_MOST_STEPS = 3_000
_MOST_WORK = 1e9
# After this many steps, the way ahead is extrapolated from points this many steps apart.
_PATIENCE, _STRIDE = 100, 20
# With many rows the loss is smooth enough for Newton's steps, once the fit moves by less than this.
_NEWTON_ROWS_PER_TERM = 100
_NEWTON_MOVE = 0.05


class MEstimate(RobustSolver):
    """Minimises Σu·s²ρ(r/s) + λ(α‖w‖₁ + (1 − α)‖w‖₂²), where ρ(z) is z² near 0 and s = median|r|/0.6745.

    Reweighted least squares, with s renewed at each step. It stops when a step moves the fitted values by
    less than 1e-10 of s, in root mean square. It always starts from least squares under the same penalty: with
    a moving scale, even Huber's loss can have more than one resting point.
    """

    @abstractmethod
    def _bends(self, standardised: Floats) -> Floats:
        """ρ″/2, as `_weights` is ρ′/2z."""

    def _slopes(self, frame: Frame, settings: Settings, residuals: Floats, scale: float) -> Floats:
        return 2 * residuals * self._weights(residuals / scale)

    def _minimise(self, frame: Frame, settings: Settings, start: Floats, progress: Progress) -> Estimate:
        matrix, theta = frame.matrix, start
        l1 = settings.lam * settings.alpha / 2 * frame.penalised
        l2 = settings.lam * (1 - settings.alpha) * frame.penalised
        count = len(matrix)
        may_leap = count >= _NEWTON_ROWS_PER_TERM * max(len(theta), 10)
        steps = int(np.clip(_MOST_WORK / (matrix.size * max(len(theta) / 20, 1)), 200, _MOST_STEPS))
        residuals = frame.target - matrix @ theta
        scale, move, pace = frame.scale(residuals), np.inf, 1.0
        bends: Floats | None = None
        last, trail = np.zeros(count), []
        for step in range(steps):
            within = portion(progress, step, step + 15)
            standardised = residuals / scale
            weights = frame.weighted(self._weights(standardised))
            if bends is None and may_leap and move < _NEWTON_MOVE * scale:
                bends = weighted_gram(matrix, frame.weighted(self._bends(standardised)), within)
                may_leap = _is_positive(bends)
            hessian = bends if may_leap and bends is not None else weighted_gram(matrix, weights, within)
            linear = (weights * residuals) @ matrix + hessian @ theta
            goal = minimise_quadratic(hessian + np.diag(l2), linear, l1, theta, _held(within))
            change = matrix @ (goal - theta)
            before, move = move, float(np.linalg.norm(change)) / count**0.5
            rounding = 4e-16 * float(np.linalg.norm(frame.target - residuals)) / count**0.5
            slow = move > 0.9 * before
            collapsed = slow and move <= 10 * scale and scale == frame.least_scale
            if move <= _TOLERANCE * scale + rounding or collapsed:
                return Estimate(goal, frame.scale(frame.target - matrix @ goal), True)
            if slow:
                may_leap = may_leap and bends is None
                # The median can make the steps swing to and fro for ever. Shorter ones settle.
                if step > 20 and change @ last < 0:
                    pace = max(pace / 2, 1 / 16)
            theta = goal if pace == 1 else theta + pace * (goal - theta)
            if step >= _PATIENCE and step % _STRIDE == 0:
                trail.append(theta)
                if len(trail) == 3:
                    theta = _extrapolated(*trail)
                    trail = [theta]
            residuals, last = frame.target - matrix @ theta, change
            scale = frame.scale(residuals)
        return Estimate(theta, scale, False)

    def _covariance(
        self, frame: Frame, solution: LinearSolution, residuals: Floats, df: int, progress: Progress
    ) -> tuple[Covariance, Metrics] | None:
        """Huber's first estimate, with his correction for few rows."""
        standardised = residuals / (solution.residual_scale or frame.scale(residuals))
        bends = self._bends(standardised)
        mean = float(np.average(bends, weights=frame.weights))
        if mean <= 0:
            return None
        variance = float(np.average((bends - mean) ** 2, weights=frame.weights))
        correction = 1 + frame.matrix.shape[1] / len(bends) * variance / mean**2
        squares = float(frame.weighted((residuals * self._weights(standardised)) ** 2).sum())
        root = self.plain.whitening().root * (correction * np.sqrt(squares / df) / mean)
        return Covariance(self.plain.reduction(), root, np.inf), {}


class Huber(MEstimate):
    """ρ(z) = z² up to 1.345, and straight beyond."""

    CONSTANT = 1.345

    def _weights(self, standardised: Floats) -> Floats:
        return self.CONSTANT / np.maximum(np.abs(standardised), self.CONSTANT)

    def _bends(self, standardised: Floats) -> Floats:
        return (np.abs(standardised) <= self.CONSTANT).astype(np.float64)


class Bisquare(MEstimate):
    """ρ′(z) = 2z(1 − (z/4.685)²)², and 0 beyond."""

    CONSTANT = 4.685

    def _weights(self, standardised: Floats) -> Floats:
        return (1 - self._squares(standardised)) ** 2

    def _bends(self, standardised: Floats) -> Floats:
        squares = self._squares(standardised)
        return (1 - squares) * (1 - 5 * squares)

    def _squares(self, standardised: Floats) -> Floats:
        return np.minimum(np.abs(standardised) / self.CONSTANT, 1.0) ** 2


def _extrapolated(first: Floats, second: Floats, third: Floats) -> Floats:
    """Most of the way to the limit, if the points close in on it along a line (Aitken's method).

    Huber's fit to three rows, for one, creeps towards two of them by 0.3% a step.
    """
    earlier, later = second - first, third - second
    before, after = float(np.linalg.norm(earlier)), float(np.linalg.norm(later))
    if not 0 < after < before or earlier @ later < 0.999 * before * after:
        return third
    return third + later * min(0.95 * after / (before - after), 100.0)


def _is_positive(hessian: Floats) -> bool:
    values = np.linalg.eigvalsh(hessian)
    return bool(values[0] > 1e-8 * values[-1])


def _held(progress: Progress) -> Progress:
    return lambda share: progress(1.0)
