"""Keep the terms that a penalty selected, and refit them without it."""

from dataclasses import replace
from typing import Self

import numpy as np

from linexplorer.arrays import Mask
from linexplorer.engine.design import Design, Factor
from linexplorer.engine.models import Model
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.solution import LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, UserError, portion, unwatched

KEPT_REFITS = 64


def selected_terms(solution: LinearSolution, most: int | None = None) -> tuple[int, ...]:
    """In term order, those with a non-zero weight, or the `most` largest of them on the penalised scale."""
    sizes = np.hypot.reduce(solution.weights * solution.scales, axis=0, initial=0.0)
    largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)][:most]
    return tuple(sorted(largest.tolist()))


class Selected(Solver):
    """Selects terms at the settings' λ, and refits them with λ = 0; the other terms get weight 0.

    Selection is part of every fit, so validation repeats it inside each fold. There is no inference, as
    p-values that ignore the selection would be too small.
    """

    def __init__(self, inner_model: Model, problem: Problem, most: int | None = None) -> None:
        super().__init__(problem)
        self.model, self.most = inner_model, most
        self._inner = inner_model.solver(problem)
        self._selection: Solution | None = None
        self._refits: dict[tuple[tuple[int, ...], Settings], LinearSolution] = {}

    def with_rows(self, rows: Mask) -> Self:
        solver = type(self)(self.model, replace(self.problem, rows=rows), self.most)
        solver._inner = self._inner.with_rows(rows)
        return solver

    def solve(
        self, settings: Settings, warm: Solution | None = None, progress: Progress = unwatched
    ) -> LinearSolution:
        # `warm` is a refit, which is further from the next selection than the last selection is.
        self._selection = selection = self._inner.solve(settings, self._selection, portion(progress, 0, 2))
        if not isinstance(selection, LinearSolution):
            raise UserError("This model has no coefficients to select terms by.")
        terms = selected_terms(selection, self.most)
        refit = self._refit(terms, replace(settings, lam=0.0, alpha=0.0), selection, portion(progress, 1, 2))
        return replace(refit, settings=settings, converged=selection.converged and refit.converged)

    def metrics(self, solution: Solution, progress: Progress = unwatched) -> Metrics:
        return self._inner.metrics(solution, progress)

    def lambda_range(self, settings: Settings, progress: Progress = unwatched) -> tuple[float, float] | None:
        return self._inner.lambda_range(settings, progress)

    def _refit(
        self, terms: tuple[int, ...], settings: Settings, selection: LinearSolution, progress: Progress
    ) -> LinearSolution:
        """Neighbouring values of λ mostly select the same terms, so refits are kept."""
        problem, design, refits = self.problem, self.problem.design, self._refits
        if (terms, settings) in refits:
            return refits[terms, settings]
        weights = np.zeros_like(selection.weights)
        if not terms and not problem.intercept:
            return replace(selection, weights=weights)
        if terms:
            narrow = Design(design.sources, tuple(design.terms[term] for term in terms))
        else:  # A design needs a term, and a constant one gets no weight.
            narrow = Design((np.zeros(design.n_rows),), ((Factor(0),),))
        shared = tuple(at for at, term in enumerate(terms) if term in problem.shared_scale)
        fit = self.model.solver(replace(problem, design=narrow, shared_scale=shared)).solve(
            settings, None, progress
        )
        assert isinstance(fit, LinearSolution)
        weights[:, list(terms)] = fit.weights[:, : len(terms)]
        refit = replace(
            fit,
            weights=weights,
            means=selection.means,
            deviations=selection.deviations,
            scales=selection.scales,
            constant=selection.constant,
            dependent=tuple(terms[at] for at in fit.dependent),
            centred=None,
        )
        self._refits = {**(refits if len(refits) < KEPT_REFITS else {}), (terms, settings): refit}
        return refit
