"""Margins, which are the leads of each row's own class over its rivals, and the widest least margin."""

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.blocks import map_blocks
from linexplorer.engine.inequalities import (
    PANEL,
    DenseInequalities,
    Inequalities,
    least_shortfall,
    solve_positive,
)
from linexplorer.engine.likelihood import BLOCK_CELLS, Likelihood
from linexplorer.feedback import Progress

MOST_EXPLICIT = 1000
"""Beyond this many coefficients, the margins' matrix is not written out."""
MOST_IN_KERNEL = 10_000


def all_margins(likelihood: Likelihood, coefficients: Floats, progress: Progress) -> Floats:
    """One margin for each row and rival: pair r·(classes − 1) + j is row r against its jth next class."""
    count = likelihood.n_classes

    def work(rows: slice) -> Floats:
        scores = coefficients.reshape(likelihood.shape) @ likelihood.terms[:, rows]
        if count == 2:
            return np.asarray(scores[0] * likelihood.signs[rows])
        turned = np.take_along_axis(scores.T, (likelihood.classes[rows, None] + np.arange(count)) % count, 1)
        return np.ravel(turned[:, :1] - turned[:, 1:])

    block_rows = max(BLOCK_CELLS // (len(likelihood.terms) + count), 2048)
    return np.concatenate(map_blocks(work, likelihood.n_rows, block_rows, lambda _: progress(0.0)))


def pair_matrix(likelihood: Likelihood, pairs: Ints) -> Floats:
    """The matrix that turns flattened coefficients into these pairs' margins."""
    rows, contrasts = _contrasts(likelihood, pairs)
    return (contrasts[:, :, None] * likelihood.terms[:, rows].T[:, None, :]).reshape(len(pairs), -1)


def least_of(margins: Floats, below: float, most: int) -> Ints:
    """The pairs whose margin is under `below`, or the `most` least of them."""
    pairs = np.flatnonzero(margins < below)
    return pairs if len(pairs) <= most else pairs[np.argpartition(margins[pairs], most)[:most]]


def widest(
    likelihood: Likelihood, factors: Floats, separating: Floats, progress: Progress
) -> tuple[Floats, bool]:
    """Minimise ‖factors·θ‖² with every margin at least 1, from coefficients that separate the classes.

    The squared shortfalls of a working set of pairs are penalised ever more heavily, until none of all
    the pairs falls short by 1e-8. Returns θ, scaled to a least margin of 1, and whether that was reached.
    """
    costs = np.tile(factors**2, likelihood.shape[0])
    margins = all_margins(likelihood, separating, progress)
    batch = max(200, 3 * likelihood.size)
    pairs = least_of(margins, np.inf, batch)
    x = separating.ravel() / np.quantile(np.abs(margins[pairs]), 0.1)
    # The shortfalls sum to softness·‖w‖². Starting any harder makes pairs enter a few at a time.
    softness = max(likelihood.size / 5, 1.0) / float(costs @ x**2)
    settled, least, before = False, 0.0, 0.0
    for _ in range(100):
        system: Inequalities
        if likelihood.size <= MOST_EXPLICIT:
            system = DenseInequalities(pair_matrix(likelihood, pairs))
        else:
            system = _KernelInequalities(likelihood, pairs)
        try:
            x, solved = least_shortfall(system, x, softness * costs, progress)
        except (MemoryError, np.linalg.LinAlgError):
            break
        margins = all_margins(likelihood, x, progress)
        least = margins.min()
        stalled = 1e-6 > 1 - least > (1 - before) / 2  # rounding, which no harder penalty removes
        if stalled or least > 1 - 1e-8 - 1e-13 * np.abs(x).sum():
            settled = solved
            break
        margins[pairs] = np.inf
        missed = least_of(margins, 1 - 1e-9, batch)
        if len(missed):
            pairs = np.append(pairs, missed)
        else:
            before = least
            softness *= 0.1 if least < 0.9 else 1e-2 if least < 0.999 else 5e-9 / (1 - least)
    if least <= 0:
        x, least = separating.ravel(), np.abs(all_margins(likelihood, separating, progress)).min()
    coefficients = x.reshape(likelihood.shape) / least
    return coefficients - coefficients.mean(axis=0) if likelihood.n_classes > 2 else coefficients, settled


def _contrasts(likelihood: Likelihood, pairs: Ints) -> tuple[Ints, Floats]:
    """Each pair's row, and its margin as a combination of the functions: shape (pairs, functions)."""
    count = likelihood.n_classes
    rows, turns = np.divmod(pairs, count - 1)
    if count == 2:
        return rows, likelihood.signs[rows, None]
    own, identity = likelihood.classes[rows], np.eye(count)
    return rows, identity[own] - identity[(own + turns + 1) % count]


class _KernelInequalities:
    """Margins of at least 1, where the coefficients are too many to write out a matrix.

    A step is found in the dual, with one unknown for each pair that falls short.
    """

    def __init__(self, likelihood: Likelihood, pairs: Ints) -> None:
        self.likelihood, self.pairs = likelihood, pairs

    def times(self, x: Floats) -> Floats:
        return all_margins(self.likelihood, x, lambda _: None)[self.pairs]

    def step(self, active: Mask, shortfalls: Floats, x: Floats, ridge: Floats, progress: Progress) -> Floats:
        here, costs = x.reshape(self.likelihood.shape), ridge[: len(self.likelihood.terms)]
        free = costs == 0
        if not active.any():
            return np.ravel(-here * ~free)
        if len(shortfalls) > MOST_IN_KERNEL:
            raise MemoryError
        rows, contrasts = _contrasts(self.likelihood, self.pairs[active])
        roots = np.sqrt(costs[~free])
        terms = np.ascontiguousarray(self.likelihood.terms[:, rows][~free].T / roots)
        kernel = np.zeros((len(rows), len(rows)))
        for start in range(0, len(rows), PANEL):
            progress(0.0)
            panel, upto = slice(start, start + PANEL), slice(start + PANEL)
            np.multiply(
                terms[panel] @ terms[upto].T, contrasts[panel] @ contrasts[upto].T, out=kernel[panel, upto]
            )
        np.einsum("ii->i", kernel)[:] += 1.0
        wanted = 1 - contrasts @ here[:, free].sum(axis=1)
        solved = solve_positive(kernel, np.column_stack([wanted, contrasts]), progress)
        multipliers, step = solved[:, 0], np.zeros_like(here)
        if free.any():
            # The intercepts cost nothing, so they move until the multipliers balance in every class.
            balance = contrasts.T @ solved
            shift = np.linalg.lstsq(balance[:, 1:], balance[:, 0], rcond=1e-10)[0]
            multipliers, step[:, 0] = multipliers - solved[:, 1:] @ shift, shift
        step[:, ~free] = (contrasts.T * multipliers) @ terms / roots - here[:, ~free]
        return step.ravel()
