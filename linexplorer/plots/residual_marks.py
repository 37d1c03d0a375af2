"""Residuals drawn as sticks, or as the squares that least squares adds up."""

import numpy as np

from linexplorer.arrays import Floats, Ints
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import Colour, Curve, Layer, Squares

MOST_RESIDUALS = 5_000
_MOST_STRESSED = 300


def residual_layer(frame: Frame, rows: Ints, fitted: Floats, colour: Colour, squares: bool) -> Layer:
    x, y = frame.x.positions[rows], frame.y.positions[rows]
    drawn = np.isfinite(x + y + fitted) & ((x > 0) | (not frame.x.axis.log))
    if frame.y.axis.log:
        drawn &= y > 0
        fitted = np.maximum(fitted, frame.y_span(1.0)[0])
    x, y, fitted = x[drawn], y[drawn], fitted[drawn]
    few = len(x) <= _MOST_STRESSED
    if squares:
        rising = len(x) > 0 and bool(fitted[x.argmax()] >= fitted[x.argmin()])
        return Squares(x, y, fitted, rising, colour, outlined=few)
    gaps = np.full(len(x), np.nan)
    sticks = np.column_stack([x, x, gaps]).ravel(), np.column_stack([y, fitted, gaps]).ravel()
    return Curve(*sticks, colour, 1.8 if few else 1.2, opacity=0.8 if few else 0.55)
