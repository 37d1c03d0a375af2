"""Residuals drawn as sticks, or as the squares that least squares adds up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linexplorer.arrays import Floats, Ints
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import Area, Axis, Colour, Curve, Layer, View

MOST_RESIDUALS = 5_000
_MOST_OUTLINED = 300
_USUAL_ASPECT = 1.6


@dataclass(frozen=True)
class ShapedView(View):
    aspect: float
    """The frame's width over its height, without which a square would not look square."""


def residual_layers(
    frame: Frame, rows: Ints, fitted: Floats, colour: Colour, squares: bool, equal_scales: bool
) -> Iterator[Layer]:
    x, y = frame.x.positions[rows], frame.y.positions[rows]
    drawn = np.isfinite(x + y + fitted) & ((x > 0) | (not frame.x.axis.log))
    if frame.y.axis.log:
        drawn &= y > 0
        fitted = np.maximum(fitted, frame.y_span(1.0)[0])
    x, y, fitted = x[drawn], y[drawn], fitted[drawn]
    few, gaps = len(x) <= _MOST_OUTLINED, np.full(len(x), np.nan)
    if not squares:
        yield Curve(
            _joined(x, x, gaps),
            _joined(y, fitted, gaps),
            colour,
            1.2 if few else 0.7,
            opacity=0.8 if few else 0.3,
        )
        return
    heights = _along(frame.y.axis, y) - _along(frame.y.axis, fitted)
    # Each square lies away from the line, so that it covers as little of it as it can.
    ends = fitted[[x.argmin(), x.argmax()]] if len(x) else (0, 0)
    widths = heights * _x_per_y(frame, equal_scales) * (-1 if ends[1] >= ends[0] else 1)
    far = x * 10.0 ** widths.clip(-100, 100) if frame.x.axis.log else x + widths
    outline = _joined(x, x, far, far, x, gaps), _joined(fitted, y, y, fitted, fitted, gaps)
    yield Area(*outline, colour, 0.16)
    if few:
        yield Curve(*outline, colour, 1.0, opacity=0.6)


def _x_per_y(frame: Frame, equal_scales: bool) -> float:
    """How far along x is as long on screen as one unit along y."""
    if equal_scales:
        return 1.0
    view = frame.view
    width, height = (
        np.ptp(_along(frame.x.axis, np.array(view.x))),
        np.ptp(_along(frame.y.axis, np.array(view.y))),
    )
    return float(width / height / (view.aspect if isinstance(view, ShapedView) else _USUAL_ASPECT))


def _along(axis: Axis, values: Floats) -> Floats:
    return np.log10(values) if axis.log else values


def _joined(*corners: Floats) -> Floats:
    return np.column_stack(corners).ravel()
