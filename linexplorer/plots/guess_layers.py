"""The user's own line or boundary on the main plot, with its handles and its score."""

from collections.abc import Iterator

import numpy as np

from linexplorer.analysis.document import Document, Guess, Point
from linexplorer.analysis.equation import linear_sum
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.statistics import STATISTICS
from linexplorer.analysis.your_line import SURE, SURE_SCORE, Contest, axis_predictors
from linexplorer.arrays import Floats, Mask
from linexplorer.engine.probability import sigmoid
from linexplorer.plots.axes import spread
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import Colour, Curve, Handle, Labels, Layer, Shading

HANDLES = ("first handle", "second handle")
STEEPNESS = "steepness"
_STEPS = 300
_CLEARANCE = 0.14
"""As a share of the view."""


def screen_units(document: Document, frame: Frame) -> Point:
    """Distances along each axis that look about equally long."""
    if document.display.equal_scales:
        return 1.0, 1.0
    return float(np.ptp(frame.x.axis.span)), float(np.ptp(frame.y.axis.span))


def guess_layers(guess: Guess, document: Document, frame: Frame, feet: list[Floats]) -> Iterator[Layer]:
    """Handles that the user has not placed keep clear of `feet`, where the geometry has its marks."""
    is_boundary = len(guess.weights) == 2
    x, y = _boundary(guess, frame) if is_boundary else _curve(guess, document, frame)
    yield Curve(x, y, "accent", 2.5, label="Your boundary" if is_boundary else "Your line")
    handles = guess.handles
    if handles is None or not _in_view(frame, *np.array(handles).T).all():
        visible = np.column_stack([x, y])[_in_view(frame, x, y)]
        if document.class_ == document.y:
            visible = visible[np.abs(visible[:, 1] - 0.5) < 0.49]
        for foot in feet:
            shares = (visible - foot) / [np.ptp(frame.view.x), np.ptp(frame.view.y)]
            clear = visible[np.hypot(*shares.T) > _CLEARANCE]
            visible = clear if len(clear) > 1 else visible
        if len(visible) < 2:
            return
        first, second = visible[[len(visible) // 8, -1 - len(visible) // 8]].tolist()
        handles = (first[0], first[1]), (second[0], second[1])
    yield from (Handle(name, *point) for name, point in zip(HANDLES, handles, strict=True))
    if is_boundary and not document.display.geometry:
        yield from _steepness(guess, np.mean(handles, axis=0), screen_units(document, frame))


def guess_shading(guess: Guess, frame: Frame, colours: tuple[Colour, ...]) -> Shading:
    """Deeper where the user's boundary is surer."""
    spans = frame.x_span(0.15), frame.y_span(0.15)
    x, y = spread(frame.x.axis, spans[0], 200), spread(frame.y.axis, spans[1], 200)
    with np.errstate(over="ignore", invalid="ignore"):
        scores = guess.intercept + guess.weights[0] * x + guess.weights[1] * y[:, None]
    return Shading(*spans, colours, (scores >= 0).view(np.int8), 0.3 * np.tanh(np.abs(scores) / 2))


def guess_notes(guess: Guess, document: Document, match: Contest | None) -> Iterator[str]:
    """Its equation gives way to the fit's, once that is revealed."""
    total = linear_sum(guess.intercept, list(zip(guess.weights, axis_predictors(document), strict=True)))
    if document.display.hide_fit or match is None:
        left_side = "log-odds" if document.class_ else document.y
        yield (
            f"Your boundary: {total} = 0" if len(guess.weights) == 2 else f"Your line: {left_side} = {total}"
        )
    if match is None:
        return
    # The bisquare has several minima, and its fit need not be at the lowest.
    rival = "the fit's" if match.best.spec.model == "bisquare" else "best possible"
    score = f"Yours: {match.title} {readable(match.loss)} ({rival} {readable(match.best_loss)})"
    yield score + (f"   Accuracy {STATISTICS['accuracy'].text(match.accuracy)}" if document.class_ else "")


def _curve(guess: Guess, document: Document, frame: Frame) -> tuple[Floats, Floats]:
    scores = guess.intercept + guess.weights[0] * frame.along_x
    return frame.along_x, sigmoid(scores) if document.class_ else scores


def _boundary(guess: Guess, frame: Frame) -> tuple[Floats, Floats]:
    """With the positive side on its left. Stepping along both axes suits any slope, on any scale."""
    b, (across, up) = guess.intercept, guess.weights
    xs, ys = spread(frame.x.axis, frame.x_span(1.0), _STEPS), spread(frame.y.axis, frame.y_span(1.0), _STEPS)
    with np.errstate(all="ignore"):
        x, y = np.append(xs, -(b + up * ys) / across), np.append(-(b + across * xs) / up, ys)
        progress = up * x - across * y
    order = np.argsort(progress)
    order = order[np.isfinite(progress[order])]
    return x[order], y[order]


def _steepness(guess: Guess, middle: Floats, units: Point) -> Iterator[Layer]:
    uphill = np.array(guess.weights) * np.square(units)
    if rise := uphill @ guess.weights:
        x, y = np.array([middle, middle + SURE_SCORE * uphill / rise]).T
        yield Curve(x, y, "accent", 1.2, "dotted")
        yield Handle(STEEPNESS, x[1], y[1])
        yield Labels(x[1:], y[1:], (f" P = {SURE}",))


def _in_view(frame: Frame, x: Floats, y: Floats) -> Mask:
    (left, right), (bottom, top) = frame.x_span(0.001), frame.y_span(0.001)
    return (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
