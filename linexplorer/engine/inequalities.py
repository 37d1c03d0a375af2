"""Least squares on linear inequalities, by the finite Newton method."""

from bisect import bisect_left
from contextlib import suppress
from typing import Protocol

import numpy as np
import scipy.linalg

from linexplorer.arrays import Floats, Mask
from linexplorer.feedback import Progress

MOST_STEPS = 500
MOST_ORTHOGONAL = 120
"""Beyond this many unknowns, a step with a ridge comes from the normal equations, which are quicker."""
PANEL = 256


class Inequalities(Protocol):
    """The system Ax ≥ 1."""

    def times(self, x: Floats) -> Floats: ...

    def step(self, active: Mask, shortfalls: Floats, x: Floats, ridge: Floats, progress: Progress) -> Floats:
        """The δ that minimises ‖shortfalls − A[active]·δ‖² + Σ ridge·(x + δ)²."""
        ...


class DenseInequalities:
    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix

    def times(self, x: Floats) -> Floats:
        return self.matrix @ x

    def step(self, active: Mask, shortfalls: Floats, x: Floats, ridge: Floats, progress: Progress) -> Floats:
        rows = self.matrix[active]
        if len(x) > MOST_ORTHOGONAL and ridge.any():
            with suppress(np.linalg.LinAlgError):
                return solve_positive(rows.T @ rows + np.diag(ridge), shortfalls @ rows - ridge * x, progress)
        root, held = np.sqrt(ridge), ridge > 0
        stacked, wanted = np.vstack([rows, np.diag(root)[held]]), np.append(shortfalls, -(root * x)[held])
        cond = 1e-14 if held.any() else 1e-11
        return np.asarray(
            scipy.linalg.lstsq(stacked, wanted, cond, check_finite=False, lapack_driver="gelsy")[0]
        )


def least_shortfall(
    system: Inequalities, x: Floats, ridge: Floats, progress: Progress, enough: float = 0.0
) -> tuple[Floats, bool]:
    """Minimise ‖(1 − Ax)₊‖² + Σ ridge·x² from `x`, and say whether the minimum was reached.

    Each step solves least squares on the rows that fall short, and is followed by an exact line search.
    It stops when a step moves no row by more than rounding, or no row falls short by `enough`.
    """
    for _ in range(MOST_STEPS):
        progress(0.0)
        shortfalls = 1 - system.times(x)
        if enough and shortfalls.max() < enough:
            return x, True
        rounding = 1e-14 * (1 + float(np.abs(x).sum()))
        active = shortfalls > -rounding
        step = system.step(active, shortfalls[active], x, ridge, progress)
        gains = system.times(step)
        after = shortfalls - gains
        if np.all(np.where(active, after > -100 * rounding, after < 100 * rounding)):
            return x + step, True
        length = _best_length(shortfalls, gains, float(ridge @ (x * step)), float(ridge @ step**2))
        x = x + length * step
        if length * np.abs(gains).max() < rounding:
            return x, True
    return x, False


def _best_length(shortfalls: Floats, gains: Floats, linear: float, quadratic: float) -> float:
    """The t ≥ 0 that minimises ½‖(shortfalls − t·gains)₊‖² + linear·t + ½·quadratic·t²."""

    def slope(length: float) -> float:
        return linear + quadratic * length - float(gains @ np.maximum(shortfalls - length * gains, 0))

    crossing = (shortfalls * gains > 0) & (np.abs(shortfalls) < 4 * np.abs(gains))
    knots = np.concatenate([[0.0], np.sort(shortfalls[crossing] / gains[crossing]), [4.0]])
    after = bisect_left(knots, 0.0, key=slope)
    if after in (0, len(knots)):
        return float(knots[min(after, len(knots) - 1)])
    low, high = knots[after - 1 : after + 1]
    return float(low + (high - low) * slope(low) / (slope(low) - slope(high)))


def solve_positive(matrix: Floats, right: Floats, progress: Progress) -> Floats:
    """Solve a positive semi-definite system, overwriting `matrix`, of which the lower triangle is read.

    Cholesky's method goes a panel at a time, so that thousands of unknowns can be cancelled.
    """
    diagonal = np.einsum("ii->i", matrix)
    diagonal += 1e-14 * np.where(diagonal > 0, diagonal, 1.0)
    panels = [slice(start, start + PANEL) for start in range(0, len(matrix), PANEL)]
    answer, inverses = right.copy(), []
    for panel in panels:
        progress(0.0)
        below = matrix[panel.start :, panel]
        below -= matrix[panel.start :, : panel.start] @ matrix[panel, : panel.start].T
        inverses.append(np.linalg.inv(np.linalg.cholesky(matrix[panel, panel])))
        below[:] = below @ inverses[-1].T
        answer[panel] = inverses[-1] @ (answer[panel] - matrix[panel, : panel.start] @ answer[: panel.start])
    for panel, inverse in zip(reversed(panels), reversed(inverses), strict=True):
        answer[panel] = inverse.T @ (answer[panel] - matrix[panel.stop :, panel].T @ answer[panel.stop :])
    return answer
