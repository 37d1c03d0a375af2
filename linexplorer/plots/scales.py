"""Between the data's units and pixels, which count from the top left corner."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.plots.plot import Span, View

_LARGEST = 1e300
_NARROWEST = 1e-13
"""Relative to the values in it, the narrowest span whose pixels a double can still tell apart."""


def _within_decades(power: float, most: float) -> float:
    return min(max(power, -most), most)


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(frozen=True)
class Scale:
    """One axis: `low` and `high`, which are logarithms on a log axis, fall on pixels `start` and `end`."""

    low: float
    high: float
    start: float
    end: float
    log: bool

    @classmethod
    def of(cls, span: Span, log: bool, start: float, end: float) -> "Scale":
        """Mends a span that is empty, infinite or out of a logarithm's reach."""
        low, high = map(float, span)
        if log:
            high = _within_decades(math.log10(high), 290) if high > 0 else 1.0
            low = _within_decades(math.log10(low), 290) if low > 0 else high - 3
        if not (math.isfinite(low) and math.isfinite(high)):
            low, high = 0.0, 1.0
        low, high = (min(max(value, -_LARGEST), _LARGEST) for value in (low, high))
        if abs(high - low) <= max((abs(low) + log) * _NARROWEST / 100, 1 / _LARGEST):
            half = max(0.5, abs(low) * 1e-6)
            low, high = low - half, high + half
        return cls(low, high, start, end, log)

    @property
    def gain(self) -> float:
        """Pixels per unit, or per decade."""
        return (self.end - self.start) / (self.high - self.low)

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def span(self) -> Span:
        return self.value(self.start), self.value(self.end)

    def pixels(self, values: Floats) -> Floats:
        """Not finite for a value that cannot be drawn."""
        with np.errstate(all="ignore"):
            pixels: Floats = np.subtract(np.log10(values) if self.log else values, self.low, dtype=np.float64)
            pixels *= self.gain
            pixels += self.start
        return pixels

    def pixel(self, value: float) -> float:
        return float(self.pixels(np.array([value], dtype=np.float64))[0])

    def value(self, pixel: float) -> float:
        place = self.high if pixel == self.end else self.low + (pixel - self.start) / self.gain
        return float(10 ** _within_decades(place, 300)) if self.log else place

    def between(self, start: float, end: float) -> Span:
        """The span between two pixels, or the present one if that is more than a double can show."""
        low, high = self.value(start), self.value(end)
        size = max(abs(low), abs(high))
        fits = max(size * _NARROWEST, 1e10 / _LARGEST) < abs(high - low) and size < _LARGEST
        return (low, high) if fits else self.span

    def zoomed(self, factor: float, about: float) -> Span:
        return self.between(about + (self.start - about) / factor, about + (self.end - about) / factor)

    def with_gain(self, gain: float) -> "Scale":
        middle, half = (self.low + self.high) / 2, math.copysign(self.length / gain / 2, self.high - self.low)
        return Scale(middle - half, middle + half, self.start, self.end, self.log)

    def carry(self, pixels: Floats, to: "Scale") -> Floats:
        """Where what is at these pixels falls on another scale."""
        return to.start + (self.low - to.low + (pixels - self.start) / self.gain) * to.gain


@dataclass(frozen=True)
class Scales:
    """Both axes. Their pixels bound the frame, which is the area in which the layers are drawn."""

    x: Scale
    y: Scale

    @property
    def rect(self) -> Rect:
        return Rect(self.x.start, self.y.end, self.x.end, self.y.start)

    @property
    def view(self) -> View:
        return View(self.x.span, self.y.span)

    def with_equal_scales(self) -> "Scales":
        gain = min(abs(self.x.gain), abs(self.y.gain))
        return Scales(self.x.with_gain(gain), self.y.with_gain(gain))

    def zoomed(self, factor: float, x: float, y: float) -> View:
        """Magnified about a pixel."""
        return View(self.x.zoomed(factor, x), self.y.zoomed(factor, y))

    def panned(self, right: float, down: float) -> View:
        """With its contents moved by so many pixels."""
        x, y = self.x, self.y
        return View(x.between(x.start - right, x.end - right), y.between(y.start - down, y.end - down))
