"""The plot on the canvas: the rows on the chosen axes, with every fit that can be drawn there."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.row_values import predicted, robust_weights
from linexplorer.feedback import Progress, unwatched
from linexplorer.plots import regions
from linexplorer.plots.annotations import fit_notes, point_labels, slice_note, undrawable
from linexplorer.plots.axes import Placed, place, span_of, spread
from linexplorer.plots.cloud import look_of
from linexplorer.plots.frame import Frame, Pen
from linexplorer.plots.lines import regression_bands, regression_line
from linexplorer.plots.plot import (
    Area,
    Axis,
    Colour,
    Dash,
    Layer,
    Marginal,
    Plot,
    Points,
    PointStyle,
    Shading,
    View,
)
from linexplorer.plots.probability_curve import probability_axis, probability_layers
from linexplorer.plots.projections import PROJECTIONS

MOST_RINGED_ROWS = 20_000
"""Past this, rings would hide the cloud and slow a drag; colour against shading shows the errors."""
_OVERLAY_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted")


def main_plot(
    results: Results, cache: Cache | None = None, view: View | None = None, progress: Progress = unwatched
) -> Plot:
    """Curves and shading cover `view`, or the data where there is none."""
    cache = cache or Cache()
    document, fit = results.document, results.fit
    display = document.display
    if not document.x or not document.y:
        return Plot(Axis(), Axis(), message=results.failure)
    if fit is not None and display.picture != "slice" and PROJECTIONS[display.picture].applies(fit):
        return PROJECTIONS[display.picture].draw(results, fit, cache, progress)
    frame = frame_of(results, cache, view)
    cloud = _cloud(results, frame, cache)
    behind: list[Layer] = []
    in_front: list[Layer] = []
    notes = []
    if fit is not None and not display.hide_fit:
        for layer in _fit_layers(results, frame, progress):
            (behind if isinstance(layer, Shading | Area) else in_front).append(layer)
        on_axes = {document.x, document.y, *([display.colour] if results.groups else [])}
        notes = [*fit_notes(results), *slice_note(fit, on_axes)]
    if document.guess or document.recipe or display.geometry or display.residuals != "none":
        from linexplorer.plots.classroom_layers import classroom_layers

        added = classroom_layers(results, frame, cache, progress)
        behind, in_front, notes = behind + added.behind, in_front + added.in_front, notes + added.notes
    message = results.failure
    if message and results.table.n_rows == document.shaping.added_rows:
        # A canvas that is being painted has no fit at first, and the reason must not cover the points.
        hint = message if results.rows.shown.count > 1 else "Choose Paint, then click or drag to add points"
        message, notes = "", notes or ["No fit yet", hint]
    if display.marginals:
        behind += cache.get(
            ("marginals", frame.x, frame.y, results.rows.shown), lambda: list(_marginals(results, frame))
        )
    if display.label:
        column = results.table[display.label]
        in_front.append(
            cache.get(("labels", cloud, column, frame.view), lambda: point_labels(results, cloud, frame))
        )
    if display.log_x or display.log_y:
        notes.append(
            cache.get(
                ("undrawable", frame.x, frame.y, results.rows.shown), lambda: undrawable(frame, results)
            )
        )
    return Plot(
        frame.x.axis,
        frame.y.axis,
        (*behind, cloud, *in_front),
        notes=tuple(filter(None, notes)),
        equal_scales=display.equal_scales,
        message=message,
    )


def frame_of(results: Results, cache: Cache, view: View | None = None) -> Frame:
    document, shown = results.document, results.rows.shown
    x = place(results.table[document.x], shown, document.display.log_x, cache)
    if document.class_ == document.y:
        y = probability_axis(results, cache)
    else:
        y = place(results.table[document.y], shown, document.display.log_y, cache, seed=1)
    if document.display.extents or document.display.geometry:
        across, up = _landmarks(results, x, y)
        x, y = _reaching(x, across, shown.count > 0, cache), _reaching(y, up, shown.count > 0, cache)
    return Frame(x, y, view or View(x.axis.span, y.axis.span))


def _landmarks(results: Results, x: Placed, y: Placed) -> tuple[list[float], list[float]]:
    """What each axis must cover besides the rows."""
    from linexplorer.analysis.geometry import boundary_of

    document = results.document
    extents = {name: ends for name, *ends in document.display.extents}
    across, up = extents.get(document.x, []), extents.get(document.y, []) * (document.y != document.class_)
    if document.display.geometry and (boundary := boundary_of(results)) and boundary.exists:
        # As λ flattens a fit, its boundary runs off without limit, and the view must not follow.
        reach = np.abs([x.axis.span, y.axis.span]).max() * (100 if document.guess else 1)
        nearest = boundary.nearest_to((0, 0)).clip(-reach, reach)
        return [*across, 0.0, nearest[0]], [*up, 0.0, nearest[1]]
    return across, up


def _reaching(placed: Placed, landmarks: list[float], has_rows: bool, cache: Cache) -> Placed:
    axis = placed.axis
    if not landmarks or placed.codes is not None or axis.log:
        return placed
    ends = [*span_of(np.array(landmarks, float)), *(axis.span if has_rows else ())]
    axis = replace(axis, span=(min(ends), max(ends)))
    return cache.get(("placed", placed.column, axis), lambda: replace(placed, axis=axis))


def _cloud(results: Results, frame: Frame, cache: Cache) -> Points:
    look, fit = look_of(results, cache), results.fit
    x, y = frame.x.positions, frame.y.positions
    if (
        fit is None
        or results.document.display.hide_fit
        or fit.solver.robust_weights(fit.solution, slice(0, 1)) is None
    ):
        return cache.get(("cloud", frame.x, frame.y, look), lambda: look.points(x, y))
    return cache.get(
        ("cloud", frame.x, frame.y, look, fit.solution),
        lambda: look.points(x, y, 0.3 + 0.7 * np.nan_to_num(robust_weights(fit), nan=1.0)),
    )


def drawn_fits(results: Results) -> Iterator[tuple[Fit, Pen]]:
    """The main one first."""
    active, *others = results.fits
    document = results.document
    others = [fit for fit in others if fit.spec.drawn and _lies_on_axes(fit, results)]
    name = active.label if others or results.groups else ""
    lines = document.display.lines if active.with_flagged else "without"
    main = Pen("ink" if results.groups or _has_regions(results) else "fit", label=name)
    if active.with_flagged is None:
        yield active, main
    else:
        if lines != "with":
            yield active, replace(main, label=f"{name}, without flagged" if name else "Without flagged")
        if lines != "without":
            yield (
                active.with_flagged,
                Pen("alternate", "dashed", label=f"{name}, all rows" if name else "All rows"),
            )
    # Palette places after those that the points use.
    coloured_by = document.class_ or document.display.colour
    first = len(results.table[coloured_by].levels) or active.n_classes if coloured_by else 0
    for place_, fit in enumerate(others):
        colour: Colour = first + place_ + (0 if first else 2)
        label = (
            fit.label
            if fit.n_classes or not active.n_classes
            else f"{fit.label}: {document.y} on {document.x}"
        )
        yield fit, Pen(colour, _OVERLAY_DASHES[(place_ + 1) % 3], 2.2, label)
    for fit in results.groups:
        yield fit, Pen(fit.group or 0, width=2.0)


def _has_regions(results: Results) -> bool:
    return results.document.class_ not in ("", results.document.y)


def _lies_on_axes(fit: Fit, results: Results) -> bool:
    document = results.document
    if not fit.n_classes:
        return fit.target.name == document.y != document.class_ and document.x in fit.terms.places
    axes = {document.x, document.y} - {document.class_}
    return fit.target.name == document.class_ and axes <= fit.terms.places.keys()


def _fit_layers(results: Results, frame: Frame, progress: Progress) -> Iterator[Layer]:
    display = results.document.display
    for order, (fit, pen) in enumerate(drawn_fits(results)):
        main = order == 0
        if not _lies_on_axes(fit, results):
            continue
        if not fit.n_classes:
            if main:
                yield from regression_bands(fit, frame, display, pen.colour)
            yield regression_line(fit, frame, pen, progress)
        elif not _has_regions(results):
            yield from probability_layers(fit, frame, pen, main, main and display.confidence, progress)
        else:
            field = regions.field_of(fit, frame, progress)
            if main and display.shading:
                yield regions.shading(field)
            yield regions.boundaries(field, pen)
            if main and results.margin is not None and fit is results.fit:
                widest = regions.field_of(fit, frame, progress, results.margin)
                yield from regions.margins(widest, with_middle=results.margin is not fit.solution)
        if main and fit.n_classes and results.table.n_rows <= MOST_RINGED_ROWS and _has_regions(results):
            yield from _misclassified(results, fit, frame, progress)


def _misclassified(results: Results, fit: Fit, frame: Frame, progress: Progress) -> Iterator[Layer]:
    rows = np.flatnonzero(results.rows.shown.mask & (fit.target.values >= 0))
    guesses = predicted(fit, rows, progress)
    wrong = rows[(guesses >= 0) & (guesses != fit.target.values[rows])]
    if len(wrong):
        style = PointStyle("ink", "ring", "Misclassified", size=1.9)
        yield Points(frame.x.positions[wrong], frame.y.positions[wrong], (style,))


def _marginals(results: Results, frame: Frame) -> Iterator[Layer]:
    yield from _marginal("x", frame.x, results)
    if results.document.class_ != results.document.y:
        yield from _marginal("y", frame.y, results)


def _marginal(axis: Literal["x", "y"], placed: Placed, results: Results) -> Iterator[Layer]:
    values = placed.positions[results.rows.shown.mask]
    bins = int(np.clip(2 * np.sqrt(len(values)), 8, 80))
    edges = (
        spread(placed.axis, placed.axis.span, bins + 1)
        if placed.codes is None
        else np.arange(len(placed.codes) + 1) - 0.5
    )
    yield Marginal(
        axis, np.asarray(edges, float), np.histogram(values[np.isfinite(values)], edges)[0].astype(float)
    )
