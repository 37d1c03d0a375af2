"""Newton steps without a Hessian, for logistic and softmax models with thousands of coefficients."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats, Mask
from linexplorer.engine.likelihood import Likelihood
from linexplorer.engine.penalty import Penalty
from linexplorer.feedback import Progress

Singles = NDArray[np.float32]
Operator = Callable[[Floats], Floats]

BLOCK_CELLS = 1 << 20
MOST_PRECONDITIONED = 1000
"""Beyond this many terms, the preconditioner is only a diagonal."""
MOST_ITERATIONS = 150
MOST_CORRECTIONS = 10
SLOW_ITERATIONS = 15
"""A step that takes this many products has earned a better preconditioner."""


class Step(NamedTuple):
    proposal: Floats
    energy: float
    """About twice the fall in the objective that the model expects."""
    solved: bool = True
    """False if the model's minimum may lie much further on."""


class MatrixFreeSteps:
    """Minimises the quadratic model by preconditioned conjugate gradients, ever more exactly.

    Under an L1 penalty only a working set moves: the non-zero coefficients, and the zeros that pull
    hardest. Their signs are held; those that cross zero stay there while the rest are solved again.
    """

    def __init__(self, likelihood: Likelihood, penalty: Penalty) -> None:
        self._likelihood, self._penalty = likelihood, penalty
        self._first_norm = 0.0
        self._caution = 1.0
        self._blocks: tuple[Mask, list[Singles]] | None = None
        self._kept: list[Floats] = []
        self._kept_for = 0.0
        self._products = 0

    def step(self, here: Floats, slope: Floats, progress: Progress) -> Step:
        """`slope` is the gradient of the loss and the L2 part."""
        l1, steepest = self._penalty.l1, self._penalty.steepest(here, slope)
        norm = float(np.linalg.norm(steepest))
        if norm == 0:
            return Step(here, 0.0)
        self._first_norm = self._first_norm or norm
        forcing = float(np.clip(np.sqrt(norm / self._first_norm), 0.01, 0.3))
        free = _working_set(here, steepest, l1)
        terms = np.asarray(free.any(axis=0))
        curvature = _Curvature(self._likelihood, here, self._single_terms(terms, progress), progress)
        start, steepest, free = here[:, terms], steepest[:, terms], free[:, terms]
        signs = np.where(start != 0, np.sign(start), -np.sign(steepest)) * (l1[terms] > 0)
        # Damping that fades with the gradient keeps early steps short along nearly flat directions.
        damping = max(self._caution * min(norm / self._first_norm, 1.0), 1e-13) * curvature.typical
        ridge = 2 * self._penalty.l2[terms] + damping * (l1[terms] > 0 if l1.any() else self._penalty.is_none)
        inverses = self._inverses(curvature, free, ridge)
        balanced = len(free) > 1 and not l1.any()

        self._products = 0

        def times(direction: Floats) -> Floats:
            self._products += 1
            return curvature.times(direction) + ridge * direction

        def precondition(values: Floats) -> Floats:
            guess = _preconditioned(inverses, values, free)
            # Blocks by class would not keep each term's weights summing to zero.
            return guess - guess.mean(axis=0) if balanced else guess

        goal = forcing**2 * float(np.sum(steepest * precondition(steepest)))
        move, residual = np.zeros_like(start), -steepest
        best, least, first, settled = move, 0.0, None, False
        corrections = 0
        while corrections < MOST_CORRECTIONS:
            change, residual, solved = _conjugate_gradients(times, precondition, residual, goal)
            move = move + change
            first = move.copy() if first is None else first
            crossed = (start + move) * signs < 0
            if crossed.any():
                move[crossed] = -start[crossed]
                residual = -steepest - times(move)
                inverses = [_without(*each) for each in zip(inverses, crossed, free, strict=True)]
                free = free & ~crossed
            value = float(np.sum(move * (steepest - residual))) / 2
            if value < least:
                best, least, settled = move, value, solved
            if not crossed.any():
                break
            corrections += 1
        assert first is not None
        while least == 0 and np.abs(first).max() > 1e-15:
            # The corrections went uphill. A short enough piece of the first move cannot.
            first, corrections = first / 4, MOST_CORRECTIONS
            best = np.where((start + first) * signs < 0, -start, first)
            least = min(float(np.sum(best * (steepest + times(best) / 2))), 0.0)
        self._caution *= 3.0 if corrections > 3 else 1.0 if corrections == 3 else 0.5
        proposal = here.copy()
        proposal[:, terms] = start + best
        return Step(proposal, -2 * least, settled)

    def _single_terms(self, terms: Mask, progress: Progress) -> list[Singles]:
        if self._blocks is None or not np.array_equal(terms, self._blocks[0]):
            source, size, blocks = self._likelihood.terms, max(BLOCK_CELLS // len(terms), 256), []
            for start in range(0, source.shape[1], size):
                progress(0.0)
                blocks.append(source[:, start : start + size].astype(np.float32)[terms])
            self._blocks = terms, blocks
        return self._blocks[1]

    def _inverses(self, curvature: "_Curvature", free: Mask, ridge: Floats) -> list[Floats]:
        """The preconditioner: a block for each function, or one block for them all."""
        if self._penalty.l1.any():
            return [curvature.inverse(function, terms, ridge) for function, terms in enumerate(free)]
        # With every term free the blocks are dear, so they are kept, and one serves all classes at first.
        if self._products >= SLOW_ITERATIONS and 1 < len(free) <= 20:
            self._kept = [curvature.inverse(at, free[0], ridge) for at in range(len(free))]
        elif len(self._kept) <= 1 and not 0.4 * curvature.typical < self._kept_for < 2.5 * curvature.typical:
            # A class's own rows span fewer directions than the average does, so the ridge counts for more.
            self._kept = [curvature.inverse(None, free[0], ridge * np.sqrt(len(free)))]
            self._kept_for = curvature.typical
        return self._kept


class _Curvature:
    """Products with the loss's Hessian over some terms. They steer steps but never judge them, so single
    precision will do."""

    def __init__(
        self, likelihood: Likelihood, coefficients: Floats, blocks: list[Singles], progress: Progress
    ) -> None:
        self._progress, self._softmax = progress, len(coefficients) > 1
        parts, start = [], 0
        for block in blocks:
            progress(0.0)
            roots = likelihood.by_row(coefficients, slice(start, start + block.shape[1]), True)[2]
            assert roots is not None
            total, start = roots.sum(axis=0), start + block.shape[1]
            if self._softmax:
                parts.append((roots / total, roots * total, roots * (total - roots)))
            else:
                parts.append((roots, roots**2, roots**2))
        self.typical = max(sum(float(own.sum()) for *_, own in parts) / len(coefficients), 1e-200)
        """The mean diagonal entry."""
        self._blocks = [
            (block, _single(shares), _single(mass / self.typical), _single(own / self.typical))
            for block, (shares, mass, own) in zip(blocks, parts, strict=True)
        ]

    def times(self, direction: Floats) -> Floats:
        size = max(float(np.abs(direction).max()), 1e-200)
        single, product = _single(direction / size), np.zeros(direction.shape)
        for terms, shares, mass, _ in self._blocks:
            self._progress(0.0)
            scores = single @ terms
            if self._softmax:
                # Measured from the likeliest class, so that a share of nearly 1 cancels nothing.
                scores -= ((shares > 0.5) * scores).sum(axis=0)
                scores -= (shares * scores).sum(axis=0)
            scores *= mass
            product += (terms @ scores.T).T
        return product * (size * self.typical)

    def inverse(self, function: int | None, terms: Mask, ridge: Floats) -> Floats:
        """Roughly the inverse of a function's block, or of the mean block; of a huge one, the diagonal."""
        count = int(np.count_nonzero(terms))
        whole = count <= MOST_PRECONDITIONED
        diagonal, gram = np.zeros(count), np.zeros((count, count) if whole else (0, 0))
        for block, *_, own in self._blocks:
            self._progress(0.0)
            weights = own.mean(axis=0) if function is None else own[function]
            part = block if terms.all() else block[terms]
            diagonal += np.square(part) @ weights
            if whole:
                rows = weights > 0.05 * weights.mean()
                part = part.compress(rows, axis=1) * np.sqrt(weights[rows])
                gram += part @ part.T
        diagonal = diagonal * (1.0001 * self.typical) + ridge[terms]
        if not whole:
            return 1 / diagonal
        gram *= self.typical
        np.fill_diagonal(gram, diagonal)
        return np.asarray(np.linalg.inv(gram), np.float64)


def _single(values: Floats) -> Singles:
    # Subnormal numbers would make the products many times slower.
    return (values * (np.abs(values) > 1e-18)).astype(np.float32)


def _working_set(here: Floats, steepest: Floats, l1: Floats) -> Mask:
    free = (here != 0) | (l1 == 0)
    excess = np.where(free, 0, np.abs(steepest) / np.where(l1 > 0, l1, 1))
    most = max(int(np.count_nonzero(free)) // 3, 100)
    entering = excess >= (np.partition(excess, -most, axis=None)[-most] if most < excess.size else 0)
    return np.asarray(free | (entering & (excess > 0)))


def _preconditioned(inverses: list[Floats], residual: Floats, free: Mask) -> Floats:
    def applied(inverse: Floats, values: Floats) -> Floats:
        return values @ inverse if inverse.ndim == 2 else values * inverse

    if len(inverses) < len(free):
        return applied(inverses[0], residual)
    result = np.zeros_like(residual)
    for function, terms in enumerate(free):
        result[function, terms] = applied(inverses[function], residual[function, terms])
    return result


def _without(inverse: Floats, crossed: Mask, free: Mask) -> Floats:
    """The inverse of the block once the `crossed` terms have left it."""
    gone = crossed[free]
    if inverse.ndim == 1:
        return inverse[~gone]
    side = inverse[gone]
    update = side[:, ~gone].T @ np.linalg.solve(side[:, gone], side[:, ~gone])
    return np.asarray(inverse[~gone][:, ~gone] - update)


def _conjugate_gradients(
    times: Operator, precondition: Operator, residual: Floats, goal: float
) -> tuple[Floats, Floats, bool]:
    """The solution, its residual, and whether that residual's preconditioned square is within `goal`."""
    solution, direction, previous = np.zeros_like(residual), np.zeros_like(residual), np.inf
    for _ in range(MOST_ITERATIONS):
        guess = precondition(residual)
        size = float(np.sum(residual * guess))
        if size <= goal:
            return solution, residual, True
        direction = guess + size / previous * direction
        product = times(direction)
        bend = float(np.sum(direction * product))
        if bend <= 0:
            break
        solution += size / bend * direction
        residual = residual - size / bend * product
        previous = size
    return solution, residual, False
