"""A line or boundary of the user's own, and its loss against the best possible."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document, Guess, Point
from linexplorer.analysis.fitting import fit_rows
from linexplorer.analysis.losses import row_losses, row_weights
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.row_values import fitted
from linexplorer.analysis.spec import FitSpec, Variables
from linexplorer.arrays import Floats
from linexplorer.data.dataset import Dataset
from linexplorer.engine.models import Loss
from linexplorer.feedback import Progress, UserError

SURE = 0.9
"""The probability at which a boundary's third handle sits, which sets its steepness."""
SURE_SCORE = math.log(SURE / (1 - SURE))
_LOSS_TITLES: dict[Loss | None, str] = {
    "squared": "RMSE",
    "huber": "Huber loss",
    "bisquare": "Bisquare loss",
    "absolute": "Mean absolute error",
    "quantile": "Quantile loss",
    "logistic": "Log-loss",
}


def axis_predictors(document: Document) -> tuple[str, ...]:
    """Both axes for a boundary, and X alone for a line or a probability curve."""
    return (document.x,) if document.class_ in ("", document.y) else (document.x, document.y)


def can_guess(document: Document, table: Dataset) -> bool:
    names = (*axis_predictors(document), *([] if document.class_ else [document.y]))
    return document.display.picture == "slice" and all(
        name in table and table[name].is_numeric for name in names
    )


def guess_of(document: Document, table: Dataset) -> Guess | None:
    """The user's line, while the axes are those that it was drawn on."""
    guess = document.guess
    if guess is None or guess.columns != (document.x, document.y, document.class_):
        return None
    return (
        guess if can_guess(document, table) and len(guess.weights) == len(axis_predictors(document)) else None
    )


def set_guess(
    document: Document,
    intercept: float,
    weights: tuple[float, ...],
    handles: tuple[Point, Point] | None = None,
) -> Document:
    if not all(abs(number) < 1e100 for number in (intercept, *weights)):
        raise UserError("b and w must be numbers, and less than 1e100 in size.")
    columns = (document.x, document.y, document.class_)
    # Adding 0 turns −0 into 0.
    return replace(document, guess=Guess(columns, intercept + 0.0, tuple(w + 0.0 for w in weights), handles))


def guess_through(
    document: Document, handles: tuple[Point, Point], units: Point, steepness: float
) -> Document:
    """A boundary's positive side is on the left, going from the first handle to the second.

    `steepness` is its ‖w‖ with the axes measured in `units`. Handles that define no line change nothing.
    """
    (x0, y0), (x1, y1) = handles
    if len(axis_predictors(document)) == 2:
        across, up = (x1 - x0) / units[0], (y1 - y0) / units[1]
        if not (length := math.hypot(across, up)):
            return document
        weights = (-up * steepness / length / units[0], across * steepness / length / units[1])
        return set_guess(document, -weights[0] * x0 - weights[1] * y0, weights, handles)
    if x0 == x1:
        return document
    if document.class_:
        y0, y1 = (min(max(chance, 0.01), 0.99) for chance in (y0, y1))
        handles = ((x0, y0), (x1, y1))
        y0, y1 = (math.log(chance / (1 - chance)) for chance in (y0, y1))
    slope = (y1 - y0) / (x1 - x0)
    return set_guess(document, y0 - slope * x0, (slope,), handles)


def sure_at(document: Document, point: Point) -> Document:
    """The same boundary, with the positive class's probability equal to `SURE` at this point."""
    guess = document.guess
    assert guess is not None
    score = guess.intercept + guess.weights[0] * point[0] + guess.weights[1] * point[1]
    if abs(score) < 1e-6:
        return document
    factor, handles = SURE_SCORE / score, guess.handles
    if handles and factor < 0:
        handles = (handles[1], handles[0])
    return set_guess(document, factor * guess.intercept, tuple(factor * w for w in guess.weights), handles)


def guessed(guess: Guess, results: Results) -> Floats:
    """b + wᵀx for every row of the table."""
    columns = (results.table[name].values for name in axis_predictors(results.document))
    with np.errstate(all="ignore"):
        return np.asarray(guess.intercept + sum(w * x for w, x in zip(guess.weights, columns, strict=True)))


@dataclass(frozen=True)
class Contest:
    title: str
    """Of the loss, which is a mean over the fitted rows."""
    loss: float
    accuracy: float
    """NaN for a regression."""
    best_loss: float
    best: Fit
    """The unpenalised straight fit on the same axes."""


def contest(results: Results, cache: Cache, progress: Progress) -> Contest | None:
    """None without a line of the user's, or where the rows have no best line to set it against."""
    document, active = results.document, results.document.fit
    guess = guess_of(document, results.table)
    if guess is None:
        return None
    model = "logistic" if document.class_ else active.model if active.kind.linear else "least-squares"
    spec = FitSpec(model, tau=active.tau, weights=active.weights, positive=active.positive)
    variables = Variables(document.class_ or document.y, axis_predictors(document), bool(document.class_))

    def find_best() -> tuple[Fit, float] | None:
        try:
            best = fit_rows(results.table, spec, variables, results.rows.kept, cache, progress)
        except UserError:
            return None
        if best.linear is None or best.n_classes > 2:
            return None
        if best.linear.separation == "complete":
            return best, 0.0  # which ever steeper boundaries approach
        scores = fitted(best, progress=progress)
        return best, _mean_loss(best, scores[:, 1] if best.n_classes else scores)

    found = cache.get(("best line", results.table, results.rows.kept, spec, variables), find_best)
    if found is None:
        return None
    best, best_loss = found

    def judge() -> Contest:
        scores, accuracy = guessed(guess, results), math.nan
        if best.n_classes:
            right = ((scores >= 0) == best.target.values)[best.rows.mask]
            accuracy = float(np.average(right, weights=row_weights(best)))
        return Contest(_LOSS_TITLES[best.spec.kind.loss], _mean_loss(best, scores), accuracy, best_loss, best)

    return cache.get(("contest", best, guess), judge)


def _mean_loss(fit: Fit, scores: Floats) -> float:
    rows = fit.rows.mask
    with np.errstate(over="ignore"):
        mean = float(
            np.average(row_losses(fit, fit.target.values[rows], scores[rows]), weights=row_weights(fit))
        )
    return math.sqrt(mean) if fit.spec.kind.loss == "squared" else mean
