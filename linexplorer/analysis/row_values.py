"""Each row's results, computed for just the rows that are asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from linexplorer.analysis.equation import class_name
from linexplorer.analysis.results import Fit, Results
from linexplorer.arrays import Floats, Ints, Rows
from linexplorer.engine.distance import signed_distances
from linexplorer.engine.influence import influence
from linexplorer.engine.probability import predicted_classes, probabilities
from linexplorer.feedback import Progress, unwatched

_BLOCK_ROWS = 65_536
_INFLUENCE = {
    "leverage": ("leverage", "Leverage", "How unusual the row's predictors are, from 0 to 1."),
    "studentised": (
        "studentised_residual",
        "Studentised",
        "The residual over its standard error, estimated without this row.",
    ),
    "cooks": ("cooks_distance", "Cook's distance", "How far the fit moves when this row is left out."),
}


@dataclass(frozen=True)
class RowValue:
    """A column of results."""

    name: str
    title: str
    meaning: str
    compute: Callable[[Rows], Floats]
    """NaN where there is no value."""
    labels: Sequence[str] = ()
    """With labels, the values are places among them."""

    def at(self, rows: Ints, progress: Progress = unwatched) -> Floats:
        """The values of many rows, in steps that can be cancelled."""
        values = np.empty(len(rows))
        for start in range(0, len(rows), _BLOCK_ROWS):
            progress(start / len(rows))
            values[start : start + _BLOCK_ROWS] = self.compute(rows[start : start + _BLOCK_ROWS])
        return values


def row_values(results: Results, with_influence: bool | None = None) -> list[RowValue]:
    """The active fit's columns. The influence measures come where the document shows them, unless told."""
    fit = results.fit
    if fit is None:
        return []
    display = results.document.display
    values = list(_classifier_values(fit) if fit.n_classes else _regression_values(fit))
    if fit.linear is not None:
        units = "standardised units" if display.standardised_distance else "the data's own units"
        side = {0: "the fit, positive above it", 2: "the boundary, positive on the positive class's side"}
        origin = side.get(fit.n_classes, "the nearest boundary, negative if misclassified")
        meaning = f"The perpendicular distance from {origin}, in {units}."
        values.insert(
            2,
            RowValue(
                "signed_distance",
                "Signed distance",
                meaning,
                partial(distances, fit, display.standardised_distance),
            ),
        )
    if fit.solver.robust_weights(fit.solution, slice(0, 1)) is not None:
        values.append(
            RowValue(
                "robust_weight",
                "Robust weight",
                "How much the row counts, from 0 to 1.",
                partial(robust_weights, fit),
            )
        )
    if (display.influence if with_influence is None else with_influence) and has_influence(fit):
        values += [
            RowValue(*words, partial(influence_measure, fit, field)) for field, words in _INFLUENCE.items()
        ]
    return values


def has_influence(fit: Fit) -> bool:
    """The first call on a fit may pass over all its rows, so it belongs on a worker."""
    return fit.linear is not None and influence(fit.solver, fit.linear, slice(0, 1)) is not None


def fitted(fit: Fit, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats:
    """Fitted values, or class scores."""
    with np.errstate(all="ignore"):
        return _blanked(fit, rows, fit.solution.predict(fit.terms.design, rows, progress))


def residuals(fit: Fit, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats:
    values: Floats = fit.target.values[rows] - fitted(fit, rows, progress)
    return values


def predicted(fit: Fit, rows: Rows = slice(None), progress: Progress = unwatched) -> Ints:
    """Each row's predicted place in `fit.target.classes`, or −1."""
    return predicted_classes(fitted(fit, rows, progress))


def class_probabilities(fit: Fit, rows: Rows = slice(None), progress: Progress = unwatched) -> Floats | None:
    with np.errstate(all="ignore"):
        values = probabilities(fit.solution, fit.terms.design, rows, progress)
    return None if values is None else _blanked(fit, rows, values)


def distances(
    fit: Fit, standardised: bool, rows: Rows = slice(None), progress: Progress = unwatched
) -> Floats:
    assert fit.linear is not None
    deviation = fit.target_deviation if standardised else 1.0
    with np.errstate(all="ignore"):
        values = signed_distances(
            fit.linear,
            fit.terms.design,
            fit.target.values,
            rows,
            standardised,
            progress,
            target_deviation=deviation,
        )
    return _blanked(fit, rows, values)


def robust_weights(fit: Fit, rows: Rows = slice(None)) -> Floats:
    with np.errstate(all="ignore"):
        weights = fit.solver.robust_weights(fit.solution, rows)
    assert weights is not None
    return np.where(fit.rows.mask[rows], weights, np.nan)


def _regression_values(fit: Fit) -> Iterator[RowValue]:
    yield RowValue("fitted", "Fitted", "The value that the fit predicts.", partial(fitted, fit))
    yield RowValue("residual", "Residual", "The actual value less the fitted one.", partial(residuals, fit))


def _classifier_values(fit: Fit) -> Iterator[RowValue]:
    def places(rows: Rows) -> Floats:
        found = predicted(fit, rows)
        return np.where(found < 0, np.nan, found)

    def probability(place: int | None, rows: Rows) -> Floats:
        values = class_probabilities(fit, rows)
        if values is None:
            return np.full(len(fit.target.values[rows]), np.nan)
        return np.asarray(values.max(axis=1) if place is None else values[:, place])

    yield RowValue("predicted", "Predicted", "The class that the fit predicts.", places, fit.target.classes)
    if fit.n_classes == 2:
        yield RowValue(
            "probability",
            f"P({class_name(fit, 1)})",
            "The positive class's probability.",
            partial(probability, 1),
        )
        return
    yield RowValue(
        "probability", "Probability", "The predicted class's probability.", partial(probability, None)
    )
    for place, label in enumerate(fit.target.classes if fit.solution.has_probabilities else ()):
        yield RowValue(
            f"probability[{label}]", f"P({label})", "This class's probability.", partial(probability, place)
        )


def influence_measure(fit: Fit, field: str, rows: Rows, progress: Progress = unwatched) -> Floats:
    assert fit.linear is not None
    values: Floats = getattr(influence(fit.solver, fit.linear, rows, progress), field)
    return values


def _blanked(fit: Fit, rows: Rows, values: Floats) -> Floats:
    """An unseen level would otherwise pass for the reference level."""
    predictable = fit.terms.predictable[rows]
    if predictable.all():
        return values
    return np.where(predictable if values.ndim == 1 else predictable[:, None], values, np.nan)
