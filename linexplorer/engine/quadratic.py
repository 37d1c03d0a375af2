"""The exact minimum of a quadratic plus an L1 term, by an active-set method."""

from collections.abc import Callable
from contextlib import nullcontext

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from linexplorer.arrays import Floats, Ints
from linexplorer.engine.blocks import one_blas_thread
from linexplorer.feedback import Progress, unwatched

_ROUNDING = 16 * np.finfo(float).eps
_SINGULAR = 1e-13
_POLISHING_STEPS = 3
# From here on BLAS uses threads, and SciPy's copy of it would fight numpy's and hold the GIL.
_LARGE = 128
# Sizes at which BLAS would wake its threads for too little work, and wait long for them on a busy machine.
_UNTHREADED = range(64, 1_000)


def minimise_quadratic(
    hessian: Floats, linear: Floats, l1: Floats, start: Floats | None = None, progress: Progress = unwatched
) -> Floats:
    """The w that minimises ½wᵀHw − linearᵀw + Σ l1ⱼ|wⱼ|, with exact zeros.

    H has shape (d, d) and is positive semi-definite; the others have shape (d,), and l1ⱼ may be 0. Where
    the minimum is not unique, this is one of them. A weight whose diagonal entry is 0 stays at 0.

    With the signs of the non-zero weights held, the objective is a quadratic, and one Newton step solves
    it. Weights leave when they reach 0, and enter when their slope exceeds l1ⱼ. Every step descends, so
    no set of signs comes back. It stops when the optimality conditions hold to rounding.
    """
    with one_blas_thread if len(linear) in _UNTHREADED else nullcontext():
        return _descend(hessian, linear, l1, start, progress)


def _descend(hessian: Floats, linear: Floats, l1: Floats, start: Floats | None, progress: Progress) -> Floats:
    size = len(linear)
    roots = np.sqrt(np.maximum(hessian.diagonal(), 0.0))
    usable = roots > 0
    penalised = l1 > 0
    free = usable & ~penalised
    weights = np.zeros(size) if start is None else np.where(usable, start, 0.0)
    rounding = _ROUNDING * (np.abs(linear) + l1)
    full_steps = 0
    for turn in range(100 + 50 * size):
        progress(turn / (turn + 20))
        pull = linear - hessian @ weights
        tolerance = rounding + roots * (_ROUNDING * (roots @ np.abs(weights)))
        signs = np.sign(weights)
        inside = (signs != 0) | free
        active = inside.nonzero()[0]
        if full_steps or not len(active):
            excess = np.abs(pull) - l1 - tolerance
            entering = ((excess > 0) & usable & ~inside).nonzero()[0]
            if len(entering):
                # Letting all in at once would mostly bring in weights that must leave again.
                most = max(8, len(active) // 2)
                if len(entering) > most:
                    entering = entering[np.argsort(-excess[entering] / roots[entering])[:most]]
                signs[entering] = np.sign(pull[entering])
                active = np.concatenate([active, entering])
            elif full_steps >= _POLISHING_STEPS or (np.abs(pull - l1 * signs) <= tolerance)[active].all():
                break
        signs *= penalised
        before = len(active)
        active, block, step = _newton_step(hessian, pull - l1 * signs, weights, signs, active)
        current = weights[active]
        moved = current + step
        if (moved * signs[active] < 0).any():
            slope = (pull - l1 * signs)[active]
            weights[active] = _within_signs(block, slope, current, step, signs[active])
            full_steps = 0
        else:
            weights[active] = moved
            entered = bool((signs[active] * (current == 0)).any())
            if full_steps >= _POLISHING_STEPS and not entered and len(active) < before:
                break  # Only rounding asked for those weights.
            full_steps = 1 if entered else full_steps + 1
    return weights


def _newton_step(
    hessian: Floats, slope: Floats, weights: Floats, signs: Floats, active: Ints
) -> tuple[Ints, Floats, Floats]:
    """The active set without entrants that would move against their sign, its Hessian, and its step."""
    block = hessian.take(active, 0).take(active, 1)
    while len(active):
        step = positive_solver(block)(slope[active])
        keep = (weights[active] != 0) | (step * signs[active] >= 0)
        if keep.all():
            return active, block, step
        active, block = active[keep], block.compress(keep, 0).compress(keep, 1)
    return active, block, np.zeros(0)


def positive_solver(matrix: Floats) -> Callable[[Floats], Floats]:
    """A function that solves `matrix @ x = b`, for a positive semi-definite matrix.

    A singular one gets a trace of ridge. That makes a flat direction a long step, which a bound then stops.
    """
    diagonal = matrix.diagonal()
    damped, damping = matrix, _SINGULAR
    while True:
        lower = _cholesky(damped)
        if lower is not None and (damped is not matrix or (lower.diagonal() ** 2 > damping * diagonal).all()):
            upper = lower.T
            return lambda right: dpotrs(upper, right)[0]
        if damping > 1:
            raise FloatingPointError("The Hessian is not finite and positive semi-definite.")
        damped = matrix + np.diag(np.where(diagonal > 0, damping * diagonal, 1.0))
        damping *= 30


def _cholesky(block: Floats) -> Floats | None:
    if len(block) < _LARGE:
        upper, failed = dpotrf(block.T, clean=0)
        return None if failed else np.asarray(upper.T, dtype=np.float64)
    try:
        return np.asarray(np.linalg.cholesky(block), dtype=np.float64)
    except np.linalg.LinAlgError:
        return None


def _within_signs(block: Floats, slope: Floats, current: Floats, step: Floats, signs: Floats) -> Floats:
    """A lower point along a step that crosses zero, with the weights that crossed put at exactly 0.

    Stopping at the first crossing always descends. A longer step drops many weights at once, if it is lower.
    """
    crossing = ((current + step) * signs < 0).nonzero()[0]
    shares = -current[crossing] / step[crossing]
    order = np.argsort(shares)

    def point(share: float) -> tuple[float, Floats]:
        moved = current + share * step
        moved[crossing[shares <= share]] = 0.0
        change = moved - current
        return float(change @ (0.5 * (block @ change) - slope)), moved

    value, first = point(shares[order[0]])
    count = len(order)
    while count > 1:
        further_value, further = point(shares[order[count - 1]])
        if further_value < value:
            return further
        count //= 2
    return first
