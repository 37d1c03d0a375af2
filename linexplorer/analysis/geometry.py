"""The boundary b + wᵀx = 0 in the plane of the two axes, and distances from it."""

import math
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document, Point
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.results import Results
from linexplorer.analysis.your_line import axis_predictors, can_guess, guess_of
from linexplorer.arrays import Floats
from linexplorer.data.dataset import Dataset
from linexplorer.engine.probability import sigmoid

_PROBE_ROWS = 2_000
_NOISE = 1e-8
"""A share this small is what rounding or a solver left of 0."""


@dataclass(frozen=True)
class Boundary:
    b: float
    w: Point
    log_odds_at: float | None = 0.0
    """The log-odds on the boundary, or None where b + wᵀx gives no probability."""

    @property
    def length(self) -> float:
        return math.hypot(*self.w)

    @property
    def exists(self) -> bool:
        """Not where w is 0, or so near it that the distances would overflow."""
        return self.length > 1e-100 and abs(self.b) < 1e50 * self.length

    @property
    def normal(self) -> Floats:
        """Like the distances, it is only for a boundary that `exists`."""
        return np.asarray(np.divide(self.w, self.length))

    def score(self, point: Point) -> float:
        parts = self.b, self.w[0] * point[0], self.w[1] * point[1]
        return _unless_noise(sum(parts), max(map(abs, parts)))

    def distance(self, point: Point) -> float:
        """Positive on the side that w points to."""
        return self.score(point) / self.length

    def nearest_to(self, point: Point) -> Floats:
        foot = point - self.distance(point) * self.normal
        return np.array([_unless_noise(value, np.abs(foot).max()) for value in foot])

    def probability(self, point: Point) -> float:
        if self.log_odds_at is None:
            return math.nan
        return float(sigmoid(self.score(point) + self.log_odds_at))


def has_plane(document: Document, table: Dataset) -> bool:
    """Whether both axes are predictors, and a straight boundary would look straight on them."""
    display = document.display
    return (
        can_guess(document, table)
        and len(axis_predictors(document)) == 2
        and not (display.log_x or display.log_y)
    )


def boundary_of(results: Results) -> Boundary | None:
    """The user's own if there is one. Otherwise the fit's, with other predictors at their typical values."""
    document, fit = results.document, results.fit
    if not has_plane(document, results.table):
        return None
    if guess := guess_of(document, results.table):
        return Boundary(guess.intercept, (guess.weights[0], guess.weights[1]))
    if fit is None or fit.linear is None or fit.n_classes != 2 or document.display.hide_fit:
        return None
    if not {document.x, document.y} <= fit.terms.plain.keys():
        return None
    linear = fit.linear
    origin = fit.terms.at({**fit.typical, document.x: [0.0], document.y: [0.0]})
    terms = [fit.terms.plain[name] for name in (document.x, document.y)]
    b, weights = float(linear.predict(origin)[0, 1]), linear.weights[0, terms]
    effects = np.abs(weights * linear.deviations[terms])
    across, up = np.where(effects < _NOISE * effects.max(), 0.0, weights).tolist()
    return Boundary(
        _unless_noise(b, effects.max()), (across, up), linear.cut if linear.has_probabilities else None
    )


def _unless_noise(value: float, size: float) -> float:
    return 0.0 if abs(value) < _NOISE * size else value


def probe_of(results: Results) -> Point:
    """Until the user moves it, it is three quarters of the way along the first rows on each axis."""
    document = results.document
    chosen = dict(document.display.probe)

    def along(name: str) -> float:
        if name in chosen:
            return chosen[name]
        values = results.table[name].values[np.flatnonzero(results.rows.shown.mask)[:_PROBE_ROWS]]
        values = values[np.isfinite(values)]
        return float(0.25 * values.min() + 0.75 * values.max()) if len(values) else 5.0

    return along(document.x), along(document.y)


def set_probe(document: Document, point: Point) -> Document:
    return edits.set_display(document, probe=((document.x, point[0]), (document.y, point[1])))


def rounded(value: float) -> str:
    """So that ‖(1, √3)‖ reads 2, as on paper, and not 2.000."""
    return readable(float(f"{value:.12g}"))
