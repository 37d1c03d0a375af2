"""Quantile regression and least absolute deviations."""

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.blocks import weighted_gram
from linexplorer.engine.interior_point import Program, minimise_check_loss
from linexplorer.engine.problem import Settings
from linexplorer.engine.regression import Covariance, sandwich
from linexplorer.engine.robust import NORMAL_MAD, Estimate, Frame, RobustSolver, weighted_median
from linexplorer.engine.solution import LinearSolution, Metrics
from linexplorer.feedback import Progress, UserError


class Quantile(RobustSolver):
    """Minimises Σu·2ρ(r) + λ(α‖w‖₁ + (1 − α)‖w‖₂²), where ρ(r) is τr above the fit and (τ − 1)r below.

    Where many fits tie, as the median of an even count does, the answer lies in their midst.
    """

    def _tau(self, settings: Settings) -> float:
        if not 0 < settings.tau < 1:
            raise UserError(f"The quantile τ must lie between 0 and 1, and {settings.tau:g} does not.")
        return settings.tau

    def _minimise(self, frame: Frame, settings: Settings, start: Floats, progress: Progress) -> Estimate:
        matrix, target, strength = frame.matrix, frame.target, settings.lam * frame.penalised
        if frame.weights is not None:
            mean = frame.weights.mean()
            shares = frame.weights / mean
            matrix, target, strength = matrix * shares[:, None], target * shares, strength / mean
        tau = self._tau(settings)
        if self.problem.intercept:
            # Each step can pass only so many rows, so start with the right share of them below.
            level = np.eye(1, len(start))[0] / frame.matrix[0, 0]
            start = start + level * np.quantile(frame.target - frame.matrix @ start, tau)
        taus = np.full(len(target), tau)
        program = Program(matrix, target, taus, strength * (1 - settings.alpha), frame.spread)
        theta, converged = minimise_check_loss(program, strength * settings.alpha / 2, start, progress)
        return Estimate(theta, frame.scale(frame.target - frame.matrix @ theta), converged)

    def _slopes(self, frame: Frame, settings: Settings, residuals: Floats, scale: float) -> Floats:
        slopes = 2 * (self._tau(settings) - (residuals < 0))
        # Rows on the fit share whatever slope balances the others.
        touching = np.abs(residuals) <= 1e-10 * frame.spread
        slopes[touching] = 0.0
        if touching.any() and self.problem.intercept:
            slopes[touching] = (
                -frame.weighted(slopes).sum() / frame.weighted(touching.astype(np.float64)).sum()
            )
        return slopes

    def _weights(self, standardised: Floats) -> Floats:
        """As 1/|r|, which turns r² into |r|, but 1 for the nearer half of the rows."""
        return NORMAL_MAD / np.maximum(np.abs(standardised), NORMAL_MAD)

    def curvature(self, scale: float) -> float:
        return 1 / (float(np.sqrt(2 * np.pi)) * scale)

    def _covariance(
        self, frame: Frame, solution: LinearSolution, residuals: Floats, df: int, progress: Progress
    ) -> tuple[Covariance, Metrics] | None:
        """A sandwich with the residuals' density at 0, by Epanechnikov's kernel.

        None where the rows are too few for Hall and Sheather's bandwidth at this τ, or most fit exactly.
        """
        from scipy.special import ndtri

        tau, count = self._tau(solution.settings), len(residuals)
        weights = frame.weighted(np.ones(count))
        roots = np.sqrt(weights)
        errors = roots * np.where(np.abs(residuals) > 1e-10 * frame.spread, residuals, 0.0)
        z = float(ndtri(tau))
        shape = 1.5 * np.exp(-(z**2)) / (2 * np.pi) / (2 * z**2 + 1)
        reach = float(ndtri(0.975) ** 2 * shape / count) ** (1 / 3)
        deviation = np.sqrt(
            np.mean(weights * (frame.target - np.average(frame.target, weights=weights)) ** 2)
        )
        spread = min(deviation, float(np.diff(np.quantile(errors, [0.25, 0.75]))[0]) / 1.34)
        if spread <= 0 or reach >= min(tau, 1 - tau):
            return None
        width = spread * (ndtri(tau + reach) - ndtri(tau - reach))
        density = 0.75 * np.mean(1 - np.minimum(np.abs(errors) / width, 1.0) ** 2) / width
        if density == 0:
            return None
        bread = weighted_gram(frame.matrix, density * weights * roots, progress)
        meat = weighted_gram(frame.matrix, (weights * np.where(errors > 0, tau, 1 - tau)) ** 2, progress)
        root = sandwich(self.plain.whitening().root @ np.linalg.inv(bread), meat)

        flat = frame.target - weighted_median(frame.target, frame.weights, tau)
        loss, flat_loss = (float(weights @ (r * (tau - (r < 0)))) for r in (residuals, flat))
        return Covariance(self.plain.reduction(), root, df), {"pseudo_r2": 1 - loss / flat_loss}


class LeastAbsolute(Quantile):
    """The quantile ½, whose loss is |r|."""

    def _tau(self, settings: Settings) -> float:
        return 0.5
