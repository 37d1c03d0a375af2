"""The summed logistic and softmax losses, with their derivatives, formed in cache-sized blocks of rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linexplorer.arrays import Floats, Ints, Rows
from linexplorer.engine.blocks import map_blocks
from linexplorer.feedback import Progress, portion

BLOCK_CELLS = 1 << 18
HELD_CELLS = 1 << 23
LARGEST_EXPONENT = 300.0
"""Far enough from overflow that the square of such an exponential is finite too."""


@dataclass(frozen=True, eq=False)
class Point:
    """The loss at some coefficients, of shape (functions, terms)."""

    coefficients: Floats
    loss: float
    gradient: Floats
    hessian: Floats | None
    """Over the flattened coefficients."""
    worst_margin: float
    """The least lead of a row's own class over a rival."""

    @property
    def separates(self) -> bool:
        """Whether every row is on its own side, by more than rounding."""
        return self.worst_margin > 1e-11 * float(np.abs(self.coefficients).sum())


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Σₙ uₙ · −log P(classₙ given termsₙ): one function for two classes, otherwise one for each."""

    terms: Floats
    """Shape (terms, rows), each of root mean square 1 or less. With `intercept`, the first is all ones."""
    classes: Ints
    n_classes: int
    weights: Floats | None
    intercept: bool

    @property
    def shape(self) -> tuple[int, int]:
        return 1 if self.n_classes == 2 else self.n_classes, len(self.terms)

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def n_rows(self) -> int:
        return len(self.classes)

    @cached_property
    def totals(self) -> Floats:
        """The weight of each class."""
        return np.bincount(self.classes, self.weights, self.n_classes).astype(np.float64)

    @cached_property
    def signs(self) -> Floats:
        """Of two classes: +1 for the positive one and −1 for the other."""
        return np.asarray(2.0 * self.classes - 1.0)

    @cached_property
    def reach(self) -> float:
        """A bound on the size of any entry of `terms`."""
        return float(np.sqrt(self.totals.sum() / (1.0 if self.weights is None else self.weights.min())))

    def on(self, rows: Rows) -> "Likelihood":
        weights = None if self.weights is None else self.weights[rows]
        terms = np.ascontiguousarray(self.terms[:, rows])
        return replace(self, terms=terms, classes=self.classes[rows], weights=weights)

    def flat_fit(self) -> Floats:
        """The best coefficients whose weights are all zero."""
        coefficients = np.zeros(self.shape)
        if self.intercept:
            logs = np.log(self.totals)
            coefficients[:, 0] = logs[1] - logs[0] if self.n_classes == 2 else logs - logs.mean()
        return coefficients

    def flat_loss(self) -> float:
        total = self.totals.sum()
        return float(
            self.totals @ np.log(total / self.totals) if self.intercept else total * np.log(self.n_classes)
        )

    def at(self, coefficients: Floats, with_hessian: bool, progress: Progress) -> Point:
        worsts: list[float] = []

        def work(rows: slice) -> Floats:
            terms = self.terms[:, rows]
            loss, slopes, curvatures, worst = self.by_row(coefficients, rows, with_hessian)
            worsts.append(worst)
            hessian = np.zeros(0) if curvatures is None else self._hessian(terms, curvatures).ravel()
            return np.concatenate([[loss], np.ravel(slopes @ terms.T), hessian])

        width = self.size if with_hessian else len(self.terms) + 2 * self.shape[0]
        block_rows = min(max(BLOCK_CELLS // width, 1024), 1 << 15)
        sums = summed(work, self.n_rows, block_rows, self.size ** (1 + with_hessian), progress)
        gradient = sums[1 : 1 + self.size].reshape(self.shape)
        hessian = sums[1 + self.size :].reshape(self.size, self.size) if with_hessian else None
        return Point(coefficients, float(sums[0]), gradient, hessian, min(worsts))

    def by_row(
        self, coefficients: Floats, rows: slice, with_curvatures: bool
    ) -> tuple[float, Floats, Floats | None, float]:
        """The loss of these rows, its slope in each score, the curvatures, and the worst margin.

        Slopes and curvatures have shape (functions, rows). The curvatures are √(u·p(1 − p)) for two
        classes, and √u·p for more.
        """
        scores = coefficients @ self.terms[:, rows]
        weights = None if self.weights is None else self.weights[rows]
        if self.n_classes == 2:
            losses, slopes, curvatures, worst = _binary(scores, self.signs[rows], with_curvatures)
        else:
            losses, slopes, curvatures, worst = _softmax(scores, self.classes[rows], with_curvatures)
        if weights is not None:
            losses *= weights
            slopes *= weights
            if curvatures is not None:
                curvatures *= np.sqrt(weights)
        return float(losses.sum()), slopes, curvatures, worst

    def _hessian(self, terms: Floats, curvatures: Floats) -> Floats:
        stacked = (curvatures[:, None, :] * terms).reshape(self.size, -1)
        # For a few terms, BLAS's symmetric product is slower than its plain one.
        product = stacked @ (stacked.copy() if self.size < 32 else stacked).T
        if self.n_classes == 2:
            return product
        blocks = -product.reshape(self.shape * 2)
        own = np.arange(self.n_classes)
        # p(1 − p) is taken as p times the others' sum, which does not cancel when p is nearly 1.
        blocks[own, :, own, :] = 0.0
        blocks[own, :, own, :] = -blocks.sum(axis=2)
        return blocks.reshape(self.size, self.size)


def summed(
    work: Callable[[slice], Floats], n_rows: int, block_rows: int, cells: int, progress: Progress
) -> Floats:
    """The sum of `work` over the blocks of rows, holding only so many of its results, of `cells` each."""
    span = block_rows * max(HELD_CELLS // cells, 4)
    starts, total = range(0, n_rows, span), np.zeros(())
    for done, start in enumerate(starts):

        def shifted(rows: slice, by: int = start) -> Floats:
            return work(slice(rows.start + by, rows.stop + by))

        report = portion(progress, done, len(starts))
        total = sum(map_blocks(shifted, min(span, n_rows - start), block_rows, report), total)
    return total


def _binary(
    scores: Floats, signs: Floats, with_curvatures: bool
) -> tuple[Floats, Floats, Floats | None, float]:
    margins = np.multiply(scores, signs, out=scores)
    worst = float(margins.min())
    odds = np.negative(margins)
    if worst < -LARGEST_EXPONENT:
        np.minimum(odds, LARGEST_EXPONENT, out=odds)
    np.exp(odds, out=odds)
    losses = np.log1p(odds)
    if worst < -LARGEST_EXPONENT:
        np.maximum(losses, -margins, out=losses)
    minus_total = np.subtract(-1.0, odds, out=margins)
    curvatures = np.sqrt(odds) / -minus_total if with_curvatures else None
    odds /= minus_total
    odds *= signs
    return losses, odds, curvatures, worst


def _softmax(
    scores: Floats, classes: Ints, with_curvatures: bool
) -> tuple[Floats, Floats, Floats | None, float]:
    # The own class is kept apart from its rivals, so that a tiny loss or slope keeps all its digits.
    own = classes, np.arange(len(classes))
    scores -= scores[own]
    scores[own] = -np.inf
    threat = scores.max(axis=0)
    shift = np.maximum(threat, 0.0)
    scores -= shift
    shares = np.exp(scores, out=scores)
    rivals, mine = shares.sum(axis=0), np.exp(-shift)
    losses = shift + np.log1p(rivals + (mine - 1.0))
    total = rivals + mine
    shares /= total
    curvatures = None
    if with_curvatures:
        curvatures = shares.copy()
        curvatures[own] = mine / total
    shares[own] = -rivals / total
    return losses, shares, curvatures, -float(threat.max())
