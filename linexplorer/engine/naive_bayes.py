"""Naive Bayes: every term is taken to be independent of the others, given the target."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Floats, Mask, Rows
from linexplorer.engine.blocks import block_rows_for, chosen, count_rows, map_blocks, part_of
from linexplorer.engine.design import Design
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.scaling import Scaling, check_size, scaling_of
from linexplorer.engine.scoring import check_classes, predicted_metrics, target_moments
from linexplorer.engine.solution import Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, portion, unwatched

LEAST_VARIANCE = 1e-9
"""Added to every noise variance, as a share of the term's own, so that none is 0."""


@dataclass(frozen=True, eq=False, kw_only=True)
class BayesSolution(Solution):
    """Each score is constant + linearᵀz + quadraticᵀz², for z = (terms − centres)/spreads."""

    centres: Floats
    spreads: Floats
    constants: Floats
    linear: Floats
    quadratic: Floats
    """Shape (scores, terms), as `linear` has."""

    def predict(self, design: Design, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats:
        scores = np.empty((count_rows(rows, design.n_rows), len(self.constants)))

        def work(block: slice) -> None:
            terms = (design.block(part_of(rows, design.n_rows, block)) - self.centres) / self.spreads
            scores[block] = self.constants + terms @ self.linear.T + terms**2 @ self.quadratic.T

        with np.errstate(over="ignore", invalid="ignore"):
            map_blocks(work, len(scores), block_rows_for(len(design.terms) + self.n_classes), progress)
        return scores if self.n_classes else scores[:, 0]


class _Moments(NamedTuple):
    """Sums of shape (groups, terms) over the standardised terms z, weighted by each group's multiplier."""

    scaling: Scaling
    spreads: Floats
    totals: Floats
    sums: Floats
    squares: Floats
    binary: Mask
    """The terms that hold only 0 and 1."""


class NaiveBayes(Solver):
    """Classes: a number is Gaussian in each class, and a category or 0/1 term has add-one frequencies.

    Regression: y is Gaussian and each term is linear in y with Gaussian noise; the fit is y's posterior
    mean. All estimates are maximum likelihood, and constant terms are left out.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._kept: _Moments | None = None

    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> BayesSolution:
        if self._kept is None:
            self._kept = _moments(self.problem, progress)
        moments, n_classes = self._kept, self.problem.n_classes
        if n_classes:
            constants, linear, quadratic = _class_scores(
                self.problem.design, moments, settings.shared_variance
            )
        else:
            constants, linear, quadratic = _posterior_mean(self.problem, moments)
        return BayesSolution(
            settings=settings,
            n_classes=n_classes,
            has_probabilities=n_classes > 0,
            centres=moments.scaling.means,
            spreads=moments.spreads,
            constants=constants,
            linear=linear,
            quadratic=quadratic,
        )

    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        return predicted_metrics(self.problem, solution, progress)


def _moments(problem: Problem, progress: Progress) -> _Moments:
    """The groups are the classes. Regression has one, whose multiplier is the standardised target."""
    design, n_classes = problem.design, problem.n_classes
    check_size(0, len(design.terms))
    scaling = scaling_of(problem, portion(progress, 0, 2))
    spreads = np.where(scaling.deviations > 0, scaling.deviations, 1.0)
    if n_classes:
        check_classes(problem.target[problem.rows], n_classes)
    mean, variance = (0.0, 1.0) if n_classes else target_moments(problem)

    def work(block: slice) -> tuple[Floats, Floats, Floats, Mask]:
        rows = chosen(problem.rows, block)
        terms, target = design.block(rows), problem.target[rows]
        binary = np.asarray(((terms == 0) | (terms == 1)).all(axis=0))
        terms = (terms - scaling.means) / spreads
        if n_classes:
            groups = (target == np.arange(n_classes)[:, None]).astype(np.float64)
        else:
            groups = (target[None] - mean) / (np.sqrt(variance) or 1.0)
        if problem.weights is not None:
            groups *= problem.weights[rows]
        return groups.sum(axis=1, keepdims=True), groups @ terms, groups @ terms**2, binary

    block_rows = block_rows_for(len(design.terms) + n_classes)
    totals, sums, squares, binary = zip(
        *map_blocks(work, design.n_rows, block_rows, portion(progress, 1, 2)), strict=True
    )
    total, first, second = (np.asarray(sum(parts)) for parts in (totals, sums, squares))
    return _Moments(scaling, spreads, total, first, second, np.all(binary, axis=0))


def _posterior_mean(problem: Problem, moments: _Moments) -> tuple[Floats, Floats, Floats]:
    mean, variance = target_moments(problem)
    correlations = moments.sums / moments.scaling.total_weight
    noise = np.maximum(1 - correlations**2, 0) + LEAST_VARIANCE
    linear = np.sqrt(variance) * correlations / noise / (1 + np.sum(correlations**2 / noise))
    return np.array([mean]), linear, np.zeros_like(linear)


def _class_scores(design: Design, moments: _Moments, shared: bool) -> tuple[Floats, Floats, Floats]:
    scaling, totals = moments.scaling, moments.totals
    varying = scaling.deviations > 0
    means = moments.sums / totals
    variances = np.maximum(moments.squares / totals - means**2, 0)
    if shared:
        variances[:] = (totals * variances).sum(axis=0) / totals.sum()
    variances += LEAST_VARIANCE
    numbers = varying & ~moments.binary
    constants = np.log(totals[:, 0] / totals.sum()) - (np.log(variances) + means**2 / variances) @ numbers / 2
    linear, quadratic = numbers * means / variances, numbers * -0.5 / variances
    counts = np.maximum(totals * (scaling.means + means * moments.spreads), 0)
    for levels in _categories(design, varying & moments.binary):
        # The reference level has no term. It is one more outcome, unless the terms leave it no rows.
        reference = np.maximum(totals - counts[:, levels].sum(axis=1, keepdims=True), 0)
        outcomes = len(levels) + int(reference.sum() > 1e-9 * totals.sum())
        odds = np.log((counts[:, levels] + 1) / (reference + 1))
        constants += np.log((reference + 1) / (totals + outcomes))[:, 0] + odds @ scaling.means[levels]
        linear[:, levels] = odds * moments.spreads[levels]
    return constants, linear, quadratic


def _categories(design: Design, binary: Mask) -> list[list[int]]:
    """The 0/1 terms, with the levels of one category together."""
    groups: dict[tuple[str, int], list[int]] = defaultdict(list)
    for at in np.flatnonzero(binary).tolist():
        first, *others = design.terms[at]
        groups[("source", first.source) if first.level is not None and not others else ("term", at)].append(
            at
        )
    return list(groups.values())
