"""A classifier on one axis: the probability curve, and the point where the prediction changes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.equation import class_name
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.intervals import half_widths
from linexplorer.analysis.results import Fit, Results
from linexplorer.analysis.terms import categorical
from linexplorer.arrays import Floats
from linexplorer.data.column import Column, date_text
from linexplorer.engine.probability import predicted_classes, probabilities, sigmoid
from linexplorer.feedback import Progress
from linexplorer.plots.axes import Placed, jitter
from linexplorer.plots.frame import Frame, Pen
from linexplorer.plots.lines import band, curve
from linexplorer.plots.plot import Axis, Labels, Layer, Points, PointStyle, Rule

_STRIP = 0.06
_MOST_THRESHOLDS = 4


def probability_axis(results: Results, cache: Cache) -> Placed:
    """Two classes sit at 0 and 1. More sit in strips of their own, under the curves."""
    column = categorical(results.table[results.document.class_], cache)
    fit = results.fit
    if fit is not None and fit.n_classes == 2:
        label = f"{'P' if fit.solution.has_probabilities else 'Score'}({class_name(fit, 1)})"
        reach = 0.35 if any(other.spec.model == "threshold" for other in results.fits) else 0.1
        return cache.get(
            ("0 and 1", fit.target, label, reach),
            lambda: _two_strips(column, fit.target.values, label, reach),
        )
    return cache.get(("strips", column), lambda: _strips(column))


def _two_strips(column: Column, places: Floats, label: str, reach: float) -> Placed:
    scatter = 0.03 * jitter(len(places)) if len(places) > 60 else 0.0
    return Placed(column, Axis(label, (-reach, 1 + reach)), np.where(places < 0, np.nan, places + scatter))


def _strips(column: Column) -> Placed:
    step = min(_STRIP, 0.5 / max(1, len(column.levels)))
    positions = -step * (column.values + 1 + 0.3 * jitter(len(column.values)))
    axis = Axis(f"P({column.name})", (-step * (len(column.levels) + 1), 1.05), ticked=(0, 1))
    return Placed(column, axis, np.where(column.values < 0, np.nan, positions))


def probability_layers(
    fit: Fit, frame: Frame, pen: Pen, main: bool, confidence: bool, progress: Progress
) -> Iterator[Layer]:
    x = frame.drawable_x(fit)
    design = frame.design(fit, x)
    scores = fit.solution.predict(design, progress=progress)
    chances = probabilities(fit.solution, design, progress=progress)
    step = np.eye(fit.n_classes)[predicted_classes(scores)]
    if fit.n_classes > 2:
        for place, code in enumerate(fit.target.codes):
            yield curve(
                x, (step if chances is None else chances)[:, place], replace(pen, colour=code, label="")
            )
        yield curve(x[:0], x[:0], replace(pen, colour="muted"))
        return
    if confidence and fit.linear is not None and (width := half_widths(fit, design)[0]) is not None:
        ends = scores[:, 1] + fit.linear.cut + np.array([-width, width])
        low, high = ends if chances is None else sigmoid(ends)
        yield band(frame, x, low, high, pen.colour, 0.25, "95% confidence band")
    if fit.spec.model == "threshold" and fit.linear is not None:
        yield curve(x, scores[:, 1] + fit.linear.cut, pen)
        yield curve(x, step[:, 1], replace(pen, width=1.5, dash="dotted", label=""))
    else:
        yield curve(x, (step if chances is None else chances)[:, 1], pen)
    if fit.linear is not None and frame.x.codes is None:
        yield from _threshold_points(fit, frame, x, scores[:, 1], pen, main)


def crossings(x: Floats, values: Floats) -> Floats:
    """Where the values pass 0; exact for a straight line."""
    at = np.flatnonzero((values[:-1] < 0) != (values[1:] < 0))
    found: Floats = x[at] - values[at] * (x[at + 1] - x[at]) / (values[at + 1] - values[at])
    return found


def _threshold_points(
    fit: Fit, frame: Frame, x: Floats, margins: Floats, pen: Pen, main: bool
) -> Iterator[Layer]:
    at = crossings(x, margins)[:_MOST_THRESHOLDS]
    height = np.full(len(at), fit.spec.threshold if fit.solution.has_probabilities else 0.5)
    yield from (Rule("x", float(value), pen.colour) for value in at)
    yield Points(at, height, (PointStyle(pen.colour, size=1.3),))
    if main:
        texts = tuple(
            f" {frame.x.axis.label} = {date_text(value) if frame.x.axis.dates else readable(value)} "
            for value in at
        )
        yield Labels(at, height, texts, anchor="right" if margins[-1] > margins[0] else "left")
