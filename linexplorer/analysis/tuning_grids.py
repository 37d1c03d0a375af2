"""The values that a search tries, where the user has given none."""

import math
from dataclasses import replace

import numpy as np

from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats
from linexplorer.engine.folds import Scheme, folds_of
from linexplorer.engine.path import lambda_grid
from linexplorer.engine.problem import Settings
from linexplorer.engine.solver import Solver
from linexplorer.feedback import Progress

_MOST_NEIGHBOURS = 100
_REFINED_VALUES = 21


def rounded(values: Floats, digits: int = 4) -> Floats:
    """So that the number that is shown is the one that is fitted."""
    return np.array([float(f"{value:.{digits}g}") for value in values.tolist()])


def lambdas_for(fit: Fit, solver: Solver, settings: Settings, progress: Progress) -> Floats:
    """From the largest down. A model that rereads its rows for each λ gets fewer, the larger it is."""
    work = fit.rows.count * len(fit.terms.names) * max(fit.n_classes - 1, 1)
    reduced = fit.spec.kind.loss == "squared"
    count = 100 if reduced else 60 if work <= 3e4 else 30 if work <= 1e7 else 16
    return rounded(1.001 * lambda_grid(solver, settings, count, progress))  # the top stays past its mark


def random_pairs(
    fit: Fit, solver: Solver, within: tuple[float, ...], seed: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Values of λ, even in their logarithms between the ends of `within` or of the data's range, and mixes."""
    grids = [
        lambdas_for(fit, solver, replace(fit.spec.settings, lam=0.0, alpha=alpha), progress)
        for alpha in (0.1, 1)
    ]
    ends = [lam for lam in within if lam > 0] or np.concatenate(grids).tolist()
    count, random = 2 * len(grids[0]), np.random.default_rng(seed)
    logs = random.uniform(math.log(min(ends)), math.log(max(ends)), count)
    return rounded(np.exp(logs), 3), random.uniform(0, 1, count).round(2)


def neighbour_counts(solver: Solver, scheme: Scheme) -> Floats:
    training, _ = next(iter(folds_of(solver.problem, scheme)))
    most = min(max(int(np.count_nonzero(training)) - 1, 1), _MOST_NEIGHBOURS)
    return np.unique(np.geomspace(1, most, 24).round())


def refined(values: Floats, best: float, whole: bool) -> tuple[float, ...]:
    """A finer grid about the best value: to its neighbours, and across a quarter of the range at least."""
    logs = np.unique(np.log(values[values > 0]))
    if not len(logs):
        return tuple(values.tolist())
    middle = best or math.exp(logs[0])
    at = int(np.abs(logs - math.log(middle)).argmin())
    gaps = np.diff(logs[max(at - 1, 0) : at + 2])
    reach = max(float(np.ptp(logs)) / 8, *gaps.tolist()) if len(gaps) else math.log(2)
    grid = middle * np.exp(np.linspace(-reach, reach, _REFINED_VALUES))
    return tuple(np.unique([best, *(np.maximum(grid.round(), 1) if whole else rounded(grid, 6))]).tolist())
