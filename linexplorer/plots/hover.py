"""What pointing at a row shows: its values, its distance from the fit, and the fit without it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linexplorer.analysis.formatting import readable, readable_cell
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.row_values import distances, fitted, row_values
from linexplorer.engine.influence import without_row
from linexplorer.engine.solution import LinearSolution
from linexplorer.feedback import Progress, UserError
from linexplorer.plots.fit_layers import fit_curves
from linexplorer.plots.frame import Frame, Pen
from linexplorer.plots.plot import Curve, Labels, Layer

_GHOST = Pen("accent", "dashed", 1.5, opacity=0.9)
_MOST_GHOST_CELLS = 2_000_000
"""Rows times terms, past which only least squares refits quickly enough to follow the pointer."""


def row_summary(results: Results, row: int) -> list[tuple[str, str]]:
    """(name, value) pairs, the row's number first."""
    document, table = results.document, results.table
    texts = [column.name for column in table.columns[:20] if column.kind == "text"][:1]
    names = (document.display.label, *texts, document.x, document.y, document.class_, document.display.colour)
    pairs = [("Row", f"{row + 1:,}")]
    pairs += [(name, readable_cell(table[name], row)) for name in dict.fromkeys(names) if name]
    for column in [] if document.display.hide_fit else row_values(results, with_influence=False)[:3]:
        value = float(column.compute(slice(row, row + 1))[0])
        if np.isfinite(value):
            pairs.append((column.title, column.labels[int(value)] if column.labels else readable(value)))
    if (fit := results.fit) and fit.offered.mask[row] and not fit.rows.mask[row]:
        pairs.append(("Not fitted", "a value that the model needs is missing"))
    if results.rows.flagged.mask[row]:
        pairs.append(("Flagged", document.flag_reason(row) or "yes"))
    return pairs


def distance_layers(results: Results, frame: Frame, row: int) -> Iterator[Layer]:
    """The perpendicular from a row to the fit, as seen on these axes; the residual, where the fit curves."""
    fit, document = results.fit, results.document
    if fit is None or not fit.terms.predictable[row]:
        return
    one = slice(row, row + 1)
    start = np.array([frame.x.positions[row], frame.y.positions[row]])
    standardised = document.display.standardised_distance
    if not fit.n_classes:
        yield Curve(start[[0, 0]], np.array([start[1], fitted(fit, one)[0]]), "accent", 1.2, "dotted")
    if fit.linear is None or not np.isfinite(distance := distances(fit, standardised, one)[0]):
        return
    step = _step_to_fit(fit, frame, row, distance, standardised)
    if step is not None:
        # In steps, as a straight path bends on a logarithmic axis.
        x, y = (start + np.linspace(0, 1, 24)[:, None] * step).T
        yield Curve(x, y, "accent", 2.0)
        yield Labels(x[12:13], y[12:13], (f"Δ = {readable(distance)}",), "accent", "right")


def _step_to_fit(fit: Fit, frame: Frame, row: int, distance: float, standardised: bool) -> list[float] | None:
    linear, plain = fit.linear, fit.terms.plain
    assert linear is not None
    axes = [placed.column.name for placed in (frame.x, frame.y) if placed.column.name != fit.target.name]
    if not set(axes) <= plain.keys():
        return None
    weights = linear.weights[0]
    units = linear.deviations if standardised else np.ones(len(weights))
    if fit.n_classes > 2:
        own, scores = fit.target.values[row], fitted(fit, slice(row, row + 1))[0]
        normals = linear.weights[own] - linear.weights
        lengths = np.linalg.norm(normals * units, axis=1)
        weights = normals[
            np.argmin(
                np.where(lengths > 0, (scores[own] - scores) / np.where(lengths > 0, lengths, 1), np.inf)
            )
        ]
    normal = weights * units
    places = [plain[name] for name in axes]
    if fit.n_classes:
        step = -distance * (normal * units)[places] / np.linalg.norm(normal)
        return [*step, 0.0][:2]
    rise = (fit.target_deviation or 1.0) if standardised else 1.0
    length = np.hypot(1, np.linalg.norm(normal / rise))
    return [distance * (normal * units)[places[0]] / rise / length, -distance * rise / length]


def ghost_layers(results: Results, frame: Frame, row: int, progress: Progress) -> list[Layer]:
    """The fit as it would be without this row."""
    fit = results.fit
    if fit is None or fit.linear is None or not fit.rows.mask[row] or fit.rows.count < 3:
        return []
    if fit.spec.kind.loss != "squared" and fit.rows.count * fit.linear.weights.size > _MOST_GHOST_CELLS:
        return []
    try:
        solution = without_row(fit.solver, fit.linear, row, progress)
    except UserError:
        return []  # such as the last row of a class
    assert isinstance(solution, LinearSolution)
    ghost = replace(fit, solution=replace(solution, cut=fit.linear.cut))
    return fit_curves(ghost, results, frame, _GHOST, progress)
