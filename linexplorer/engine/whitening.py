"""The rank of the terms, and coordinates in which unpenalised least squares is trivial."""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Floats, Ints
from linexplorer.engine.reduction import Reduction

_RANK_TOLERANCE = 1e-12
# Values are rounded in proportion to their size, not their spread, so x + 1000 depends on x only so far.
_ROUNDING = 4 * np.finfo(float).eps
_MOST_ROUNDING = 1e-7
_INVOLVED = 1e-7


@dataclass(frozen=True, eq=False)
class Whitening:
    root: Floats
    """T, of shape (1 + terms, rank). The weighted centred columns times T are orthonormal, so TTᵀ is the
    coefficients' covariance over σ². Each column's raw coefficients have the least norm possible."""
    coefficients: Floats
    """The centred least-squares coefficients."""
    level: Floats
    """The centred coefficients of the function that is 1 everywhere, again with the least raw norm."""
    dependent: tuple[int, ...]
    condition: float

    @property
    def rank(self) -> int:
        return int(self.root.shape[1])


def whiten(reduction: Reduction) -> Whitening:
    """By the SVD of the factor's centred columns, each of length 1, so that units play no part."""
    factor, scaling = reduction.factor, reduction.scaling
    first = int(reduction.columns.problem.intercept)
    live = np.flatnonzero(scaling.live) + 1
    norms = np.linalg.norm(factor[first:, live], axis=0)
    norms[norms == 0] = 1.0
    unit = factor[first:, live] / norms
    very_wide = len(live) > max(2 * len(unit), 200)
    _, values, right = np.linalg.svd(unit, full_matrices=len(unit) < len(live) and not very_wide)
    values = np.concatenate([values, np.zeros(len(right) - len(values))])

    with np.errstate(divide="ignore", invalid="ignore"):
        offsets = np.abs(scaling.centres / scaling.deviations)[live - 1]
    rounding = np.minimum(_ROUNDING * np.nan_to_num(offsets), _MOST_ROUNDING)
    kept = values > _RANK_TOLERANCE * values.max(initial=0.0) + np.abs(right) @ rounding

    def coefficients_of(directions: Floats) -> Floats:
        """Centred coefficients whose fitted values have mean 0, given rows of `right`."""
        coefficients = np.zeros((factor.shape[1] - 1, len(directions)))
        coefficients[live] = directions.T / norms[:, None]
        if first:
            coefficients[0] = -(factor[0, :-1] @ coefficients) / factor[0, 0]
        return coefficients

    root = coefficients_of(right[kept] / values[kept, None])
    if first:
        root = np.column_stack([np.eye(len(root), 1) / factor[0, 0], root])
    orthonormal = factor[:, :-1] @ root
    coefficients = root @ (factor[:, -1] @ orthonormal)
    coefficients[0] += reduction.columns.shift
    condition = float(values[kept].max() / values[kept].min()) if kept.any() else 1.0
    level = np.eye(len(root), 1)[:, 0] * first
    if kept.sum() == len(live):
        return Whitening(root, coefficients, level, (), condition)

    both = np.column_stack([root, coefficients, level])
    if very_wide:
        both = _within_row_space(reduction, both, orthonormal, live)
        involved = live[1 - np.sum(right[kept] ** 2, axis=0) > 1e-12]
    else:
        null = right[~kept]
        both, involved = _across_null_space(
            reduction, both, coefficients_of(np.where(np.abs(null) > 1e-14, null, 0.0)), live, norms
        )
    return Whitening(both[:, :-2], both[:, -2], both[:, -1], tuple((involved - 1).tolist()), condition)


def _across_null_space(
    reduction: Reduction, coefficients: Floats, null: Floats, live: Ints, norms: Floats
) -> tuple[Floats, Ints]:
    """Move coefficients along the null space to the least raw norm; also, the terms that it involves."""
    to_raw = reduction.columns.basis.to_raw
    raw_null = to_raw(null)
    shares = np.abs(raw_null[live]) * norms[:, None]
    involved = live[(shares > _INVOLVED * shares.max(axis=0)).any(axis=1)]
    if len(involved) < null.shape[1]:  # the largest powers have drowned the others
        involved = live
    rows = np.concatenate([[0], involved])
    orthonormal, triangle = _graded_qr(raw_null[rows])
    # A direction that rounding has made a copy of the others is not moved along.
    distinct = np.diagonal(triangle) != 0
    steps = np.linalg.solve(
        triangle[np.ix_(distinct, distinct)], orthonormal[:, distinct].T @ to_raw(coefficients)[rows]
    )
    return coefficients - null[:, distinct] @ steps, involved


def _within_row_space(reduction: Reduction, coefficients: Floats, orthonormal: Floats, live: Ints) -> Floats:
    """The same, where the null space is too large to write down: project on the span of the rows."""
    basis = reduction.columns.basis
    rows = np.concatenate([[0], live]) if reduction.columns.problem.intercept else live
    span, triangle = _graded_qr(reduction.raw_factor[:, rows].T @ orthonormal)
    raw = np.zeros_like(coefficients)
    raw[rows] = span @ np.linalg.solve(triangle.T, orthonormal.T @ (reduction.factor[:, :-1] @ coefficients))
    return basis.from_raw(raw)


def _graded_qr(matrix: Floats) -> tuple[Floats, Floats]:
    """QR with the largest rows first, which keeps the small ones accurate."""
    order = np.argsort(-np.abs(matrix).max(axis=1, initial=0.0))
    orthonormal, triangle = np.linalg.qr(matrix[order])
    return np.asarray(orthonormal[np.argsort(order)], np.float64), np.asarray(triangle, np.float64)
