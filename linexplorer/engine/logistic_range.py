"""The span of λ over which a logistic or softmax fit visibly changes."""

import numpy as np

from linexplorer.engine.problem import Settings
from linexplorer.engine.scaled_terms import ScaledTerms
from linexplorer.engine.separability import Unpenalised
from linexplorer.feedback import Progress

VISIBLE = 0.01
"""The relative change in the weights that can just be seen."""


def logistic_range(
    scaled: ScaledTerms, fit: Unpenalised | None, alpha: float, progress: Progress
) -> tuple[float, float]:
    """The top zeroes every weight or, with little L1, leaves a fiftieth of them at most.

    The bottom moves the unpenalised weights by a hundredth. Where there are none to start from, as the
    classes are separable or the coefficients too many, it is a fixed share of the top.
    """
    likelihood, factors = scaled.likelihood, scaled.factors[scaled.first :]
    if not len(factors):
        return VISIBLE, 1 / VISIBLE
    total = float(likelihood.totals.sum())
    gradient = likelihood.at(likelihood.flat_fit(), False, progress).gradient[:, scaled.first :]
    steepest = max(float(np.abs(gradient / factors).max()), 1e-9 * total / float(factors.min()))
    shares = likelihood.totals / total if scaled.first else np.full(1, 1 / likelihood.n_classes)
    curvature = total * float((shares * (1 - shares)).max()) * _widest_variance(scaled)
    high = 25 * curvature / (1 - alpha) if alpha < 1 else np.inf
    if alpha >= 0.05 or steepest < alpha * high:
        high = steepest / alpha * (1 + 1e-7)  # so that rounding leaves no weight behind
    low = fit and _first_visible(fit, alpha)
    low = low or (1e-4 if fit else 1e-3) * min(steepest, high) / (1 + 9 * (1 - alpha))
    return float(np.clip(low, high * 1e-14, high / 30)), float(high)


def _first_visible(fit: Unpenalised, alpha: float) -> float | None:
    """From the rate at which the weights move as λ leaves 0."""
    scaled, hessian = fit.scaled, fit.descent.point.hessian
    if fit.separation != "none" or hessian is None:
        return None
    basis = scaled.from_units(fit.coordinates.to_units(np.eye(fit.coefficients.shape[1])))
    here, penalty = fit.coefficients @ basis, scaled.penalty(Settings(1.0, alpha))
    pull = (penalty.l1 * np.sign(here) + 2 * penalty.l2 * here) @ basis.T
    rate = np.linalg.lstsq(hessian, pull.ravel(), rcond=1e-10)[0].reshape(pull.shape) @ basis
    speed = float(np.linalg.norm(rate[:, scaled.first :]))
    return VISIBLE * float(np.linalg.norm(here[:, scaled.first :])) / speed if speed else None


def _widest_variance(scaled: ScaledTerms) -> float:
    """Roughly the largest eigenvalue of the penalised terms' covariance, by power iteration on a sample."""
    likelihood, factors = scaled.likelihood, scaled.factors[scaled.first :]
    sample = likelihood.terms[scaled.first :, :: likelihood.n_rows // 1000 + 1] / factors[:, None]
    direction, value = np.random.default_rng(0).standard_normal(len(sample)), 0.0
    for _ in range(8):
        direction = sample @ (direction @ sample) / sample.shape[1]
        value = float(np.linalg.norm(direction))
        direction /= value or 1.0
    return max(value, float(factors.min()) ** -2)
