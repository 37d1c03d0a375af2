"""What solvers return."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from linexplorer.arrays import Floats, Rows
from linexplorer.engine.basis import CentredForm
from linexplorer.engine.blocks import block_rows_for, count_rows, map_blocks, part_of
from linexplorer.engine.design import Design
from linexplorer.engine.problem import Settings
from linexplorer.feedback import Progress, unwatched

Metrics = Mapping[str, float]
"""By public name, without those that are undefined.

Regression: rmse, r2, risk (mean squared error) and sse.
Classification: accuracy, correct and, where there are probabilities, log_loss (a mean).
"""


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(ABC):
    settings: Settings
    n_classes: int = 0
    has_probabilities: bool = False
    converged: bool = True

    @abstractmethod
    def predict(self, design: Design, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats:
        """Fitted values of shape (rows,), or class scores of shape (rows, classes).

        The highest score is the predicted class. With `has_probabilities`, the scores' softmax gives them.
        `design` has the fitted terms, over any sources. A row with a NaN in it gives NaN.
        """


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearSolution(Solution):
    """One function b + wᵀx for regression and for two classes; otherwise one for each class."""

    intercepts: Floats
    """Shape (functions,), in the data's units."""
    weights: Floats
    """Shape (functions, terms), in the data's units."""
    means: Floats
    deviations: Floats
    """Each term's mean and standard deviation over the fitted rows."""
    scales: Floats
    """What each term was divided by before the penalty: `weights * scales` is the penalised scale."""
    cut: float = 0.0
    """With two classes, the value of b + wᵀx on the boundary."""
    constant: tuple[int, ...] = ()
    dependent: tuple[int, ...] = ()
    """Terms that are constant, and terms that take part in an exact dependence."""
    separation: Literal["none", "partial", "complete"] = "none"
    residual_scale: float | None = None
    """The scale that a robust fit settled on."""
    centred: CentredForm | None = None

    @property
    def centred_form(self) -> CentredForm | None:
        """The same function about the middle of the data, where the solver gave one and it still holds."""
        form = self.centred
        current = form is not None and form.weights is self.weights and form.intercepts is self.intercepts
        return form if current else None

    def functions(self, design: Design, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats:
        """b + wᵀx, of shape (rows, functions)."""
        form = self.centred_form
        values = np.empty((count_rows(rows, design.n_rows), len(self.intercepts)))

        def work(block: slice) -> None:
            part = part_of(rows, design.n_rows, block)
            if form is None:
                values[block] = design.block(part) @ self.weights.T + self.intercepts
            else:
                values[block, 0] = form.basis.block(design, part) @ form.coefficients

        with np.errstate(over="ignore", invalid="ignore"):
            map_blocks(work, len(values), block_rows_for(len(design.terms)), progress)
        return values

    def predict(self, design: Design, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats:
        values = self.functions(design, rows, progress)
        if self.n_classes == 0:
            return values[:, 0]
        if self.n_classes == 2:
            return np.column_stack([np.zeros(len(values)), values[:, 0] - self.cut])
        return values


@dataclass(frozen=True, eq=False)
class Inference:
    """Arrays have shape (functions, 1 + terms), the intercept first; NaN marks what was not estimated.

    What needs a distribution is worked out on request, since importing SciPy would delay the first plot.
    """

    estimates: Floats
    std_errors: Floats
    df: float
    """The degrees of freedom of t; infinite where the statistic is z."""
    figures: Metrics
    """Those that apply of adj_r2, residual_se, f, f_df, aic, bic, log_likelihood and pseudo_r2."""

    @cached_property
    def statistics(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.estimates / self.std_errors

    @cached_property
    def p_values(self) -> Floats:
        from scipy.special import stdtr

        return np.asarray(2 * stdtr(self.df, -np.abs(self.statistics)))

    @cached_property
    def critical(self) -> float:
        """How many standard errors a 95% interval reaches to each side."""
        from scipy.special import stdtrit

        return float(stdtrit(self.df, 0.975))

    @property
    def lower(self) -> Floats:
        return self.estimates - self.critical * self.std_errors

    @property
    def upper(self) -> Floats:
        return self.estimates + self.critical * self.std_errors

    @cached_property
    def summary(self) -> Metrics:
        """`figures`, with F's p-value."""
        from scipy.special import fdtrc

        if "f" not in self.figures:
            return self.figures
        return {**self.figures, "f_p_value": float(fdtrc(self.figures["f_df"], self.df, self.figures["f"]))}
