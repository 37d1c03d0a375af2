"""Penalised least squares with far more terms than rows, without the terms-by-terms matrix."""

import numpy as np

from linexplorer.arrays import Floats, Mask
from linexplorer.engine.quadratic import minimise_quadratic
from linexplorer.feedback import Progress, unwatched

_MOST_DUAL_STEPS = 60


def minimise_wide(
    matrix: Floats,
    target: Floats,
    l1: Floats,
    l2: Floats,
    start: Floats | None = None,
    progress: Progress = unwatched,
) -> Floats:
    """The w that minimises ½‖target − matrix·w‖² + Σ l1ⱼ|wⱼ| + ½Σ l2ⱼwⱼ².

    A lasso keeps no more terms than there are rows, so it is solved on a working set of terms that grows
    until none outside has a slope above l1ⱼ. With an L2 part on every term, any number may stay, and the
    problem is solved for its residuals instead.
    """
    weights = np.zeros(matrix.shape[1]) if start is None else start.copy()
    if (l2 > 0).all():
        weights, exact = _through_residuals(matrix, target, l1, l2, weights, progress)
        if exact:
            return weights
    working: Mask = (weights != 0) | (l1 == 0)
    while True:
        at = np.flatnonzero(working)
        part = matrix[:, at]
        hessian = part.T @ part + np.diag(l2[at])
        weights[at] = minimise_quadratic(hessian, target @ part, l1[at], weights[at], progress)
        excess = np.abs((target - part @ weights[at]) @ matrix) - l1
        outside = np.flatnonzero((excess > 0) & ~working)
        if not len(outside):
            return weights
        working[outside[np.argsort(-excess[outside])[: max(50, len(at) // 2)]]] = True


def _through_residuals(
    matrix: Floats, target: Floats, l1: Floats, l2: Floats, start: Floats, progress: Progress
) -> tuple[Floats, bool]:
    """Newton's method on the dual, which is quadratic while no sign changes; and whether it finished."""

    def weights_at(residual: Floats) -> tuple[Floats, float]:
        pull = residual @ matrix
        weights = np.sign(pull) * np.maximum(np.abs(pull) - l1, 0.0) / l2
        return weights, float(residual @ (residual / 2 - target) + weights @ (l2 * weights) / 2)

    def residual_for(signs: Floats) -> Floats:
        at = np.flatnonzero((signs != 0) | (l1 == 0))
        part = matrix[:, at] / np.sqrt(l2[at])
        pushed = target + part @ (signs * l1 / np.sqrt(l2))[at]
        return np.asarray(np.linalg.solve(np.eye(len(part)) + part @ part.T, pushed), np.float64)

    residual = residual_for(np.sign(start)) if start.any() else np.zeros(len(target))
    weights, value = weights_at(residual)
    for turn in range(_MOST_DUAL_STEPS):
        progress(turn / _MOST_DUAL_STEPS)
        signs = np.sign(weights)
        step = residual_for(signs) - residual
        weights, lower = weights_at(residual + step)
        if np.array_equal(np.sign(weights) * l1, signs * l1):
            return weights, True
        for _ in range(40):
            if lower < value:
                break
            step /= 2
            weights, lower = weights_at(residual + step)
        residual, value = residual + step, lower
    return weights, False
