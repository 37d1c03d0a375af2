"""The shapes of markers, and how big and solid they are in a cloud of a given size."""

import math
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats
from linexplorer.plots.plot import Marker
from linexplorer.plots.theme import Theme

REACH = 0.7
"""No marker reaches further from its centre than this, in diameters."""
COVERAGE_LEVELS = 4
_SAMPLES = 4


def diameter_among(count: int) -> float:
    """In steps of half a pixel, so that a few more points in view change nothing."""
    return (
        round(2 * float(np.interp(math.log10(max(count, 1)), (1.3, 2.5, 3.5, 4, 5), (10, 7.5, 5, 4, 3.5))))
        / 2
    )


def opacity_among(count: int, theme: Theme) -> float:
    opacity = float(np.interp(math.log10(max(count, 1)), (1.5, 3.5), (0.95, 0.6)))
    return (1 + opacity) / 2 if theme.stark else opacity


def rim_width(diameter: float, marker: Marker) -> float:
    """Of a hollow marker's line. A ring goes around another marker, and must not drown it."""
    return diameter * (0.1 if marker == "ring" else 0.17)


def casing_width(diameter: float) -> float:
    """Of a line along the marker's edge, half of which shows."""
    return diameter * 0.22


def _polygon(radii: list[float], turn: float = 0.0) -> Floats:
    angles = 2 * np.pi * (np.arange(len(radii)) / len(radii) + turn)
    return np.column_stack([np.sin(angles) * radii, -np.cos(angles) * radii])


def _arms(length: float, half_width: float, turn: float) -> Floats:
    arm = np.array([length - 1j * half_width, length + 1j * half_width, half_width + 1j * half_width])
    corners = np.concatenate([arm * 1j**quarter for quarter in range(4)]) * np.exp(2j * np.pi * turn)
    return np.column_stack([corners.real, corners.imag])


@cache
def outline(marker: Marker) -> Floats:
    """The corners, y downwards, of a shape that looks as big as a circle of diameter 1."""
    match marker:
        case "circle" | "ring":
            return _polygon([0.5] * 32)
        case "triangle" | "down":
            return _polygon([0.68] * 3, 0.5 if marker == "down" else 0)
        case "square" | "diamond":
            return _polygon([0.62] * 4, 0.125 if marker == "square" else 0)
        case "star":
            return _polygon([0.7, 0.33] * 5)
        case "plus":
            return _arms(0.6, 0.17, 0)
        case "cross":
            return _arms(0.68, 0.12, 0.125)


def is_hollow(marker: Marker, hollow: bool) -> bool:
    """A cross or a plus is too thin to be hollow."""
    return marker == "ring" or (hollow and marker not in ("cross", "plus"))


def _inside(corners: Floats, x: Floats, y: Floats) -> NDArray[np.bool_]:
    inside = np.zeros(x.shape, dtype=bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


@lru_cache(maxsize=256)
def stamp(marker: Marker, diameter: float, hollow: bool) -> NDArray[np.intp]:
    """How much of each pixel the marker covers, out of COVERAGE_LEVELS, in a square centred on it."""
    side = 2 * math.ceil(diameter * REACH) + 1
    along = ((np.arange(side * _SAMPLES) + 0.5) / _SAMPLES - side / 2) / diameter
    x, y = np.meshgrid(along, along)
    inside = _inside(outline(marker), x, y)
    if hollow:
        inside &= ~_inside(outline(marker) * 0.55, x, y)
    shares = inside.reshape(side, _SAMPLES, side, _SAMPLES).mean(axis=(1, 3))
    coverage: NDArray[np.intp] = np.rint(shares / max(shares.max(), 1e-9) * COVERAGE_LEVELS).astype(np.intp)
    return coverage
