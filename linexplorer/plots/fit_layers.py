"""Every fit that can be drawn on the chosen axes, each with its own pen."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.row_values import predicted
from linexplorer.feedback import Progress
from linexplorer.plots import regions
from linexplorer.plots.fit_colours import fit_colours
from linexplorer.plots.frame import Frame, Pen
from linexplorer.plots.lines import regression_bands, regression_line
from linexplorer.plots.plot import (
    Curve,
    Dash,
    Layer,
    Points,
    PointStyle,
)
from linexplorer.plots.probability_curve import probability_layers

MOST_RINGED_ROWS = 20_000
"""Past this, rings would hide the cloud and slow a drag; colour against shading shows the errors."""
_OVERLAY_STROKES: tuple[tuple[Dash, float], ...] = (("dashed", 2.5), ("dotted", 3.6), ("solid", 1.6))
"""Each can be seen where it runs along the main line."""


def drawn_fits(results: Results) -> Iterator[tuple[Fit, Pen]]:
    """The main one first."""
    active, *others = results.fits
    document = results.document
    others = [fit for fit in others if fit.spec.drawn and _lies_on_axes(fit, results)]
    name = active.label if others or results.groups else ""
    lines = document.display.lines if active.with_flagged else "without"
    colours = fit_colours(results, "ink" if _has_regions(results) else "fit")
    main = Pen("ink" if results.groups else colours[active], label=name)
    if active.with_flagged is None:
        yield active, main
    else:
        if lines != "with":
            yield active, replace(main, label=f"Without flagged: {name}" if name else "Without flagged")
        if lines != "without":
            yield (
                active.with_flagged,
                Pen("alternate", "dashed", label="All rows"),
            )
    for place_, fit in enumerate(others):
        label = (
            fit.label
            if fit.n_classes or not active.n_classes
            else f"{fit.label}: {document.y} on {document.x}"
        )
        yield fit, Pen(colours[fit], *_OVERLAY_STROKES[place_ % 3], label)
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


def fit_layers(results: Results, frame: Frame, progress: Progress) -> Iterator[Layer]:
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
        is_ringed = main and display.rings and results.table.n_rows <= MOST_RINGED_ROWS
        if is_ringed and fit.n_classes and _has_regions(results):
            yield from _misclassified(results, fit, frame, progress)


def fit_curves(fit: Fit, results: Results, frame: Frame, pen: Pen, progress: Progress) -> list[Layer]:
    """Just its line, curves or boundaries."""
    if not fit.n_classes:
        return [regression_line(fit, frame, pen, progress)]
    if _has_regions(results):
        return [regions.boundaries(regions.field_of(fit, frame, progress), pen)]
    return [
        layer
        for layer in probability_layers(fit, frame, pen, False, False, progress)
        if isinstance(layer, Curve)
    ]


def _misclassified(results: Results, fit: Fit, frame: Frame, progress: Progress) -> Iterator[Layer]:
    rows = np.flatnonzero(results.rows.shown.mask & (fit.target.values >= 0))
    guesses = predicted(fit, rows, progress)
    wrong = rows[(guesses >= 0) & (guesses != fit.target.values[rows])]
    if len(wrong):
        style = PointStyle("ink", "ring", "Misclassified", size=1.9)
        yield Points(frame.x.positions[wrong], frame.y.positions[wrong], (style,), among=len(rows))
