"""Proximal Newton's method for a logistic or softmax loss plus a penalty."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.blocks import one_blas_thread
from linexplorer.engine.conjugate import MatrixFreeSteps, Step
from linexplorer.engine.likelihood import Likelihood, Point
from linexplorer.engine.penalty import Penalty
from linexplorer.engine.quadratic import minimise_quadratic
from linexplorer.feedback import Progress

MOST_STEPS = 200
MOST_DENSE = 1000
MOST_DENSE_L1 = 250
"""Beyond these numbers of coefficients, no Hessian is formed."""
MOST_RESCUED = 2000
PATIENCE = 40
"""Up to `MOST_RESCUED` coefficients, a Hessian is formed after all if so many steps have not sufficed."""
CHEAP_HESSIAN = 2e5
"""Rows × coefficients², below which every step forms a new Hessian."""
SAMPLE_ROWS = 25_000


@dataclass(frozen=True, eq=False)
class Descent:
    point: Point
    """Its Hessian, if any, is good enough to start from but not to report."""
    outcome: Literal["converged", "separated", "unbounded", "unfinished"]
    """Here "separated" proves complete separation. "unbounded" says that the loss has settled but the
    coefficients have not. Without a penalty, "converged" proves that the classes overlap."""


def minimise(
    likelihood: Likelihood,
    penalty: Penalty,
    start: Point | Floats | None,
    progress: Progress,
    *,
    bounded: bool = False,
    until_separated: bool = False,
) -> Descent:
    """Minimise the loss plus the penalty, from coefficients or from a point of an earlier descent.

    Each step minimises the quadratic model plus the L1 part, and is halved until the objective falls. A
    Hessian is kept, with BFGS corrections, for as long as each step is much shorter than the last. The
    descent stops when the estimated error is below 1e-8 of the largest coefficient (1e-7 without a
    Hessian). With no penalty it watches for separation, unless the optimum is known to be `bounded`.
    """
    # On a busy machine, BLAS's own threads make these many small products tens of times slower.
    with one_blas_thread:
        return _descend(
            likelihood, penalty, start, progress, penalty.is_none and not bounded, until_separated
        )


def _descend(
    likelihood: Likelihood,
    penalty: Penalty,
    start: Point | Floats | None,
    progress: Progress,
    watchful: bool,
    until_separated: bool,
) -> Descent:
    dense = likelihood.size <= (MOST_DENSE_L1 if penalty.l1.any() else MOST_DENSE)
    matrix_free = None if dense else MatrixFreeSteps(likelihood, penalty)
    always_fresh = likelihood.n_rows * likelihood.size**2 < CHEAP_HESSIAN
    total = float(likelihood.totals.sum())
    point, fresh = _starting_point(likelihood, penalty, start, dense, progress)
    last_length = 0.0
    for count in range(MOST_STEPS):

        def report(share: float, done: int = count) -> None:
            progress((done + share) / (done + share + 4))

        report(0.0)
        if not dense and count == PATIENCE and likelihood.size <= MOST_RESCUED:
            point = likelihood.at(point.coefficients, True, report)
            dense, fresh, matrix_free = True, True, None
        if (watchful or until_separated) and point.separates:
            return Descent(point, "separated")
        here = point.coefficients
        slope = point.gradient + 2 * penalty.l2 * here
        if matrix_free is None:
            proposal, energy, solved = _trusted_step(point, slope, penalty, report)
        else:
            proposal, energy, solved = matrix_free.step(here, slope, report)
        proposal = penalty.centred(proposal)
        step = proposal - here
        length, largest = float(np.abs(step).max()), max(float(np.abs(proposal).max()), 1e-6)
        objective = point.loss + penalty.of(here)
        shrinkage = length / last_length if last_length else 0.1
        if not dense:
            settled = length * (np.clip(shrinkage, 0.1, 1) if solved else 100) <= 1e-7 * largest
        elif fresh:
            settled = length * min(1.0, 10 * length) <= 1e-9 * largest
        else:
            settled = length * np.clip(shrinkage, 0.02, 1) <= 1e-8 * largest
        settled = settled or (solved and energy <= 1e-20 * objective)  # only rounding, along a flat direction
        breach = np.abs(penalty.steepest(here, slope)).max()
        settled = settled and breach <= (1e-4 if dense else 1e-7) * total
        # Among equally good lasso fits, the steps may wander although the conditions hold.
        settled = settled or breach < min(1e-5 * penalty.l1.max(), 1e-12 * total)
        exact = fresh or not dense
        if watchful:
            # A true Newton step that moves no margin by 1 leaves positive multipliers that balance the
            # rows, and by Stiemke's lemma there is then no separating direction.
            proved = exact and 4 * likelihood.reach * np.abs(step).sum(axis=1).max() < 1
            if exact and not proved and energy < 1e-9 * total / likelihood.n_rows + 1e-13 * objective:
                return Descent(point, "unbounded")
            settled = settled and proved
        if settled:
            return Descent(_extrapolated(point, proposal), "converged")
        slow = shrinkage > 0.1
        closing = watchful and length < 1e-4 * largest
        refresh = dense and (always_fresh or slow or closing or length > 0.3 * max(largest, 1.0))
        found = _search(likelihood, penalty, point, proposal, slope, refresh, report)
        if found is None:
            if exact:
                return Descent(point, "unfinished")
            found, refresh = likelihood.at(here, True, report), True
        point = found if refresh or not dense else _with_secant_hessian(point, found)
        fresh, last_length = refresh, length
    return Descent(point, "unfinished")


def _starting_point(
    likelihood: Likelihood, penalty: Penalty, start: Point | Floats | None, dense: bool, progress: Progress
) -> tuple[Point, bool]:
    """The better of `start` and the flat fit, and whether its Hessian is its own."""

    def report(share: float) -> None:
        progress(0.0)

    if start is None and dense and likelihood.n_rows > 4 * SAMPLE_ROWS:
        start = _from_sample(likelihood, penalty, report)
    fresh = not isinstance(start, Point) or start.hessian is None
    if isinstance(start, Point) and dense and fresh:
        start = start.coefficients
    if isinstance(start, np.ndarray):
        start = likelihood.at(start, dense, report)
    if start is not None and start.loss + penalty.of(start.coefficients) <= likelihood.flat_loss() * (
        1 + 1e-9
    ):
        return start, fresh
    return likelihood.at(likelihood.flat_fit(), dense, report), True


def _from_sample(likelihood: Likelihood, penalty: Penalty, progress: Progress) -> Point | None:
    """Take the first, long steps on a sample of the rows, and borrow its Hessian."""
    rows = np.sort(np.random.default_rng(0).integers(likelihood.n_rows, size=SAMPLE_ROWS))
    sample = likelihood.on(rows)
    if not sample.totals.all():
        return None
    share = sample.totals.sum() / likelihood.totals.sum()
    # A light ridge, as the sample may be separable where the whole is not.
    ridge = 0.01 * sample.totals.sum() / SAMPLE_ROWS
    rough = minimise(sample, Penalty(penalty.l1 * share, penalty.l2 * share + ridge), None, progress).point
    assert rough.hessian is not None
    hessian = (rough.hessian + 2 * ridge * np.eye(likelihood.size)) / share
    return replace(likelihood.at(penalty.centred(rough.coefficients), False, progress), hessian=hessian)


def _trusted_step(point: Point, slope: Floats, penalty: Penalty, progress: Progress) -> Step:
    """Rows far on the wrong side have slope but no curvature, so a step that they fling away is damped."""
    here = point.coefficients
    step, radius = _dense_step(point, slope, penalty, 0.0, progress), 2 + 2 * float(np.linalg.norm(here))
    if np.linalg.norm(step.proposal - here) <= radius:
        return step
    damping = float(np.linalg.norm(penalty.steepest(here, slope))) / radius
    return _dense_step(point, slope, penalty, damping, progress)


def _dense_step(point: Point, slope: Floats, penalty: Penalty, damping: float, progress: Progress) -> Step:
    """The exact minimiser of the model."""
    assert point.hessian is not None
    functions, terms = slope.shape
    here, hessian = point.coefficients.ravel(), point.hessian.copy()
    diagonal = np.einsum("ii->i", hessian)
    sparse = bool(penalty.l1.any())
    # Damping moves no fixed point, and keeps dependent terms from making the model singular.
    diagonal += (1e-10 if sparse else 1e-15) * diagonal.max() * np.tile(penalty.l2 == 0, functions) + 1e-300
    diagonal += np.tile(2 * penalty.l2 + damping, functions)
    if functions > 1:
        # The loss is flat where all classes shift together; stiffen those directions that stay at zero.
        stiffness = diagonal.reshape(functions, terms).mean(axis=0) * (penalty.l1 == 0) / functions
        hessian.reshape(slope.shape * 2)[:, np.arange(terms), :, np.arange(terms)] += stiffness[:, None, None]
    if sparse:
        l1 = np.tile(penalty.l1, functions)
        proposal = minimise_quadratic(hessian, hessian @ here - slope.ravel(), l1, here, progress)
    else:
        try:
            proposal = here - np.linalg.solve(hessian, slope.ravel())
        except np.linalg.LinAlgError:
            proposal = here - np.linalg.lstsq(hessian, slope.ravel())[0]
    step = proposal - here
    return Step(proposal.reshape(slope.shape), abs(float(step @ hessian @ step)), not damping)


def _search(
    likelihood: Likelihood,
    penalty: Penalty,
    point: Point,
    proposal: Floats,
    slope: Floats,
    with_hessian: bool,
    progress: Progress,
) -> Point | None:
    """Halve the step until the objective falls by a share of what the model promised."""
    here = point.coefficients
    promised = float(np.sum(slope * (proposal - here) + penalty.l1 * (np.abs(proposal) - np.abs(here))))
    objective = point.loss + penalty.of(here)
    for halvings in range(40):
        found = likelihood.at(proposal, with_hessian, progress)
        # The last term lets the final steps, whose gain is below rounding, through.
        if found.loss + penalty.of(proposal) <= objective + 0.2 * promised / 2**halvings + 1e-13 * objective:
            return found
        proposal = (here + proposal) / 2
    return None


def _with_secant_hessian(old: Point, new: Point) -> Point:
    assert old.hessian is not None
    step, change = (new.coefficients - old.coefficients).ravel(), (new.gradient - old.gradient).ravel()
    expected, hessian = old.hessian @ step, old.hessian
    if step @ expected > 0 and 0.1 < (step @ change) / (step @ expected) < 10:
        hessian = hessian + np.outer(change, change / (step @ change))
        hessian -= np.outer(expected, expected / (step @ expected))
    return replace(new, hessian=hessian)


def _extrapolated(point: Point, coefficients: Floats) -> Point:
    """The point after a last step so short that the quadratic model saves a pass over the rows."""
    step = coefficients - point.coefficients
    change = 0.0 if point.hessian is None else (point.hessian @ step.ravel()).reshape(step.shape)
    loss = point.loss + float(np.sum(step * (point.gradient + change / 2)))
    return replace(point, coefficients=coefficients, loss=loss, gradient=point.gradient + change)
