"""How much the other terms inflate each coefficient's variance."""

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, unwatched


def variance_inflation(solver: Solver, progress: Progress = unwatched) -> Floats:
    """1/(1 − R²) of each term on the others, with the row weights; uncentred without an intercept.

    Shape (terms,). It is infinite for a dependent term, and NaN for a constant one.
    """
    plain = solver if isinstance(solver, LeastSquares) else LeastSquares(solver.problem)
    reduction, whitening = plain.reduction(progress), plain.whitening(progress)
    lengths = np.linalg.norm(reduction.raw_factor[int(solver.problem.intercept) :, 1:], axis=0)
    errors = np.linalg.norm(reduction.columns.basis.to_raw(whitening.root)[1:], axis=1)
    inflation: Floats = np.maximum((lengths * errors) ** 2, 1.0)
    inflation[list(whitening.dependent)] = np.inf
    inflation[list(reduction.scaling.constant)] = np.nan
    return inflation
