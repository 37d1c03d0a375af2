"""Clouds of any size as marks: real markers for a few points, one image of all of them for many.

Nothing is subsampled. Each point in view adds its marker's shape to a grid of depths, which become opacity
and shade, so a lone outlier shows as clearly among ten million points as among ten thousand.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats
from linexplorer.feedback import Progress, portion, unwatched
from linexplorer.plots import markers
from linexplorer.plots.density import BLOCK, Depths, shaded
from linexplorer.plots.marks import Dots, Look, Mark, Picture
from linexplorer.plots.plot import Points, PointStyle
from linexplorer.plots.scales import Rect, Scales

MOST_MARKERS = 4000
_MOST_RARE_MARKERS = 1500
RARE_DIAMETER = 6.0
_ROOMY = 150_000
"""The pixels in a frame for which the sizes of markers are meant."""
_WIDEST_STAMP = 11.0
"""In cells. Stamping costs the square of this, so bigger markers get a coarser grid."""
_MOST_CELLS = 12e6

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class _Grid:
    """Cells over the frame, row by row in one flat array, with a border for stamps to spill into."""

    columns: int
    rows: int
    border: int
    density: float

    @classmethod
    def over(cls, frame: Scales, look: Look, points: Points) -> "_Grid":
        rect = frame.rect
        diameter = look.scale * markers.diameter_among(MOST_MARKERS)
        density = min(
            look.density, _WIDEST_STAMP / diameter, math.sqrt(_MOST_CELLS / rect.width / rect.height)
        )
        widest = diameter * density * max((style.size for style in points.styles), default=1)
        border = math.ceil(widest * markers.REACH) + 1
        return cls(math.ceil(rect.width * density), math.ceil(rect.height * density), border, density)

    @property
    def stride(self) -> int:
        return self.columns + 2 * self.border

    @property
    def size(self) -> int:
        return self.stride * (self.rows + 2 * self.border)


def effort(points: Points, frame: Scales, look: Look) -> float:
    """Roughly the milliseconds that `cloud_marks` takes."""
    count = len(points.x)
    if count <= MOST_MARKERS:
        return 0.1
    styles = len(points.styles)
    cells = min(_Grid.over(frame, look, points).size * look.density, 40 * count)
    cells *= 1 if points.opacity is None else 4
    return (count * (14 + styles) + cells * (4 + 4 * styles)) / 1e6


def cloud_marks(points: Points, frame: Scales, look: Look, progress: Progress = unwatched) -> list[Mark]:
    grid = _Grid.over(frame, look, points)
    cells = _cells(points, frame, grid, portion(progress, 0, 2))
    groups = _groups(points, cells >= 0)
    count = sum(len(members) for _, members in groups)
    diameter = markers.diameter_among(count)
    rare = _rare_limit([len(members) for _, members in groups])
    if count <= MOST_MARKERS:
        # In a small frame, such as a cell of a grid, fewer points make a crowd.
        crowd = int(
            max(count, points.among) * max(1.0, _ROOMY * look.scale**2 / (frame.x.length * frame.y.length))
        )
        return [
            _dots(points, style, members, frame, look, crowd, len(members) <= rare)
            for style, members in groups
        ]
    common = [(style, members) for style, members in groups if len(members) > rare]
    layers = []
    for done, (style, members) in enumerate(common):
        progress(0.5 + done / len(common) / 2)
        across = max(2.0, diameter * style.size * look.scale * grid.density)
        shape = markers.stamp(style.marker, across, markers.is_hollow(style.marker, style.hollow))
        weights = None if points.opacity is None else _opacities(points.opacity, members).astype(np.float32)
        depths = _stamped(cells if len(members) == len(cells) else cells.take(members), weights, shape, grid)
        layers.append((depths, look.theme.colour(style.colour), len(members)))
    left, top = frame.rect.left - grid.border / grid.density, frame.rect.top - grid.border / grid.density
    pixels = shaded(layers, look.theme).reshape(-1, grid.stride)
    rect = Rect(left, top, left + pixels.shape[1] / grid.density, top + pixels.shape[0] / grid.density)
    return [
        Picture(pixels, rect, smooth=grid.density < look.density),
        *(
            _dots(points, style, members, frame, look, count, True)
            for style, members in groups
            if len(members) <= rare
        ),
    ]


def _cells(points: Points, frame: Scales, grid: _Grid, progress: Progress) -> NDArray[np.int32]:
    """The cell of each point, or −1 out of view."""
    right, bottom = frame.x.length * grid.density, frame.y.length * grid.density
    across, down = replace(frame.x, start=0, end=right), replace(frame.y, start=bottom, end=0)
    cells = np.empty(len(points.x), dtype=np.int32)
    with np.errstate(invalid="ignore"):
        for start in range(0, len(cells), BLOCK):
            progress(start / len(cells))
            block = slice(start, start + BLOCK)
            x, y = across.pixels(points.x[block]), down.pixels(points.y[block])
            inside = (x > -0.5) & (x < right + 0.5) & (y > -0.5) & (y < bottom + 0.5)
            found = y.astype(np.int32)
            found *= grid.stride
            found += x.astype(np.int32)
            found += grid.border * (grid.stride + 1) + 1
            found *= inside
            np.subtract(found, 1, out=cells[block])
    return cells


def _groups(points: Points, in_view: NDArray[np.bool_]) -> list[tuple[PointStyle, Indices]]:
    """Each style that is in view, with its points."""
    if points.style_of is None:
        groups = [(style, np.flatnonzero(in_view)) for style in points.styles[:1]]
    else:
        groups = [
            (style, np.flatnonzero(in_view & (points.style_of == place)))
            for place, style in enumerate(points.styles)
        ]
    return [(style, members) for style, members in groups if len(members)]


def _rare_limit(counts: list[int]) -> int:
    """A style with no more points than this would be lost in the image, and gets real markers."""
    limit = 0
    for count in sorted(counts):
        if count * 8 < max(counts) and sum(other for other in counts if other <= count) <= _MOST_RARE_MARKERS:
            limit = count
    return limit


def _opacities(opacity: Floats, members: Indices) -> Floats:
    return np.fmin(np.fmax(opacity.take(members), 0.0), 1.0)


def _dots(
    points: Points, style: PointStyle, members: Indices, frame: Scales, look: Look, crowd: int, rare: bool
) -> Dots:
    hollow = markers.is_hollow(style.marker, style.hollow)
    solid = 1.0 if rare or hollow or style.marker == "cross" else markers.opacity_among(crowd, look.theme)
    return Dots(
        frame.x.pixels(points.x.take(members)),
        frame.y.pixels(points.y.take(members)),
        style.marker,
        max(markers.diameter_among(crowd), RARE_DIAMETER * rare) * style.size * look.scale,
        look.theme.colour(style.colour),
        hollow,
        solid if points.opacity is None else solid * _opacities(points.opacity, members),
        look.theme.background if rare or style.colour == "accent" else "",
    )


def _stamped(cells: NDArray[np.int32], weights: Depths | None, shape: Indices, grid: _Grid) -> Depths:
    """The sum of the shape over all points: point by point where they are few, else by shifting counts."""
    rows, columns = np.nonzero(shape)
    offsets = (rows - len(shape) // 2) * grid.stride + columns - len(shape) // 2
    kind = np.uint16 if weights is None else np.float32
    levels = shape[rows, columns].astype(kind)
    depths: Depths = np.zeros(grid.size, dtype=kind)
    if len(cells) * markers.COVERAGE_LEVELS < 1 << 16 and len(cells) * 20 < grid.size:
        places = cells.astype(np.intp)
        for offset, level in zip(offsets, levels, strict=True):
            np.add.at(depths, places + offset, level if weights is None else level * weights)
        return depths
    counts: Depths = np.zeros(grid.size, dtype=np.uint32 if weights is None else np.float32)
    for start in range(0, len(cells), BLOCK):
        block = slice(start, start + BLOCK)
        np.add.at(counts, cells[block].astype(np.intp), np.uint32(1) if weights is None else weights[block])
    # Sixteen bits add up twice as fast, and a pile this deep is as dark as it can be shown.
    counts = np.minimum(counts, 0xFFFF // int(shape.sum())).astype(kind)
    reach = int(np.abs(offsets).max())
    for start in range(0, grid.size, 4 * BLOCK):
        first, last = max(start, reach), min(start + 4 * BLOCK, grid.size - reach)
        if first < last and counts[first:last].any():
            multiples = {level: counts[first:last] * level for level in set(levels)}
            for offset, level in zip(offsets, levels, strict=True):
                depths[first + offset : last + offset] += multiples[level]
    return depths
