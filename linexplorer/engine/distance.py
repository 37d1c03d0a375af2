"""Signed distances from a fitted plane or boundary."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats, Rows
from linexplorer.engine.design import Design
from linexplorer.engine.solution import LinearSolution
from linexplorer.feedback import Progress, unwatched


def signed_distances(
    solution: LinearSolution,
    design: Design,
    target: NDArray[Any],
    rows: Rows = slice(None),
    standardised: bool = False,
    progress: Progress = unwatched,
    *,
    target_deviation: float = 1.0,
) -> Floats:
    """The distance of each of `rows`, NaN where it is undefined. `target` has every row of `design`.

    Regression: r/√(1 + ‖w‖²), positive above the plane.
    Two classes: (b + wᵀx − cut)/‖w‖, positive on the positive class's side; `target` is not read.
    More: for a row of class k, the least over j ≠ k of (sₖ − sⱼ)/‖wₖ − wⱼ‖.
    `standardised` measures each term, and a regression's target, in standard deviations.
    """
    weights = solution.weights * solution.deviations if standardised else solution.weights
    values = solution.functions(design, rows, progress)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if solution.n_classes == 0:
            rise = target_deviation if standardised else 1.0
            distances = (target[rows] - values[:, 0]) / np.hypot(rise, _length(weights[0]))
        elif solution.n_classes == 2:
            distances = (values[:, 0] - solution.cut) / _length(weights[0])
        else:
            distances = _to_nearest_rival(values, weights, target[rows])
    return np.where(np.isfinite(distances), distances, np.nan)


def _length(vectors: Floats) -> Floats:
    """The norm along the last axis, by a route on which extreme units cannot overflow."""
    return np.asarray(np.hypot.reduce(vectors, axis=-1, initial=0.0))


def _to_nearest_rival(scores: Floats, weights: Floats, target: NDArray[Any]) -> Floats:
    known = target >= 0
    classes = np.where(known, target, 0).astype(np.intp)
    own = scores[np.arange(len(scores)), classes]
    least = np.full(len(scores), np.inf)
    for rival, rival_weights in enumerate(weights):
        # fmin passes over the 0/0 of a row's own class, and of a class identical to it.
        np.fmin(least, (own - scores[:, rival]) / _length(weights - rival_weights)[classes], out=least)
    return np.where(known, least, np.nan)
