"""The loss as a function of two weights, with all the others held where the fit has them."""

from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.document import Display
from linexplorer.analysis.losses import row_losses, row_weights
from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats, Rows
from linexplorer.engine.design import Design
from linexplorer.feedback import Progress

MOST_ROWS = 1_000
"""A loss that is not a quadratic takes its curvature from this many rows, and its slope from all."""
_COARSE = 41


@dataclass(frozen=True)
class Pair:
    function: int
    """The class whose weights they are, where there are three or more."""
    terms: tuple[int, int]


def chosen_pair(fit: Fit, display: Display) -> Pair:
    names, classes = fit.terms.names, fit.target.classes
    first, second = (names.index(name) if name in names else -1 for name in display.weight_terms)
    if first < 0:
        first = int(second == 0)
    if second in (-1, first):
        second = int(first == 0)
    known = len(classes) > 2 and display.weight_class in classes
    return Pair(classes.index(display.weight_class) if known else 0, (first, second))


def is_estimated(fit: Fit) -> bool:
    return fit.spec.kind.loss != "squared" and fit.rows.count > MOST_ROWS


def loss_rise(fit: Fit, pair: Pair, across: Floats, up: Floats, progress: Progress) -> Floats:
    """How much the summed loss rises for these steps from the solution, of shape (up, across).

    Steps are on the penalised scale and in rising order. The fit pivots about the terms' means.
    """
    linear, terms = fit.linear, list(pair.terms)
    assert linear is not None
    rows, design, weights = np.flatnonzero(fit.rows.mask), fit.terms.design, row_weights(fit)
    values = Design(design.sources, tuple(design.terms[term] for term in terms)).block(rows)
    values = (values - linear.means[terms] * fit.solver.problem.intercept) / linear.scales[terms]
    scores, targets = _one_function(fit, pair.function, linear.functions(design, rows, progress))
    if fit.spec.kind.loss == "squared":
        slope, gram = -2 * (weights * (targets - scores)) @ values, (values.T * weights) @ values
        steps = np.stack(np.meshgrid(across, up), axis=-1)
        return np.asarray(steps @ slope + ((steps @ gram) * steps).sum(axis=-1))

    def mean_loss(steps: Floats, some: Rows) -> Floats:
        progress(0.5)
        losses = row_losses(fit, targets[some], scores[some] + steps @ values[some].T)
        return np.asarray(np.average(losses, axis=-1, weights=weights[some]))

    sample = np.random.default_rng(0).choice(len(rows), min(len(rows), MOST_ROWS), replace=False)
    x, y = (_denser_near_zero(steps[0], steps[-1]) for steps in (across, up))
    grid = np.stack(np.meshgrid(x, y), axis=-1)
    rise = np.array([mean_loss(line, sample) for line in grid]) - mean_loss(np.zeros(2), sample)
    if is_estimated(fit):
        nudge = 1e-5 * (x[-1] - x[0])
        errors = [
            mean_loss(step, slice(None)) - mean_loss(step, sample)
            for step in nudge * np.vstack([np.eye(2), -np.eye(2)])
        ]
        rise += grid @ np.subtract(errors[:2], errors[2:]) / (2 * nudge)
    from scipy.interpolate import RectBivariateSpline

    return np.asarray(RectBivariateSpline(y, x, rise * weights.sum())(up, across))


def _denser_near_zero(low: float, high: float) -> Floats:
    """The contours matter most near the solution."""
    unit = (high - low) / 20
    return np.asarray(unit * np.sinh(np.linspace(np.arcsinh(low / unit), np.arcsinh(high / unit), _COARSE)))


def _one_function(fit: Fit, function: int, scores: Floats) -> tuple[Floats, Floats]:
    """With the other classes held still, a softmax loss is one class's logistic loss against the rest."""
    targets = fit.target.values[fit.rows.mask]
    if fit.n_classes <= 2:
        return scores[:, 0], targets
    rest = np.logaddexp.reduce(np.delete(scores, function, axis=1), axis=1)
    return scores[:, function] - rest, (targets == function).astype(float)
