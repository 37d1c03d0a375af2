"""From class scores to predicted classes and probabilities."""

from dataclasses import replace

import numpy as np

from linexplorer.arrays import Floats, Ints, Rows
from linexplorer.engine.design import Design
from linexplorer.engine.solution import LinearSolution, Solution
from linexplorer.feedback import Progress, unwatched


def predicted_classes(scores: Floats) -> Ints:
    """The class with the highest of the scores (rows, classes), and −1 where one is NaN.

    A tie goes to the later class, so a row exactly on a binary boundary is positive.
    """
    best = scores[:, 0]
    classes = np.zeros(len(scores), dtype=np.intp)
    for code in range(1, scores.shape[1]):
        np.maximum(classes, (scores[:, code] >= best) * code, out=classes)
        best = np.maximum(best, scores[:, code])
    classes[np.isnan(best)] = -1
    return classes


def log_softmax(scores: Floats) -> Floats:
    """Log-probabilities from scores (rows, classes). A score of −∞ is a probability of 0."""
    by_class = np.array(scores.T, order="C")  # numpy reduces a short last axis slowly
    with np.errstate(invalid="ignore"):
        by_class -= by_class.max(axis=0)
    by_class -= np.log(np.exp(by_class).sum(axis=0))
    return by_class.T


def without_cut(solution: Solution) -> Solution:
    """The solution whose scores give the probabilities, which a moved threshold leaves alone."""
    if isinstance(solution, LinearSolution) and solution.cut:
        return replace(solution, cut=0.0)
    return solution


def probabilities(
    solution: Solution, design: Design, rows: Rows = slice(None), progress: Progress = unwatched
) -> Floats | None:
    """Shape (rows, classes); None for a model that has no probabilities."""
    if not solution.has_probabilities:
        return None
    return np.exp(log_softmax(without_cut(solution).predict(design, rows, progress)))


def sigmoid(log_odds: Floats | float) -> Floats:
    """Accurate in both tails, and never overflows."""
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))
