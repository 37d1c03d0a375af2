"""The range of λ over which a regression visibly changes."""

from collections.abc import Callable

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.shrinkage import Shrinkage

# Shares of the unpenalised fitted values' spread: how far they have moved at the low end, and what is left
# of them at the high end.
_MOVED = 0.003
_LEFT = 0.01
_LEAST_SPAN = 10.0


def lambda_travel(
    shrinkage: Shrinkage,
    free: Floats,
    pull: Floats,
    alpha: float,
    curvature: float = 1.0,
    fit: Callable[[float], Floats] | None = None,
) -> tuple[float, float]:
    """From the λ that moves the fitted values by 0.3% to the one that leaves 1% of them, or with L1, none.

    `free` holds the unpenalised weights and `pull` the loss's downhill slope at zero weights, both on the
    penalised scale. Near `free`, the loss curves as `curvature` times that of least squares. The low end
    is an estimate, which `fit` (from λ to weights) corrects where fitting is cheap.
    """
    matrix = shrinkage.matrix
    size = float(np.linalg.norm(matrix @ free))
    if size <= 1e-12 * np.sqrt(shrinkage.reduction.total_squares) or not pull.any():
        total = shrinkage.reduction.scaling.total_weight
        return _MOVED * total, total / _LEFT

    ends = []
    if alpha > 0:
        ends.append(float(np.abs(pull).max()) / alpha)
    if alpha < 1:
        ends.append(float(np.linalg.norm(matrix @ pull)) / (2 * (1 - alpha) * _LEFT * size))
    high = min(ends)

    # The slope of the fitted values in λ at 0 gives one estimate, and the penalty's own size a bound.
    _, values, right = shrinkage.spectrum
    push = alpha / 2 * np.sign(free) + (1 - alpha) * free
    slope = float(np.linalg.norm(right @ push / values))
    penalty = alpha * float(np.abs(free).sum()) + (1 - alpha) * float(free @ free)
    low = curvature * max(_MOVED * size / slope if slope else 0.0, (_MOVED * size) ** 2 / penalty)
    low = min(low, high / _LEAST_SPAN)
    if fit is not None:
        below, above = low / 4, high / _LEAST_SPAN
        while above > 1.5 * below:
            lam = float(np.sqrt(below) * np.sqrt(above))
            if np.linalg.norm(matrix @ (fit(lam) - free)) < _MOVED * size:
                below = lam
            else:
                above = lam
        low = above
    return low, high
