"""The five things that a renderer has to draw, all in pixels. Everything else in a plot is made of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats
from linexplorer.plots.plot import Dash, Marker
from linexplorer.plots.scales import Rect
from linexplorer.plots.theme import Theme

Pixels = NDArray[np.uint32]
"""0xAARRGGBB with the alpha multiplied in. Row 0 is at the top."""

FONT_SIZE = 13.0
"""Of ordinary text, at a scale of 1."""
LINE_SPACING = 1.4
DASHES: dict[Dash, tuple[float, ...]] = {"solid": (), "dashed": (4.0, 2.5), "dotted": (1.0, 1.8)}
"""Ink and gap, in widths of the line."""


@dataclass(frozen=True, eq=False)
class Stroke:
    """A polyline, broken at each NaN."""

    x: Floats
    y: Floats
    colour: str
    width: float
    dash: Dash = "solid"
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Fill:
    """Polygons, parted by NaN."""

    x: Floats
    y: Floats
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dots:
    x: Floats
    y: Floats
    marker: Marker
    diameter: float
    colour: str
    hollow: bool = False
    opacity: float | Floats = 1.0
    casing: str = ""
    """The colour of an edge that sets each marker off from a cloud behind it."""


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    rect: Rect
    smooth: bool
    opacity: float = 1.0


@dataclass(frozen=True)
class Font:
    size: float
    bold: bool = False

    @property
    def line(self) -> float:
        """The height of one line."""
        return self.size * LINE_SPACING

    @property
    def drop(self) -> float:
        """From the middle of a line down to its baseline."""
        return self.size * 0.35


@dataclass(frozen=True)
class Text:
    """One line of plain text. The point is at the middle of the line's height."""

    x: float
    y: float
    text: str
    font: Font
    colour: str
    align: Literal["left", "center", "right"] = "left"
    upright: bool = False
    """Turned to read from the bottom to the top."""


Mark = Stroke | Fill | Dots | Picture | Text


@dataclass(frozen=True)
class Look:
    """What a renderer tells the drawing code about itself."""

    theme: Theme
    scale: float
    density: float
    """Device pixels to a pixel."""
    width_of: Callable[[str, Font], float]

    def font(self, relative_size: float = 1.0, bold: bool = False) -> Font:
        return Font(FONT_SIZE * self.scale * relative_size, bold)

    def line_width(self, width: float) -> float:
        return width * self.scale * (1.3 if self.theme.stark else 1.0)


def boxes(left: Floats, top: Floats, right: Floats, bottom: Floats) -> tuple[Floats, Floats]:
    """The x and y of a Fill of rectangles."""
    gap = np.full(len(left), np.nan)
    return (
        np.column_stack([left, right, right, left, gap]).ravel(),
        np.column_stack([top, top, bottom, bottom, gap]).ravel(),
    )


def box(rect: Rect, colour: str, opacity: float = 1.0) -> Fill:
    left, top, right, bottom = rect
    return Fill(np.array([left, right, right, left]), np.array([top, top, bottom, bottom]), colour, opacity)


def pieces(x: Floats, y: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each run of finite points starts and stops."""
    edges = np.flatnonzero(np.diff(np.isfinite(x) & np.isfinite(y), prepend=False, append=False))
    return edges[::2], edges[1::2]
