"""How well a classifier did: confusion matrix, ROC curve and calibration.

Each takes one value a row. Rows with a negative class code, a NaN or no positive weight are left out.
"""

from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Floats, Ints, Mask

MOST_VERTICES = 4000


@dataclass(frozen=True, eq=False)
class Confusion:
    """The per-class figures have shape (classes,), and are NaN where they would be 0/0."""

    counts: Floats
    """Total weight by actual class (rows) and predicted class (columns)."""
    precision: Floats
    recall: Floats
    f1: Floats
    accuracy: float


@dataclass(frozen=True, eq=False)
class Roc:
    """Vertices from (0, 0) to (1, 1). At each, rows that score at least the threshold are called positive."""

    false_positive_rates: Floats
    true_positive_rates: Floats
    thresholds: Floats
    auc: float
    """Of the whole curve, before it was thinned."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """One entry for each bin of probability that holds rows."""

    predicted: Floats
    """The mean probability given."""
    observed: Floats
    """The share that was positive."""
    counts: Floats
    brier: float
    """The mean squared error of the probabilities."""


def confusion(actual: Ints, predicted: Ints, n_classes: int, weights: Floats | None = None) -> Confusion:
    known, weights = _usable((actual >= 0) & (predicted >= 0), weights)
    cells = actual[known].astype(np.intp) * n_classes + predicted[known]
    counts = np.bincount(cells, weights, n_classes**2).astype(np.float64).reshape(n_classes, n_classes)
    right, present, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        accuracy = float(right.sum() / present.sum())
        return Confusion(counts, right / called, right / present, 2 * right / (present + called), accuracy)


def roc(positive: Mask, scores: Floats, weights: Floats | None = None) -> Roc | None:
    """None unless both kinds of row are present. Higher scores speak for the positive class.

    Thinning to `MOST_VERTICES` moves no part of the curve by more than a two-thousandth of an axis.
    """
    known, weights = _usable(~np.isnan(scores), weights)
    positive, scores = positive[known], scores[known]
    if positive.all() or not positive.any():
        return None
    order = np.argsort(scores)[::-1]
    positive, scores = positive[order], scores[order]
    mass = 1.0 if weights is None else weights[order]
    ends = np.append(np.flatnonzero(scores[1:] != scores[:-1]), len(scores) - 1)
    true, false = (np.append(0.0, np.cumsum(kind * mass)[ends]) for kind in (positive, ~positive))
    true, false = true / true[-1], false / false[-1]
    kept = _thinned(true + false)
    return Roc(
        false[kept], true[kept], np.append(np.inf, scores[ends])[kept], float(np.trapezoid(true, false))
    )


def calibration(
    positive: Mask, probabilities: Floats, weights: Floats | None = None, bins: int = 10
) -> Calibration:
    """Bins are equally wide, and each includes its upper edge."""
    known, weights = _usable(~np.isnan(probabilities), weights)
    positive, probabilities = positive[known], probabilities[known]
    mass = np.ones(len(positive)) if weights is None else weights
    places = np.maximum(np.ceil(probabilities * bins).astype(np.intp) - 1, 0)
    counts, given, seen = (np.bincount(places, mass * value, bins) for value in (1, probabilities, positive))
    filled = counts > 0
    brier = float(mass @ (probabilities - positive) ** 2 / mass.sum()) if filled.any() else np.nan
    totals = counts[filled].astype(np.float64)
    return Calibration(given[filled] / totals, seen[filled] / totals, totals, brier)


def _usable(known: Mask, weights: Floats | None) -> tuple[Mask, Floats | None]:
    if weights is None:
        return known, None
    known = known & (weights > 0) & np.isfinite(weights)
    return known, weights[known]


def _thinned(travelled: Floats) -> Ints:
    """The vertices on both sides of evenly spaced marks along a curve, so that long edges keep both ends."""
    if len(travelled) <= MOST_VERTICES:
        return np.arange(len(travelled))
    after = np.searchsorted(travelled, np.linspace(0, travelled[-1], MOST_VERTICES // 2)[1:-1])
    return np.unique(np.concatenate([[0, len(travelled) - 1], after - 1, after]))
