"""k nearest neighbours, for regression and classification."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask, Rows
from linexplorer.engine.blocks import count_rows, map_blocks, part_of
from linexplorer.engine.design import Design
from linexplorer.engine.neighbour_index import NeighbourIndex
from linexplorer.engine.probability import predicted_classes
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.regression import error_metrics
from linexplorer.engine.scaled_terms import gathered
from linexplorer.engine.scaling import Scaling, check_size, count_fitted, scaling_of
from linexplorer.engine.scoring import as_class_metrics, check_classes, predicted_metrics, target_moments
from linexplorer.engine.solution import Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, UserError, portion, unwatched

MOST_SCORED_TOGETHER = 16
FAR = 1e100


@dataclass(frozen=True, eq=False)
class Voters:
    """The fitted rows, merged into distinct points."""

    scaling: Scaling
    index: NeighbourIndex
    counts: Floats
    means: Floats
    """Of shape (points, 1), the mean target, or (points, classes), each class's share."""

    @classmethod
    def of(cls, problem: Problem, progress: Progress) -> "Voters":
        n_terms, n_classes, target = (
            len(problem.design.terms),
            problem.n_classes,
            problem.target[problem.rows],
        )
        check_size(count_fitted(problem), max(n_terms, n_classes))
        if n_classes:
            check_classes(target, n_classes)
        scaling = scaling_of(problem, portion(progress, 0, 3))
        rows = gathered(problem, lambda *at: _scaled(scaling, *at).T, n_terms, portion(progress, 1, 3))
        index = NeighbourIndex(rows, portion(progress, 2, 3))
        counts = np.bincount(index.point_of_row).astype(np.float64)
        if n_classes:
            sums = np.bincount(index.point_of_row * n_classes + target, minlength=len(counts) * n_classes)
        else:
            sums = np.bincount(index.point_of_row, target)
        return cls(scaling, index, counts, sums.reshape(len(counts), -1) / counts[:, None])

    def nearest(self, design: Design, rows: Rows, k: int) -> tuple[Ints, Mask]:
        """Enough of the nearest points for `k` rows, and which rows had no NaN."""
        queries = _scaled(self.scaling, design, rows)
        known = np.asarray((np.abs(queries) < FAR).all(axis=1))
        return self.index.nearest(np.where(known[:, None], queries, 0.0), _searched(k)), known


@dataclass(frozen=True, eq=False, kw_only=True)
class NeighbourSolution(Solution):
    voters: Voters

    def predict(self, design: Design, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats:
        """Class scores are the logarithms of the shares of the vote, so −∞ for a class with none."""
        voters, k = self.voters, self.settings.k
        values = np.empty((count_rows(rows, design.n_rows), voters.means.shape[1]))

        def work(block: slice) -> None:
            near, known = voters.nearest(design, part_of(rows, design.n_rows, block), k)
            (mean,) = _votes(voters.counts[near], voters.means[near], [k])
            values[block] = np.where(known[:, None], mean, np.nan)

        map_blocks(work, len(values), voters.index.block_rows(_searched(k)), progress)
        with np.errstate(divide="ignore"):
            return np.log(values) if self.n_classes else values[:, 0]


class Neighbours(Solver):
    """The mean target, or each class's share, among the k rows nearest on the scaled terms.

    Equal rows that straddle the kth place share it. Row weights are not used. A class with no votes would
    make the log-loss infinite, so for that score alone one more vote is split evenly among the classes.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._voters: Voters | None = None
        self._scores: tuple[Voters, dict[int, Metrics]] | None = None

    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> NeighbourSolution:
        voters, n_classes = self._fitted(progress), self.problem.n_classes
        if not 1 <= settings.k <= voters.scaling.count:
            raise UserError(
                f"k is {settings.k:,}, but must be from 1 to {voters.scaling.count:,}, the number of rows in the fit."
            )
        return NeighbourSolution(
            settings=settings, n_classes=n_classes, has_probabilities=n_classes > 0, voters=voters
        )

    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        """One search scores the nearby values of k too, which a slider or a validation will ask for next."""
        if not isinstance(solution, NeighbourSolution) or not self.problem.rows.any():
            return predicted_metrics(self.problem, solution, progress)
        voters, k, kept = solution.voters, solution.settings.k, self._scores
        scores = kept[1] if kept and kept[0] is voters else {}
        if k not in scores:
            top = _searched(k)
            ks = (
                [each for each in range(1, top + 1) if _searched(each) == top]
                if top <= 2 * MOST_SCORED_TOGETHER
                else [k]
            )
            count = count_fitted(self.problem)
            spread = 0.0 if self.problem.n_classes else count * target_moments(self.problem)[1]
            for each, (loss, _, right) in zip(ks, self._sums(voters, ks, False, progress), strict=True):
                if self.problem.n_classes:
                    scores[each] = as_class_metrics(count, right, right, loss)
                else:
                    scores[each] = error_metrics(float(loss), spread, count)
            self._scores = voters, scores
        return scores[k]

    def leave_one_out(
        self, settings: Sequence[Settings], progress: Progress = unwatched
    ) -> tuple[Floats, Floats] | None:
        voters, ks = self._fitted(progress), [setting.k for setting in settings]
        count = voters.scaling.count
        if max(ks) >= count:
            return None
        first, second, _ = self._sums(voters, ks, True, progress).T / count
        return first, np.sqrt(np.maximum(second - first**2, 0) / (count - 1))

    def _fitted(self, progress: Progress) -> Voters:
        if self._voters is None:
            self._voters = Voters.of(self.problem, progress)
        return self._voters

    def _sums(self, voters: Voters, ks: list[int], without_self: bool, progress: Progress) -> Floats:
        """For each k, the sums over this problem's rows of the loss, of its square, and of being right."""
        problem, n_classes = self.problem, self.problem.n_classes
        most = max(ks) + without_self
        rows = np.flatnonzero(problem.rows)
        own = voters is self._voters
        # Neighbouring queries one after another find the tree in cache.
        order = np.argsort(voters.index.point_of_row) if own else np.arange(len(rows))

        def work(block: slice) -> Floats:
            part = rows[order[block]]
            near, _ = voters.nearest(problem.design, part, most)
            counts, means, target = voters.counts[near], voters.means[near], problem.target[part]
            truth = np.eye(n_classes)[target] if n_classes else target[:, None]
            if without_self:
                at = np.nonzero(near == voters.index.point_of_row[order[block], None])
                counts[at] -= 1
                means[at] += (means[at] - truth[at[0]]) / np.maximum(counts[at], 1)[:, None]
            sums = []
            for k, mean in zip(ks, _votes(counts, means, ks), strict=True):
                if n_classes:
                    losses = -np.log((k * mean[np.arange(len(part)), target] + 1 / n_classes) / (k + 1))
                    right = int(np.count_nonzero(predicted_classes(mean) == target))
                else:
                    losses, right = (mean[:, 0] - target) ** 2, 0
                sums.append((losses.sum(), losses @ losses, right))
            return np.array(sums)

        return np.asarray(
            sum(map_blocks(work, len(rows), voters.index.block_rows(_searched(most)), progress))
        )


def _scaled(scaling: Scaling, design: Design, rows: Rows) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        return (design.block(rows) - scaling.means) * ((scaling.deviations > 0) / scaling.scales)


def _searched(k: int) -> int:
    """How many points to search for. Searches of different sizes would order equal distances differently."""
    return max(8, 1 << (k - 1).bit_length())


def _votes(counts: Floats, means: Floats, ks: Sequence[int]) -> Iterator[Floats]:
    """For each k, the mean (rows, values) over the first k rows at points of these counts (rows, points)."""
    single = bool((counts == 1).all())
    reached = np.cumsum(counts, axis=1)
    totals = np.cumsum(means if single else means * counts[:, :, None], axis=1)
    every = np.arange(len(counts))
    for k in ks:
        if single:
            yield totals[:, min(k, counts.shape[1]) - 1] / k
        else:
            last = every, np.argmax(reached >= k, axis=1)
            yield (totals[last] - (reached[last] - k)[:, None] * means[last]) / k
