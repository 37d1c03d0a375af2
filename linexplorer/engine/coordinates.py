"""Well-conditioned coordinates for an unpenalised classifier, as a Hessian squares its terms' condition."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linexplorer.arrays import Floats, Rows
from linexplorer.engine.design import Design
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.likelihood import Likelihood
from linexplorer.engine.scaled_terms import ScaledTerms, gathered
from linexplorer.feedback import Progress

SAMPLE_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Coordinates:
    likelihood: Likelihood
    at: Callable[[Design, Rows], Floats]
    """What the coefficients multiply at any rows, of shape (coefficients, rows)."""
    to_units: Callable[[Floats], Floats]
    """From coefficients, along the last axis, to the (b, w) of least norm in the data's units."""
    dependent: tuple[int, ...] = ()

    @classmethod
    def plain(cls, scaled: ScaledTerms) -> "Coordinates":
        return cls(scaled.likelihood, scaled.at, scaled.to_units)

    @classmethod
    def suiting(cls, scaled: ScaledTerms, progress: Progress) -> "Coordinates":
        """The scaled terms where they will do, and otherwise the orthonormal ones of least squares."""
        likelihood, problem = scaled.likelihood, scaled.problem
        if len(likelihood.terms) <= min(likelihood.n_rows, 1000):
            sample = np.ascontiguousarray(likelihood.terms[:, :: likelihood.n_rows // SAMPLE_ROWS + 1])
            eigenvalues = np.linalg.eigvalsh(sample @ sample.T)
            if eigenvalues[0] > 1e-6 * eigenvalues[-1]:
                return cls.plain(scaled)
        squares = LeastSquares(replace(problem, target=problem.target.astype(np.float64), n_classes=0))
        whitening, basis = squares.whitening(progress), squares.reduction().columns.basis
        root = whitening.root * np.sqrt(scaled.scaling.total_weight)
        if problem.intercept:
            root[:, 0] *= np.sign(squares.reduction().factor[0, 0])  # so that the first term is 1, not −1

        def at(design: Design, rows: Rows) -> Floats:
            return np.asarray(root.T @ basis.block(design, rows).T)

        def to_units(coefficients: Floats) -> Floats:
            raw = basis.to_raw(root @ coefficients.reshape(-1, whitening.rank).T)
            return raw.T.reshape(*coefficients.shape[:-1], -1) + 0.0

        terms = gathered(problem, at, whitening.rank, progress)
        return cls(replace(likelihood, terms=terms), at, to_units, whitening.dependent)
