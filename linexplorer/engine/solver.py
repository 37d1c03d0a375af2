"""What every model offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from linexplorer.arrays import Floats, Ints, Mask, Rows
from linexplorer.engine.design import Design
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.solution import Inference, Metrics, Solution
from linexplorer.feedback import Progress, unwatched


class Solver(ABC):
    """A problem, and whatever is worth keeping between one λ and the next.

    Making one costs nothing: it prepares itself on first use. Two threads may use it at once.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def with_rows(self, rows: Mask) -> Self:
        """The same problem on other rows, reusing the work that the change leaves valid."""
        return type(self)(replace(self.problem, rows=rows))

    @abstractmethod
    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> Solution:
        """`warm` is a solution with the same terms and classes. It changes the time taken, not the answer."""

    @abstractmethod
    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        """Score on this problem's rows any solution that has its terms, wherever it was fitted."""

    def lambda_range(self, settings: Settings, progress: Progress = unwatched) -> tuple[float, float] | None:
        """From the λ that first visibly moves the fit to the λ that flattens it. None without a penalty."""
        return None

    def inference(
        self, solution: Solution, hc3: bool = False, progress: Progress = unwatched
    ) -> Inference | None:
        """None where it would mislead: under a penalty, separation or dependent terms."""
        return None

    def function_errors(self, solution: Solution, design: Design, hc3: bool = False) -> Floats | None:
        """The standard error of b + wᵀx at each row of `design`, for bands. None where `inference` is."""
        return None

    def robust_weights(self, solution: Solution, rows: Rows = slice(None)) -> Floats | None:
        """How much each row counts in a robust fit, from 0 to 1."""
        return None

    def fold_losses(
        self, settings: Sequence[Settings], folds: Ints, progress: Progress = unwatched
    ) -> Floats | None:
        """A shortcut for k-fold validation, or None where there is none and the caller must refit.

        `folds` gives each table row's fold from 0, or −1 for an unused row. Each fold is scored by a fit to
        the others, with scaling learnt from them. The mean held-out losses have shape (folds, settings).
        """
        return None

    def leave_one_out(
        self, settings: Sequence[Settings], progress: Progress = unwatched
    ) -> tuple[Floats, Floats] | None:
        """A shortcut for leave-one-out validation, on the overall scaling, or None where there is none.

        The mean held-out loss and its standard error, each of shape (settings,).
        """
        return None
