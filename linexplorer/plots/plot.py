"""A plot, described once for the screen and for export.

Coordinates are in the data's units, also on a logarithmic axis: the renderer takes the logs. Text is plain.
Sizes are in pixels at a scale of 1. Layers compare by identity, and one that is still the same object is
not drawn afresh.
"""

from dataclasses import dataclass
from math import inf
from typing import Literal

from linexplorer.arrays import Floats, Ints

Colour = int | Literal["ink", "muted", "point", "fit", "alternate", "flag", "accent", "background"]
"""A place in the categorical palette, which wraps around, or a role. The theme resolves both."""
Marker = Literal["circle", "triangle", "square", "diamond", "down", "plus", "star", "cross", "ring"]
Dash = Literal["solid", "dashed", "dotted"]
Span = tuple[float, float]

CLASS_MARKERS: tuple[Marker, ...] = ("circle", "triangle", "square", "diamond", "down", "plus", "star")


@dataclass(frozen=True)
class PointStyle:
    colour: Colour = "point"
    marker: Marker = "circle"
    label: str = ""
    """Anything with a label is in the legend."""
    size: float = 1.0
    """Relative to the size that the renderer picks from the number of points."""
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    """A cloud of any size. A point with a NaN, or a negative style, is not drawn."""

    x: Floats
    y: Floats
    styles: tuple[PointStyle, ...] = (PointStyle(),)
    style_of: Ints | None = None
    """Each point's place in `styles`; later styles are drawn on top."""
    opacity: Floats | None = None
    rows: Ints | Literal["all"] | None = None
    """The table row that each point stands for ("all": point i is row i). None: not selectable."""
    among: int = 0
    """For points that mark those of another cloud: its size, so that their markers match its own."""


@dataclass(frozen=True, eq=False)
class Curve:
    """A polyline, broken at each NaN."""

    x: Floats
    y: Floats
    colour: Colour = "fit"
    width: float = 2.0
    dash: Dash = "solid"
    opacity: float = 1.0
    label: str = ""
    arrow: bool = False
    """Ends in an arrowhead."""


@dataclass(frozen=True, eq=False)
class Area:
    """Filled polygons, parted by NaN: bands, bars, squares and half-planes."""

    x: Floats
    y: Floats
    colour: Colour = "fit"
    opacity: float = 0.2
    label: str = ""


@dataclass(frozen=True, eq=False)
class Squares:
    """Square as drawn, whatever the scales. One side of each runs from (x, y) to (x, base)."""

    x: Floats
    y: Floats
    base: Floats
    rising: bool
    """Whether the bases lie on a rising line, which the squares then keep clear of."""
    colour: Colour = "fit"
    outlined: bool = True


@dataclass(frozen=True, eq=False)
class Shading:
    """An image whose cells are evenly spaced on screen between the spans' ends. Row 0 is at the bottom."""

    x: Span
    y: Span
    colours: tuple[Colour, ...]
    colour_of: Ints
    opacity: Floats
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Labels:
    """Text at points. Where `avoid_overlap`, a label that would cover an earlier one is left out."""

    x: Floats
    y: Floats
    texts: tuple[str, ...]
    colour: Colour = "ink"
    anchor: Literal["centre", "left", "right", "bottom", "top"] = "left"
    """The side of the text that is next to the point."""
    avoid_overlap: bool = True


@dataclass(frozen=True, eq=False)
class Rule:
    """A line across the whole plot, at a value of one axis."""

    axis: Literal["x", "y"]
    at: float
    colour: Colour = "muted"
    width: float = 1.0
    dash: Dash = "dashed"
    label: str = ""
    handle: str = ""
    """With a name, it can be dragged."""


@dataclass(frozen=True, eq=False)
class Handle:
    """A named point that can be dragged."""

    name: str
    x: float
    y: float
    colour: Colour = "accent"


@dataclass(frozen=True, eq=False)
class Marginal:
    """A histogram standing on the inside edge of one axis."""

    axis: Literal["x", "y"]
    edges: Floats
    counts: Floats
    colour: Colour = "muted"


Layer = Points | Curve | Area | Squares | Shading | Labels | Rule | Handle | Marginal


@dataclass(frozen=True)
class Axis:
    label: str = ""
    span: Span = (0.0, 1.0)
    """What "fit to view" shows, margins included."""
    log: bool = False
    dates: bool = False
    """Values are days since 1970-01-01."""
    levels: tuple[str, ...] = ()
    """Names for the positions 0, 1, 2 …, in place of numbers."""
    visible: bool = True
    ticked: Span = (-inf, inf)
    """The values that mean something, such as those of a probability."""


@dataclass(frozen=True)
class View:
    """The part of a plot that is on screen."""

    x: Span
    y: Span


@dataclass(frozen=True, eq=False)
class Plot:
    x: Axis
    y: Axis
    layers: tuple[Layer, ...] = ()
    """From the back to the front."""
    title: str = ""
    notes: tuple[str, ...] = ()
    """Lines under the title, such as the equation and its scores. The first is stressed."""
    equal_scales: bool = False
    message: str = ""
    """Shown in the middle, where there is nothing to draw or a reason to give."""
    subject: str = ""
    """The user's zoom is kept from one plot to the next while this and the axes' labels and scales stay."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Small plots side by side, filled row by row."""

    plots: tuple[Plot, ...]
    columns: int
    title: str = ""


Figure = Plot | Grid
