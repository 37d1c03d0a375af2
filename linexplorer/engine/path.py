"""The coefficients of a penalised model along a grid of λ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.problem import Settings
from linexplorer.engine.solution import LinearSolution, Metrics, Solution
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress, UserError, portion, unwatched

EXTRAPOLATED_FROM = 5


@dataclass(frozen=True, eq=False)
class Path:
    lambdas: Floats
    """As they were given."""
    weights: Floats
    """Shape (λs, functions, terms), on the penalised scale."""
    losses: Floats
    """The training rows' mean squared error or log-loss at each λ; NaN where there is none."""
    order: tuple[int, ...]
    """The terms that are ever non-zero, as they enter from the largest λ down; in a tie, largest first."""
    converged: bool


def lambda_grid(
    solver: Solver, settings: Settings, count: int = 100, progress: Progress = unwatched
) -> Floats:
    """`count` values in equal ratios over the solver's range, from the largest down."""
    span = solver.lambda_range(settings, progress)
    if span is None:
        raise UserError("This model has no penalty, so there is no λ to choose.")
    return np.geomspace(span[1], span[0], count, dtype=np.float64)


def coefficient_path(
    solver: Solver, settings: Settings, lambdas: Floats | Sequence[float], progress: Progress = unwatched
) -> Path:
    grid = np.array(lambdas, dtype=np.float64)
    every = [replace(settings, lam=lam) for lam in grid.tolist()]
    weights, losses, converged = [np.zeros(0)] * len(grid), np.empty(len(grid)), True
    for at, solution, report in sweep(solver, every, progress):
        if not isinstance(solution, LinearSolution):
            raise UserError("This model has no coefficients, so it has no path.")
        weights[at], losses[at] = (
            solution.weights * solution.scales,
            loss_of(solver.metrics(solution, report)),
        )
        converged &= solution.converged
    sizes = np.abs(weights)[np.argsort(-grid)].max(axis=1)
    entries, terms = (sizes > 0).argmax(axis=0), np.arange(sizes.shape[1])
    order = np.lexsort((-sizes[entries, terms], entries))
    return Path(grid, np.array(weights), losses, tuple(order[sizes.any(axis=0)[order]].tolist()), converged)


def loss_of(metrics: Metrics) -> float:
    """The mean log-loss or else the mean squared error; NaN for a classifier that has neither."""
    return metrics.get("log_loss", metrics.get("risk", np.nan))


def sweep(
    solver: Solver, settings: Sequence[Settings], progress: Progress
) -> Iterator[tuple[int, Solution, Progress]]:
    """Solve each setting, from large λ down, each fit starting from those before it.

    Yields the setting's index, its solution, and the progress callback for any further work on it.
    """
    if not settings:
        raise UserError("There are no values to try.")
    if not all(0 <= setting.lam < np.inf for setting in settings):
        raise UserError("Every λ must be a number, 0 or more.")
    order = sorted(
        range(len(settings)), key=lambda at: (settings[at].alpha, -settings[at].lam, settings[at].k)
    )
    # A closer start saves a classifier passes over its rows; least squares makes none.
    iterative = solver.problem.n_classes > 0
    earlier: list[Solution] = []
    for done, at in enumerate(order):
        warm = _extrapolated(earlier, settings[at]) if iterative else None
        warm = warm or (earlier[-1] if earlier else None)
        solution = solver.solve(settings[at], warm, portion(progress, 2 * done, 2 * len(order)))
        earlier = [*earlier[1 - EXTRAPOLATED_FROM :], solution]
        report = portion(progress, 2 * done + 1, 2 * len(order))
        report(0.0)
        yield at, solution, report


def _extrapolated(earlier: list[Solution], settings: Settings) -> Solution | None:
    """A polynomial in log λ through the latest fits with the same non-zero terms, if they are close."""
    fits: list[LinearSolution] = []
    lam = settings.lam
    for fit in reversed(earlier):
        if not isinstance(fit, LinearSolution) or fit.settings.alpha != settings.alpha:
            break
        if not 1.001 * lam < fit.settings.lam < 1.3 * lam:
            break
        if fits and not np.array_equal(fit.weights == 0, fits[0].weights == 0):
            break
        fits, lam = [*fits, fit], fit.settings.lam
    if len(fits) < 2:
        return None
    places = np.log([fit.settings.lam / settings.lam for fit in fits])
    shares = np.linalg.solve(np.vander(places, increasing=True).T, np.eye(len(fits))[0])
    return replace(
        fits[0],
        intercepts=shares @ np.array([fit.intercepts for fit in fits]),
        weights=np.tensordot(shares, np.array([fit.weights for fit in fits]), 1),
    )
