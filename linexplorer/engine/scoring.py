"""Scores of any solution on a problem's rows, from its predictions."""

import numpy as np

from linexplorer.arrays import Floats, Ints
from linexplorer.engine.blocks import block_rows_for, chosen, map_blocks
from linexplorer.engine.probability import log_softmax, predicted_classes, without_cut
from linexplorer.engine.problem import Problem
from linexplorer.engine.regression import error_metrics
from linexplorer.engine.solution import Metrics, Solution
from linexplorer.feedback import Progress, UserError, unwatched


def check_classes(classes: Ints, n_classes: int) -> None:
    """Refuse the fitted rows' `classes` unless every class is among them."""
    present = np.count_nonzero(np.bincount(classes))
    if present < 2:
        raise UserError("The rows to fit are all of one class, and a classifier needs at least two.")
    if present < n_classes:
        raise UserError(
            "One of the classes has no rows left to fit. Filter it out, or keep some of its rows."
        )


def predicted_metrics(problem: Problem, solution: Solution, progress: Progress) -> Metrics:
    """For either task, and the models that have no shorter way."""
    if problem.n_classes:
        return class_metrics(problem, solution, progress)
    rows = np.flatnonzero(problem.rows)
    if not len(rows):
        return {}
    weights = np.ones(len(rows)) if problem.weights is None else problem.weights[rows]
    squares = weights @ (problem.target[rows] - solution.predict(problem.design, rows, progress)) ** 2
    total = float(weights.sum())
    return error_metrics(float(squares), total * target_moments(problem)[1], total)


def target_moments(problem: Problem) -> tuple[float, float]:
    """The target's mean and variance over the fitted rows."""
    values = problem.target[problem.rows]
    weights = None if problem.weights is None else problem.weights[problem.rows]
    mean = values[0] + np.average(values - values[0], weights=weights)
    return float(mean), float(np.average((values - mean) ** 2, weights=weights))


def class_metrics(problem: Problem, solution: Solution, progress: Progress = unwatched) -> Metrics:
    """`correct` counts rows; accuracy and log-loss are weighted means. A moved cut changes no log-loss."""
    plain = without_cut(solution) if solution.has_probabilities else solution

    def work(block: slice) -> Floats:
        rows = chosen(problem.rows, block)
        classes = problem.target[rows].astype(np.intp, copy=False)
        weights = np.ones(len(classes)) if problem.weights is None else problem.weights[rows]
        if not len(classes):
            return np.zeros(4)
        scores = solution.predict(problem.design, rows)
        right, loss = predicted_classes(scores) == classes, 0.0
        if solution.has_probabilities:
            logs = log_softmax(scores if plain is solution else plain.predict(problem.design, rows))
            loss = -float(weights @ logs[np.arange(len(classes)), classes])
        return np.array([weights.sum(), weights @ right, np.count_nonzero(right), loss])

    block_rows = block_rows_for(len(problem.design.terms) + problem.n_classes)
    total, right, correct, loss = np.sum(
        map_blocks(work, problem.design.n_rows, block_rows, progress), axis=0
    )
    return as_class_metrics(total, right, correct, loss if solution.has_probabilities else None)


def as_class_metrics(total: float, right: float, correct: float, loss: float | None) -> Metrics:
    """From the total weight, the weight and number of the rows that are right, and the summed loss."""
    if not total:
        return {}
    metrics = {"accuracy": float(right / total), "correct": int(correct)}
    return metrics if loss is None else {**metrics, "log_loss": float(loss / total) + 0.0}
