"""The least sum of check losses, by a primal-dual interior-point method."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.blocks import weighted_gram
from linexplorer.engine.quadratic import positive_solver
from linexplorer.feedback import Progress, portion

_GAP = 1e-12
_PILOT_GAP = 1e-3
_MOST_STEPS = 300
_TO_BOUNDARY = 0.9995
_SHORT_STEP = 0.8
_MOST_REPAIRS = 4


@dataclass(frozen=True, eq=False)
class Program:
    """Minimise Σ max(τᵢrᵢ, (τᵢ − 1)rᵢ) + ½Σ l2ⱼθⱼ², where r = target − matrix·θ."""

    matrix: Floats
    target: Floats
    taus: Floats
    l2: Floats
    spread: float
    """A typical size of the target, above 0."""

    def value(self, theta: Floats) -> float:
        residuals = self.target - self.matrix @ theta
        return float(residuals @ (self.taus - (residuals < 0)) + theta @ (self.l2 * theta) / 2)

    def at(self, rows: Ints) -> "Program":
        matrix = self.matrix.T.take(rows, axis=1).T
        return replace(self, matrix=matrix, target=self.target[rows], taus=self.taus[rows])

    def with_rows(self, matrix: Floats, target: Floats, tau: float) -> "Program":
        return replace(
            self,
            matrix=np.concatenate([self.matrix.T, matrix.T], axis=1).T,
            target=np.concatenate([self.target, target]),
            taus=np.concatenate([self.taus, np.full(len(target), tau)]),
        )


class Optimum(NamedTuple):
    theta: Floats
    converged: bool


def minimise_check_loss(program: Program, l1: Floats, start: Floats, progress: Progress) -> Optimum:
    """Minimise a program whose rows share one τ, plus Σ l1ⱼ|θⱼ|, with exact zeros.

    Only the rows near the optimum decide it. So with many rows, a fit to a sample picks those, and the
    others are summed into one row above and one below (Portnoy and Koenker's method). That sum is a lower
    bound, so the answer is exact once every summed row proves to lie on its side.
    """
    count, size = program.matrix.shape
    band = int((count * size) ** (2 / 3)) + 500
    random = np.random.default_rng(0)
    turn = 0
    while 3 * band < count:
        within = portion(progress, turn, turn + 1)
        sample = program.at(np.sort(random.choice(count, band, replace=False, shuffle=False)))
        share = band / count
        pilot = _interior(replace(sample, l2=share * sample.l2), share * l1, start, _PILOT_GAP, within).theta
        optimum = _near(program, l1, pilot, band, within)
        if optimum is not None:
            return optimum
        band, turn = 2 * band, turn + 1
    return _interior(program, l1, start, _GAP, progress)


def _near(program: Program, l1: Floats, pilot: Floats, band: int, progress: Progress) -> Optimum | None:
    """The optimum from about `band` rows near the pilot fit, or None if too many others cross it."""
    matrix, target = program.matrix, program.target
    residuals = target - matrix @ pilot
    distances = np.abs(residuals) / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-300)
    sides = np.sign(residuals) * (distances > np.partition(distances, band)[band])
    for _ in range(_MOST_REPAIRS):
        groups = np.array([sides > 0, sides < 0], dtype=np.float64)
        near = program.at(np.flatnonzero(sides == 0))
        near = near.with_rows(groups @ matrix, groups @ target, float(program.taus[0]))
        optimum = _interior(near, l1, pilot, _GAP, progress)
        crossed = sides * (target - matrix @ optimum.theta) < -1e-12 * program.spread
        if not crossed.any():
            return optimum if optimum.converged else None
        if np.count_nonzero(crossed) > band:
            break
        sides[crossed] = 0.0
    return None


def _interior(program: Program, l1: Floats, start: Floats, gap: float, progress: Progress) -> Optimum:
    """Mehrotra's predictor and corrector, until the duality gap per row is `gap` of a typical residual.

    Each residual is `above − below`, both positive. Its slope lies between τ − 1 and τ, with `headroom`
    left to the top and `footroom` to the bottom; at the optimum, above·headroom = below·footroom = 0.
    """
    sparse = np.flatnonzero(l1)
    if len(sparse):
        program = program.with_rows(np.diag(2 * l1)[sparse], np.zeros(len(sparse)), 0.5)
    matrix, target, l2 = program.matrix, program.target, program.l2
    count, theta = len(target), start.copy()
    residuals = target - matrix @ theta
    margin = max(0.1 * float(np.abs(residuals).mean()), 1e-4 * program.spread)
    above, below = np.maximum(residuals, 0.0) + margin, np.maximum(-residuals, 0.0) + margin
    headroom, footroom = below / (above + below), above / (above + below)
    # The slopes start out of balance, and each step removes its own share of what is left.
    unbalanced, converged, typical = 1.0, False, margin
    for step in range(_MOST_STEPS):
        slack = float(above @ headroom + below @ footroom) / count
        if slack <= gap * margin:
            typical = max(float(np.median(np.abs(residuals))), 1e-4 * program.spread)
            if converged := slack <= gap * typical and unbalanced <= max(gap, 1e-9):
                break
        high, low = above / headroom, below / footroom
        weights = 1 / (high + low)
        gram = weighted_gram(matrix, weights, portion(progress, step, step + 10))
        solve = positive_solver(gram + np.diag(l2))
        imbalance = (program.taus - headroom) @ matrix - l2 * theta
        lift_above = lift_below = np.zeros(count)
        for correcting in (False, True):
            wanted = residuals - lift_above + lift_below
            d_theta = solve((weights * wanted) @ matrix + imbalance)
            d_slope = weights * (wanted - matrix @ d_theta)
            d_above, d_below = lift_above - above + high * d_slope, lift_below - below - low * d_slope
            primal = _reach(min((d_above / above).min(), (d_below / below).min()))
            dual = _reach(min(-(d_slope / headroom).max(), (d_slope / footroom).min()))
            if correcting and min(primal, dual) < _SHORT_STEP:
                # A short step that ends on the boundary is followed by shorter ones, most of all at extreme τ.
                primal, dual = _SHORT_STEP * primal, _SHORT_STEP * dual
            if l2.any():
                primal = dual = min(primal, dual)
            next_above, next_below = above + primal * d_above, below + primal * d_below
            next_headroom, next_footroom = headroom - dual * d_slope, footroom + dual * d_slope
            if not correcting:
                foreseen = float(next_above @ next_headroom + next_below @ next_footroom) / count
                goal = slack * min(foreseen / slack, 1.0) ** 3
                lift_above = (goal + d_above * d_slope) / headroom
                lift_below = (goal - d_below * d_slope) / footroom
        above, below, headroom, footroom = next_above, next_below, next_headroom, next_footroom
        theta += primal * d_theta
        residuals = target - matrix @ theta
        unbalanced *= 1 - dual
        if slack < 1e-60 * margin:
            break
    if gap > _GAP:
        return Optimum(theta, converged)
    touching = above + below < typical * np.minimum(headroom, footroom)
    zeros = np.zeros(len(theta), dtype=bool)
    zeros[sparse] = touching[count - len(sparse) :]
    return Optimum(_polished(program, theta, touching, zeros, 1e3 * gap * typical * count), converged)


def _reach(steepest: float) -> float:
    """The step that keeps every quantity positive, given the fastest relative fall."""
    return min(1.0, _TO_BOUNDARY / -steepest) if steepest < 0 else 1.0


def _polished(program: Program, theta: Floats, touching: Mask, zeros: Mask, allowance: float) -> Floats:
    """The nearest θ that passes exactly through the touching rows: the vertex, where the optimum is one."""
    exact = np.where(zeros, 0.0, theta)
    rows = np.flatnonzero(touching)
    through = program.at(rows[:: max(1, len(rows) // (50 * len(theta) + 5_000))])
    lengths = np.maximum(np.linalg.norm(through.matrix, axis=1), 1e-300)
    misses = (through.target - through.matrix @ exact) / lengths
    exact[~zeros] += np.linalg.lstsq(through.matrix[:, ~zeros] / lengths[:, None], misses, rcond=1e-10)[0]
    value = program.value(theta)
    return exact if program.value(exact) <= value * (1 + 1e-13) + allowance else theta
