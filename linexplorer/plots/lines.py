"""A regression drawn along the x axis: its line or curve, and its bands."""

from collections.abc import Iterator, Mapping

import numpy as np

from linexplorer.analysis.document import Display
from linexplorer.analysis.intervals import half_widths
from linexplorer.analysis.results import Fit
from linexplorer.arrays import Floats
from linexplorer.feedback import Progress
from linexplorer.plots.frame import Frame, Pen
from linexplorer.plots.plot import Area, Colour, Curve, Layer


def curve(x: Floats, y: Floats, pen: Pen) -> Curve:
    return Curve(x, y, pen.colour, pen.width, pen.dash, pen.opacity, pen.label)


def regression_line(
    fit: Fit, frame: Frame, pen: Pen, progress: Progress, fixed: Mapping[str, float] | None = None
) -> Curve:
    x = frame.drawable_x(fit)
    with np.errstate(over="ignore", invalid="ignore"):
        return curve(x, fit.solution.predict(frame.design(fit, x, fixed=fixed), progress=progress), pen)


def regression_bands(fit: Fit, frame: Frame, display: Display, colour: Colour) -> Iterator[Layer]:
    if not (display.confidence or display.prediction):
        return
    x = frame.drawable_x(fit)
    design = frame.design(fit, x)
    centre = fit.solution.predict(design)
    confidence, prediction = half_widths(fit, design)
    for wanted, width, label, opacity in (
        (display.prediction, prediction, "95% prediction band", 0.10),
        (display.confidence, confidence, "95% confidence band", 0.28),
    ):
        if wanted and width is not None:
            yield band(frame, x, centre - width, centre + width, colour, opacity, label)


def band(
    frame: Frame, x: Floats, low: Floats, high: Floats, colour: Colour, opacity: float, label: str
) -> Area:
    """One polygon for each unbroken run of `x`."""
    if frame.y.axis.log:
        low, high = np.maximum([low, high], frame.y_span(1.0)[0])
    places = np.flatnonzero(np.isfinite(x))
    runs = np.split(places, np.flatnonzero(np.diff(places) > 1) + 1)
    outline_x = np.concatenate([[*x[run], *x[run[::-1]], np.nan] for run in runs])
    outline_y = np.concatenate([[*low[run], *high[run[::-1]], np.nan] for run in runs])
    return Area(outline_x, outline_y, colour, opacity, label)
