"""What another library must do to give a fit's coefficients, or why none can."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np
from msgspec import structs
from scipy import linalg

from linexplorer.analysis.conventions import Convention
from linexplorer.analysis.formatting import listed
from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.engine.blocks import block_rows_for, chosen
from linexplorer.engine.solution import LinearSolution
from linexplorer.feedback import Progress, UserError

SQUARES = ("least-squares", "threshold")
M_ESTIMATES = ("huber", "bisquare")
QUANTILES = ("lad", "quantile")

RANK_TOLERANCE = 1e-12
# Condition numbers: of terms that need no scaling, and the worst that leave about six digits right.
_EASY, _WORST_ITERATED, _WORST_DIRECT = 1e5, 1e6, 1e9


@dataclass(frozen=True)
class Recipe:
    fit: Fit
    linear: LinearSolution
    language: str
    lam: float
    """0 for a refit of the terms that a penalty selected."""
    left_out: list[str]
    """The terms that get weight 0 without being fitted."""
    rescaled: bool
    """Whether the library is given centred or scaled terms."""
    dependent: bool

    @property
    def terms(self) -> str:
        """The script's name for what the library is given."""
        return "Z" if self.rescaled or self.left_out else "X"

    @property
    def scaled(self) -> bool:
        return self.rescaled and (self.fit.spec.standardize or not self.lam)

    @property
    def pixels(self) -> list[str]:
        return [self.fit.terms.names[term] for term in self.fit.terms.pixels] if self.lam else []

    @property
    def tau(self) -> float:
        return self.fit.spec.tau if self.fit.spec.model == "quantile" else 0.5

    def convention(self, library: Callable[[Fit], Convention | None]) -> Convention:
        fit = replace(self.fit, spec=structs.replace(self.fit.spec, lam=self.lam))
        return library(fit) or self.refuse("its libraries have no such objective")

    @property
    def objective(self) -> str:
        alpha = self.fit.spec.alpha
        parts = [f"{alpha:g} * sum(|w|)"] * (alpha > 0) + [f"{1 - alpha:g} * sum(w^2)"] * (alpha < 1)
        penalty = f"({' + '.join(parts)})" if len(parts) == 2 else parts[0].removeprefix("1 * ")
        return f"The same objective as linexplorer's, sum(loss) + {self.lam!r} * {penalty}."

    @property
    def why_left_out(self) -> str:
        if self.lam == self.fit.spec.lam:
            return "These terms are constant, and get the weight 0."
        return f"linexplorer's penalty, at lambda = {self.fit.spec.lam!r}, left these out. The rest are refitted."

    def refuse(self, reason: str) -> NoReturn:
        refuse(self.fit, self.language, reason)


def refuse(fit: Fit, language: str, reason: str) -> NoReturn:
    raise UserError(
        f"{fit.spec.kind.title} cannot be reproduced exactly by a script in {language}: {reason}."
    )


def recipe_for(fit: Fit, language: str, progress: Progress) -> Recipe:
    spec, linear, names = fit.spec, fit.linear, np.array(fit.terms.names, object)
    if linear is None:
        refuse(fit, language, "it has no coefficients, and other libraries define it differently")
    lam = spec.lam if spec.keep is None else 0.0
    live: Mask = (
        np.ones(len(names), bool) if lam == spec.lam else np.count_nonzero(linear.weights, axis=0) > 0
    )
    live[list(linear.constant)] = False
    flat = spec.model in M_ESTIMATES and (linear.residual_scale or 0) < 1e-9 * fit.target_deviation
    for is_so, reason in (
        (not linear.converged, "this fit has not converged"),
        (linear.separation != "none", "the classes are separable, so no finite fit is best. Use a small λ"),
        (not live.any(), "no term is left to fit"),
        (len(set(names)) < len(names), "two terms have the same name"),
        (lam and spec.model in M_ESTIMATES, "its libraries have no penalised M-estimate. Set λ to 0"),
        (lam and spec.model in QUANTILES and spec.alpha < 1, "its libraries give this loss only the lasso"),
        (flat, "most rows lie exactly on the fit, so its scale is 0"),
    ):
        if is_so:
            refuse(fit, language, reason)

    rescaled, dependent = bool(lam and (spec.standardize or spec.intercept)), False
    if not lam or (spec.alpha == 1 and fit.rows.count > live.sum()):
        terms = _Terms(fit, linear, np.flatnonzero(live))
        factor = terms.factor(progress)
        _, sizes, directions = linalg.svd(factor)
        rank = int(np.count_nonzero(sizes > RANK_TOLERANCE * sizes[0]))
        tangled = np.abs(directions[rank:, int(spec.intercept) :]).max(axis=0, initial=0) > 1e-6
        raw = linalg.svdvals(factor @ terms.unscaling())
        dependent = not lam and bool(tangled.any())
        worst = _WORST_DIRECT if spec.model in SQUARES else _WORST_ITERATED
        if dependent:
            is_unique = spec.model in SQUARES and raw[0] < worst * raw[rank - 1]
        else:
            is_unique = not linear.weights[:, live][:, tangled].any()
        if not is_unique:
            culprits = listed(list(names[live][tangled]), 3)
            refuse(
                fit, language, f"{culprits} depend exactly on other terms, so many answers fit equally well"
            )
        if not lam and not dependent:
            if sizes[0] > worst * sizes[-1]:
                refuse(fit, language, "the terms are too nearly dependent for its libraries' precision")
            rescaled = bool(raw[0] > _EASY * raw[-1]) or fit.n_classes > 2
    if spec.model in QUANTILES and not _is_vertex(fit, linear, np.flatnonzero(linear.weights[0]), progress):
        refuse(fit, language, "several fits tie here, and each library picks another of them")
    return Recipe(fit, linear, language, lam, list(names[~live]), rescaled, dependent)


class _Terms:
    """Some of a fit's terms, centred and scaled, after the intercept's column."""

    def __init__(self, fit: Fit, linear: LinearSolution, places: Ints) -> None:
        self.fit, self.places, self.intercept = fit, places, fit.spec.intercept
        self.centres = linear.means[places] * self.intercept
        self.scales = np.where(linear.deviations > 0, linear.deviations, 1.0)[places]

    def factor(self, progress: Progress, rows: Mask | None = None) -> Floats:
        """R of their QR decomposition, with the row weights, over the fitted rows or those given."""
        problem = self.fit.solver.problem
        width = len(self.places) + self.intercept
        factor, step = np.zeros((0, width)), max(block_rows_for(len(problem.design.terms)), width)
        for start in range(0, problem.design.n_rows, step):
            progress(start / problem.design.n_rows)
            part = chosen(problem.rows if rows is None else rows, slice(start, start + step))
            block = (problem.design.block(part)[:, self.places] - self.centres) / self.scales
            block = np.column_stack([np.ones((len(block), int(self.intercept))), block])
            if problem.weights is not None:
                block *= np.sqrt(problem.weights[part])[:, None]
            factor = linalg.qr(np.vstack([factor, block]), mode="r")[0][:width]
        return factor

    def unscaling(self) -> Floats:
        matrix = np.diag([1.0, *self.scales])
        matrix[0, 1:] = self.centres
        return matrix if self.intercept else matrix[1:, 1:]


def _is_vertex(fit: Fit, linear: LinearSolution, active: Ints, progress: Progress) -> bool:
    """Whether the rows on a quantile fit pin it down. Where fits tie, ours is in their midst, and they do not."""
    problem = fit.solver.problem
    with np.errstate(invalid="ignore"):
        residuals = np.abs(problem.target - linear.predict(problem.design, progress=progress))
    touching = problem.rows & (residuals <= 1e-8 * fit.target_deviation)
    width = len(active) + fit.spec.intercept
    if not width or not touching.any():
        return not width
    return bool(np.linalg.matrix_rank(_Terms(fit, linear, active).factor(progress, touching)) == width)
