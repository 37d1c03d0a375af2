"""Many terms brought down to two axes without hiding what the fit does."""

from dataclasses import replace

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks
from linexplorer.engine.design import Design
from linexplorer.engine.least_squares import LeastSquares
from linexplorer.engine.problem import Problem, Settings
from linexplorer.engine.solution import LinearSolution
from linexplorer.feedback import Progress, portion, unwatched


def added_variable(
    problem: Problem, term: int, progress: Progress = unwatched
) -> tuple[Floats, Floats, float]:
    """What the other terms leave unexplained of this term and of the target, and the slope between the two.

    The slope is the term's least-squares coefficient. The arrays have every row of the design.
    """
    design = problem.design
    others = replace(design, terms=design.terms[:term] + design.terms[term + 1 :])
    remainders = []
    with np.errstate(all="ignore"):
        own = replace(design, terms=(design.terms[term],)).block()[:, 0]
        for step, values in enumerate((own, problem.target)):
            solver = LeastSquares(replace(problem, design=others, target=values, shared_scale=()))
            remainders.append(
                values - solver.solve(Settings(), progress=portion(progress, step, 2)).predict(others)
            )
        x, y = (remainder[problem.rows] for remainder in remainders)
        weighted = x if problem.weights is None else x * problem.weights[problem.rows]
        return remainders[0], remainders[1], float(np.nan_to_num(weighted @ y / (weighted @ x)))


def covariance(problem: Problem, means: Floats, progress: Progress = unwatched) -> Floats:
    """Of the terms over the fitted rows, each counted once."""
    design = problem.design

    def products(block: slice) -> Floats:
        centred = design.block(chosen(problem.rows, block)) - means
        return centred.T @ centred

    block_rows = max(block_rows_for(len(means)), 4 * len(means))
    total: Floats = np.sum(map_blocks(products, design.n_rows, block_rows, progress), axis=0)
    return total / np.count_nonzero(problem.rows)


def remaining_direction(
    design: Design, solution: LinearSolution, spread: Floats, progress: Progress = unwatched
) -> Floats:
    """Each row's place along the direction of most variance within the boundary, in standardised terms."""
    units = np.where(solution.deviations > 0, solution.deviations, 1.0)
    normal = solution.weights[0] * units
    normal /= np.linalg.norm(normal) or 1.0
    within = np.eye(len(normal)) - np.outer(normal, normal)
    direction = np.linalg.eigh(within @ (spread / np.outer(units, units)) @ within).eigenvectors[:, -1]
    # An eigenvector's sign is arbitrary, and the picture must not flip as λ moves.
    weights = np.copysign(1, direction.sum()) * direction / units
    with np.errstate(invalid="ignore"):
        parts = map_blocks(
            lambda block: (design.block(block) - solution.means) @ weights,
            design.n_rows,
            block_rows_for(len(weights)),
            progress,
        )
    return np.concatenate(parts)
