"""What one row costs under each linear model."""

import numpy as np

from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats
from linexplorer.engine.models import Loss


def residual_loss(loss: Loss | None, residuals: Floats, scale: float = 1.0, tau: float = 0.5) -> Floats:
    """Huber's and the bisquare equal r² near 0, and bend at a multiple of `scale`."""
    from linexplorer.engine.m_estimate import Bisquare, Huber

    sizes: Floats = np.abs(residuals)
    match loss:
        case "squared":
            return sizes**2
        case "absolute":
            return sizes
        case "quantile":
            return 2 * sizes * np.where(residuals > 0, tau, 1 - tau)
        case "huber":
            inner = np.minimum(sizes, Huber.CONSTANT * scale)
            return np.asarray(inner * (2 * sizes - inner))
        case "bisquare":
            bend = Bisquare.CONSTANT * scale
            return np.asarray(bend**2 / 3 * (1 - (1 - np.minimum(sizes / bend, 1) ** 2) ** 3))
    raise ValueError(f"{loss} is not a loss of residuals")


def logistic_loss(margins: Floats) -> Floats:
    """A margin is the log-odds of the row's own class."""
    return np.asarray(np.maximum(-margins, 0) + np.log1p(np.exp(-np.abs(margins))))


def row_losses(fit: Fit, targets: Floats, scores: Floats) -> Floats:
    """The fit's loss at other values of b + wᵀx. A classifier's targets are 0 and 1."""
    if fit.spec.kind.loss == "logistic":
        return logistic_loss((2 * targets - 1) * scores)
    assert fit.linear is not None
    return residual_loss(fit.spec.kind.loss, targets - scores, fit.linear.residual_scale or 1.0, fit.spec.tau)


def row_weights(fit: Fit) -> Floats:
    """Of the fitted rows."""
    weights = fit.solver.problem.weights
    return np.ones(fit.rows.count) if weights is None else weights[fit.rows.mask]
