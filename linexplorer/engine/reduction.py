"""The rows of a least-squares problem, reduced once to a factor whose size depends on the terms alone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from linexplorer.arrays import Floats, Mask, Rows
from linexplorer.engine.basis import Basis, middle, sample_of
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks
from linexplorer.engine.problem import Problem
from linexplorer.engine.scaling import Scaling, check_finite, check_size, count_fitted
from linexplorer.feedback import Progress, portion

# A Gram matrix loses as many digits as its condition number has, so beyond this QR takes over.
_GRAM_CONDITION = 1e6
# Centres that were chosen for other rows are given up when they lie this many deviations from the mean.
_STALE_CENTRE = 100.0
_WIDE = 100


@dataclass(frozen=True, eq=False)
class Columns:
    """The matrix A = √u · [1, centred terms, y − shift], made a block of rows at a time."""

    problem: Problem
    basis: Basis
    shift: float

    @classmethod
    def of(cls, problem: Problem) -> "Columns":
        count_fitted(problem)
        check_size(0, len(problem.design.terms))
        with np.errstate(over="ignore", invalid="ignore"):
            basis = Basis.about(problem.design, problem.rows, problem.intercept)
        shift = float(middle(problem.target[sample_of(problem.rows)])) if problem.intercept else 0.0
        return cls(problem, basis, shift)

    @property
    def width(self) -> int:
        return len(self.basis.terms) + 2

    @property
    def block_rows(self) -> int:
        """Tall enough that the blocks' summaries take less room than their rows."""
        return max(block_rows_for(self.width), 2 * self.width)

    def block(self, rows: Rows, weighted: bool = True) -> Floats:
        block = self.basis.block(self.problem.design, rows, spare=1)
        np.subtract(self.problem.target[rows], self.shift, out=block[:, -1])
        if weighted and self.problem.weights is not None:
            block *= np.sqrt(self.problem.weights[rows])[:, None]
        return block

    def misfit(self, coefficients: Floats) -> Floats:
        """The v for which A @ v is √u times the residual, from centred coefficients (1 + terms[, k])."""
        vector = np.concatenate([-coefficients, np.ones((1, *coefficients.shape[1:]))])
        vector[0] += self.shift
        return vector


@dataclass(frozen=True, eq=False)
class Reduction:
    columns: Columns
    factor: Floats
    """F, with FᵀF = AᵀA and zeros below its first entry. So its other rows are those of the centred data."""
    count: int
    grams: dict[int, Floats] = field(default_factory=dict)
    triangles: dict[int, Floats] = field(default_factory=dict)
    """Each block's summary, by its first row."""

    @cached_property
    def raw_factor(self) -> Floats:
        """The factor of √u · [1, raw terms]."""
        return self.columns.basis.from_raw.after(self.factor[:, :-1])

    @cached_property
    def scaling(self) -> Scaling:
        problem, raw = self.columns.problem, self.raw_factor
        root = abs(float(raw[0, 0]))
        means = raw[0, 1:] / raw[0, 0]
        with np.errstate(over="ignore"):
            deviations = np.linalg.norm(raw[1:, 1:], axis=0) / root
        if not problem.intercept:
            # Nothing was centred, so a constant term's spread is rounding and not 0.
            deviations[deviations <= 1e-13 * np.abs(means)] = 0.0
        total = root**2 if problem.weights is not None else float(self.count)
        return Scaling.from_moments(problem, means, deviations, total, self.count)

    @cached_property
    def total_squares(self) -> float:
        """Σu(y − ȳ)², or Σuy² without an intercept."""
        target = self.factor[int(self.columns.problem.intercept) :, -1]
        return float(target @ target)

    @property
    def stale(self) -> bool:
        """Whether some column is so far from centred that a constant term could go unnoticed."""
        if not self.columns.problem.intercept:
            return False
        spread = np.linalg.norm(self.factor[1:, 1:], axis=0)
        return bool((np.abs(self.factor[0, 1:]) > _STALE_CENTRE * spread).any())

    def squared_error(self, coefficients: Floats) -> float:
        """Σur² for centred coefficients."""
        residual = self.factor @ self.columns.misfit(coefficients)
        return float(residual @ residual)


def reduce_rows(problem: Problem, earlier: Reduction | None, progress: Progress) -> Reduction:
    """Reduce the fitted rows. `earlier`, of the same problem on other rows, lends the blocks that match."""
    if earlier is not None:
        columns = replace(earlier.columns, problem=problem)
        changed = problem.rows != earlier.columns.problem.rows
        grams, triangles = (
            _unchanged(parts, changed, columns.block_rows) for parts in (earlier.grams, earlier.triangles)
        )
        reduction = _reduce(columns, grams, triangles, bool(earlier.triangles), progress)
        if not reduction.stale:
            return reduction
    return _reduce(Columns.of(problem), {}, {}, False, progress)


def gram_of(block: Floats) -> Floats:
    return block.T @ block


def triangle_of(block: Floats) -> Floats:
    """R of the block's QR decomposition, with at most as many rows as columns."""
    if block.size < 2**14:
        return np.asarray(np.linalg.qr(block, mode="r"), dtype=np.float64) if len(block) else block
    # Unlike numpy's, this one frees the GIL. Small fits are spared its import.
    from scipy.linalg import qr

    return np.asarray(qr(block, mode="raw", check_finite=False)[1], dtype=np.float64)


def factor_of_gram(gram: Floats) -> Floats | None:
    """The Cholesky factor, or None where it would not be accurate. Columns of zeros stay so."""
    check_finite(gram)
    norms = np.sqrt(gram.diagonal())
    live = np.flatnonzero(norms)
    unit = gram[np.ix_(live, live)] / norms[live] / norms[live, None]
    if len(live) <= _WIDE:
        values = np.linalg.eigvalsh(unit)
        if values[0] * _GRAM_CONDITION < values[-1]:
            return None
    elif not _exceeds(unit, float(np.linalg.norm(unit)) / _GRAM_CONDITION):
        return None
    factor = np.zeros((len(live), len(gram)))
    factor[:, live] = np.linalg.cholesky(unit).T * norms[live]
    return factor


def merge_triangles(triangles: list[Floats], progress: Progress) -> Floats:
    """One triangle for the rows of them all."""
    group = max(2, 2**17 // triangles[0].shape[1] ** 2)
    while len(triangles) > 1:
        progress(1.0)
        triangles = [*triangles[group:], triangle_of(np.concatenate(triangles[:group]))]
    check_finite(triangles[0])
    return triangles[0]


def _exceeds(matrix: Floats, least: float) -> bool:
    """Whether every eigenvalue does, found far sooner than the eigenvalues."""
    try:
        np.linalg.cholesky(matrix - least * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return False
    return True


def _unchanged(parts: dict[int, Floats], changed: Mask, block_rows: int) -> dict[int, Floats]:
    return {start: part for start, part in parts.items() if not changed[start : start + block_rows].any()}


def _reduce(
    columns: Columns,
    grams: dict[int, Floats],
    triangles: dict[int, Floats],
    skip_gram: bool,
    progress: Progress,
) -> Reduction:
    problem = columns.problem
    count = count_fitted(problem)

    def summarise(parts: dict[int, Floats], summary: Callable[[Floats], Floats], step: int) -> list[Floats]:
        starts = [at for at in range(0, len(problem.rows), columns.block_rows) if at not in parts]

        def work(which: slice) -> Floats:
            start = starts[which.start]
            return summary(columns.block(chosen(problem.rows, slice(start, start + columns.block_rows))))

        parts.update(zip(starts, map_blocks(work, len(starts), 1, portion(progress, step, 2)), strict=True))
        return [parts[start] for start in sorted(parts)]

    with np.errstate(over="ignore", invalid="ignore"):
        factor = None
        if count >= columns.width and not skip_gram:
            factor = factor_of_gram(sum(summarise(grams, gram_of, 0), np.zeros(())))
        if factor is None:
            factor = merge_triangles(summarise(triangles, triangle_of, 1), progress)
    return Reduction(columns, factor, count, grams, triangles)
