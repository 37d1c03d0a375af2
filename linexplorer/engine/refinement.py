"""Iterative refinement of least squares, with residuals in twice the working precision.

A number is a pair (high, low) of doubles whose sum it is; the operations are Dekker's and Knuth's.
`longdouble` would not do, as it is plain double on Windows and Apple silicon.
"""

from fractions import Fraction

import numpy as np

from linexplorer.arrays import Floats, Rows
from linexplorer.engine.basis import Basis
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks
from linexplorer.engine.reduction import Columns
from linexplorer.engine.whitening import Whitening
from linexplorer.feedback import Progress, portion

Pair = tuple[Floats, Floats]

_MOST_STEPS = 4


def refine(columns: Columns, whitening: Whitening, progress: Progress) -> tuple[Floats, Floats, float]:
    """The centred coefficients, the raw ones and Σur², for terms of full rank.

    Each step solves for the error from the gradient, and gains about as many digits as the factor has. It
    stops when the raw coefficients, which are converted in exact arithmetic, no longer change.
    """
    problem, root = columns.problem, whitening.root
    centred: Pair = whitening.coefficients, np.zeros(len(root))
    raw, squares = columns.basis.to_raw(centred[0]), 0.0

    def work(block: slice) -> Pair:
        return _gradient(columns, chosen(problem.rows, block), centred)

    for step in range(_MOST_STEPS):
        block_rows = block_rows_for(8 * columns.width)
        parts = map_blocks(work, len(problem.rows), block_rows, portion(progress, step, _MOST_STEPS))
        highs, lows = zip(*parts, strict=True)
        gradient = np.add(*_total((np.array(highs), np.array(lows))))
        error = gradient[:-1] @ root
        squares = max(float(gradient[-1] - error @ error), 0.0)
        centred = _two_sum(centred[0], centred[1] + root @ error)
        before, raw = raw, _exactly_raw(columns.basis, centred)
        if (np.abs(raw - before) <= 1e-14 * np.abs(raw)).all():
            break
    # What is left of an exact zero, beside the digits that were worked with.
    raw[np.abs(raw) < 1e-28 * np.abs(columns.basis.to_raw(root)).sum(axis=1) * _size(columns)] = 0.0
    return centred[0], raw, squares


def _size(columns: Columns) -> float:
    problem = columns.problem
    weights = 1.0 if problem.weights is None else np.sqrt(problem.weights[problem.rows])
    return float(np.linalg.norm(problem.target[problem.rows] * weights))


def _gradient(columns: Columns, rows: Rows, coefficients: Pair) -> Pair:
    """Σur·z for each centred column z, then Σur²."""
    problem = columns.problem
    terms = _terms(columns, rows)
    fitted = _total(_transposed(_times(terms, coefficients)))
    high, low = _two_sum(problem.target[rows].astype(np.float64), -fitted[0])
    high, low = _two_sum(high, low - fitted[1])
    weighted = residual = high[:, None], low[:, None]
    if problem.weights is not None:
        weighted = _times(residual, (problem.weights[rows][:, None], np.zeros(1)))
    return _total(_times((np.hstack([terms[0], residual[0]]), np.hstack([terms[1], residual[1]])), weighted))


def _terms(columns: Columns, rows: Rows) -> Pair:
    """`Basis.block` without its rounding."""
    basis = columns.basis
    sources = [source[rows] for source in columns.problem.design.sources]
    high = np.ones((len(sources[0]), 1 + len(basis.terms)), order="F")
    low = np.zeros_like(high)
    for depth in range(max(map(len, basis.terms), default=0)):
        values, centres = np.ones_like(high), np.zeros(high.shape[1])
        for index, term in enumerate(basis.terms):
            if depth < len(term):
                at, level = term[depth]
                values[:, index + 1] = sources[at] if level is None else sources[at] == level
                if level is None and basis.centred[index]:
                    centres[index + 1] = basis.centres[at]
        factor = _two_sum(values, -centres)
        high, low = _times((high, low), factor) if depth else factor
    high, rest = _two_sum(high, -np.concatenate([[0.0], basis.shifts]))
    return _two_sum(high, low + rest)


def _exactly_raw(basis: Basis, centred: Pair) -> Floats:
    values = [Fraction(high) + Fraction(low) for high, low in zip(*centred, strict=True)]
    raw = list(values)
    raw[0] -= sum(Fraction(shift) * value for shift, value in zip(basis.shifts, values[1:], strict=True))
    for lower, term, multiple in basis.expansion([Fraction(-centre) for centre in basis.centres]):
        raw[lower] += multiple * values[term]
    return np.array([float(value) for value in raw])


def _two_sum(left: Floats, right: Floats) -> Pair:
    total = left + right
    taken = total - left
    return total, (left - (total - taken)) + (right - taken)


def _halves(values: Floats) -> Pair:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high


def _times(left: Pair, right: Pair) -> Pair:
    product = left[0] * right[0]
    (a, b), (c, d) = _halves(left[0]), _halves(right[0])
    error = ((a * c - product) + a * d + b * c) + b * d
    return product, error + (left[0] * right[1] + left[1] * right[0])


def _transposed(pair: Pair) -> Pair:
    return pair[0].T, pair[1].T


def _total(pair: Pair) -> Pair:
    """The sum down the first axis, by halving."""
    high, low = pair[0], pair[1].sum(axis=0)
    while len(high) > 1:
        half = len(high) // 2
        summed, errors = _two_sum(high[:half], high[half : 2 * half])
        high, low = np.concatenate([summed, high[2 * half :]]), low + errors.sum(axis=0)
    return high.sum(axis=0), low
