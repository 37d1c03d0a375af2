"""Whether planes can separate the classes, and the planes that do so by the widest margin."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy.linalg

from linexplorer.arrays import Floats
from linexplorer.engine.blocks import one_blas_thread
from linexplorer.engine.coordinates import Coordinates
from linexplorer.engine.inequalities import DenseInequalities, least_shortfall
from linexplorer.engine.likelihood import Likelihood
from linexplorer.engine.margins import MOST_EXPLICIT, all_margins, least_of, pair_matrix, widest
from linexplorer.engine.newton import MOST_DENSE, Descent, minimise
from linexplorer.engine.penalty import Penalty
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.scaled_terms import ScaledTerms
from linexplorer.engine.solution import LinearSolution
from linexplorer.feedback import Progress, portion, unwatched

Separation = Literal["none", "partial", "complete"]


def separability(problem: Problem, progress: Progress = unwatched) -> Separation:
    """Complete if some coefficients put every row strictly on its own side. Partial if none do, but some
    put a row strictly on its own side and no row on the wrong one."""
    return unpenalised(ScaledTerms.of(problem, portion(progress, 0, 2)), portion(progress, 1, 2)).separation


def widest_margin(problem: Problem, progress: Progress = unwatched) -> LinearSolution | None:
    """The least ‖w‖, on the penalised scale, with which every row's class leads by 1, if any does."""
    fit = unpenalised(ScaledTerms.of(problem, portion(progress, 0, 3)), portion(progress, 1, 3))
    return fit.solution(portion(progress, 2, 3)) if fit.separation == "complete" else None


@dataclass(frozen=True, eq=False)
class Unpenalised:
    """Where Newton's method went without a penalty, and what that shows."""

    scaled: ScaledTerms
    coordinates: Coordinates
    descent: Descent
    coefficients: Floats
    """In `coordinates`, as the descent is. Under complete separation, they separate."""
    separation: Separation

    def solution(self, progress: Progress) -> LinearSolution:
        scaled, units = self.scaled, self.coordinates.to_units(self.coefficients)
        converged = self.descent.outcome != "unfinished"
        if self.separation == "complete":
            plain = self.coordinates.likelihood is scaled.likelihood
            start = self.coefficients if plain else scaled.from_units(units)
            with one_blas_thread:
                coefficients, converged = widest(scaled.likelihood, scaled.factors, start, progress)
            units = scaled.to_units(coefficients)
        return scaled.solution(units, Settings(), converged, self.separation, self.coordinates.dependent)


def unpenalised(scaled: ScaledTerms, progress: Progress) -> Unpenalised:
    """Most descents settle the question themselves, by converging or by separating the rows."""
    if scaled.likelihood.size > MOST_DENSE:
        # So many terms usually separate the rows, and a light ridge gets there sooner than none.
        ridge = 5e-5 * scaled.scaling.total_weight * (scaled.factors / np.median(scaled.factors)) ** 2
        descent = minimise(scaled.likelihood, Penalty(0 * ridge, ridge), None, progress, until_separated=True)
        if descent.outcome == "separated":
            return Unpenalised(
                scaled, Coordinates.plain(scaled), descent, descent.point.coefficients, "complete"
            )
    with one_blas_thread:
        coordinates = Coordinates.suiting(scaled, lambda _: progress(0.0))
    likelihood = coordinates.likelihood
    no_penalty = Penalty.none(len(likelihood.terms))
    descent = minimise(likelihood, no_penalty, None, progress)
    coefficients = descent.point.coefficients
    separation: Separation
    if descent.outcome in ("converged", "separated"):
        separation = "none" if descent.outcome == "converged" else "complete"
    elif likelihood.size > MOST_EXPLICIT:
        separation = "partial" if descent.outcome == "unbounded" else "none"
    else:
        with one_blas_thread:
            separation, direction = separating_direction(likelihood, coefficients, progress)
        if separation == "none":
            descent = minimise(likelihood, no_penalty, coefficients, progress, bounded=True)
        coefficients = direction if separation == "complete" else descent.point.coefficients
    return Unpenalised(scaled, coordinates, descent, coefficients, separation)


def separating_direction(
    likelihood: Likelihood, guess: Floats, progress: Progress
) -> tuple[Separation, Floats]:
    """Decide by facial reduction on a working set of pairs, starting with those that `guess` finds hardest.

    If margins of 1 cannot all be reached, the least-squares shortfalls are positive multipliers under which
    their pairs cancel. Those pairs then have margin 0 in any direction that wrongs no row, so the search
    goes on in their null space, which is smaller each time. It ends when all pairs that are still free
    can be made positive, or none is free.
    """
    size, batch = likelihood.size, max(200, 2 * likelihood.size)
    random = np.random.default_rng(0)
    hardness = all_margins(likelihood, guess, progress)
    basis = np.eye(size)
    while basis.shape[1]:
        probes = random.standard_normal((2, basis.shape[1])) @ basis.T
        first, second = (np.abs(all_margins(likelihood, probe, progress)) for probe in probes)
        pinned = np.maximum(first, second) < 1e-9
        if pinned.all():
            break
        pairs = least_of(np.where(pinned, np.inf, hardness), np.inf, batch)
        x = guess.ravel() @ basis if basis.shape[1] < size else np.zeros(size)
        while True:
            matrix = pair_matrix(likelihood, pairs) @ basis
            x, _ = least_shortfall(DenseInequalities(matrix), x, np.zeros(len(x)), progress, enough=0.5)
            shortfalls = 1 - matrix @ x
            if shortfalls.max() >= 0.5:
                break
            margins = np.where(pinned, np.inf, all_margins(likelihood, basis @ x, progress))
            missed = least_of(margins, 0.25, batch)
            if not len(missed):
                return "partial" if pinned.any() else "complete", (basis @ x).reshape(likelihood.shape)
            pairs = np.append(pairs, missed)
        basis = basis @ _null_space(matrix[shortfalls > 1e-3])
    return "none", np.zeros(likelihood.shape)


def _null_space(rows: Floats) -> Floats:
    """Orthonormal columns, at least one fewer than `rows` has."""
    orthogonal, triangle, _ = scipy.linalg.qr(rows.T, pivoting=True, check_finite=False)
    rank = np.count_nonzero(np.abs(np.diag(triangle)) > 1e-10 * max(abs(triangle[0, 0]), 1.0))
    return np.asarray(orthogonal[:, max(int(rank), 1) :])
