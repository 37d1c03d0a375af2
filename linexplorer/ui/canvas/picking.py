"""What is under the pointer, or inside a box or lasso. Always from the data, never from the binned image."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from linexplorer.arrays import Floats, Ints
from linexplorer.plots.density import BLOCK
from linexplorer.plots.plot import Handle, Layer, Points, Rule
from linexplorer.plots.scales import Rect, Scales
from linexplorer.ui.canvas.painting import polygon


class Hit(NamedTuple):
    row: int
    x: float
    y: float


def point_at(layers: tuple[Layer, ...], frame: Scales, x: float, y: float, reach: float) -> Hit | None:
    """The nearest selectable point within reach of a pixel."""
    hit, nearest = None, reach**2
    for points, members in _within(layers, frame, Rect(x, y, x, y).grown(reach)):
        across, down = frame.x.pixels(points.x.take(members)) - x, frame.y.pixels(points.y.take(members)) - y
        distances = across**2 + down**2
        best = int(distances.argmin())
        if distances[best] <= nearest:
            nearest, place = distances[best], members[best : best + 1]
            hit = Hit(int(_rows(points, place)[0]), float(points.x[place[0]]), float(points.y[place[0]]))
    return hit


def handle_at(
    layers: tuple[Layer, ...], frame: Scales, x: float, y: float, reach: float
) -> Handle | Rule | None:
    """The nearest handle within reach, or failing that the nearest rule that can be dragged."""
    found: list[tuple[bool, float, Handle | Rule]] = []
    for layer in reversed(layers):
        if isinstance(layer, Handle):
            found.append((False, math.hypot(frame.x.pixel(layer.x) - x, frame.y.pixel(layer.y) - y), layer))
        elif isinstance(layer, Rule) and layer.handle and frame.rect.holds(x, y):
            off = frame.x.pixel(layer.at) - x if layer.axis == "x" else frame.y.pixel(layer.at) - y
            found.append((True, 1.5 * abs(off), layer))
    near = [candidate for candidate in found if candidate[1] <= reach]
    return min(near, key=lambda candidate: candidate[:2])[2] if near else None


def rows_in_box(layers: tuple[Layer, ...], frame: Scales, rect: Rect) -> Ints:
    return _distinct([_rows(points, members) for points, members in _within(layers, frame, rect)])


def rows_in_lasso(layers: tuple[Layer, ...], frame: Scales, x: Floats, y: Floats) -> Ints:
    """Looks each point up in a picture of the lasso, which takes no longer however many corners it has."""
    area = frame.rect
    stencil = QImage(int(area.right) + 2, int(area.bottom) + 2, QImage.Format.Format_Grayscale8)
    stencil.fill(0)
    with QPainter(stencil) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(polygon(x, y), Qt.FillRule.WindingFill)
    inside = np.frombuffer(stencil.constBits(), dtype=np.uint8) > 0
    found = []
    for points, members in _within(layers, frame, Rect(x.min(), y.min(), x.max(), y.max())):
        cells = frame.y.pixels(points.y.take(members)).astype(np.intp) * stencil.bytesPerLine()
        cells += frame.x.pixels(points.x.take(members)).astype(np.intp)
        found.append(_rows(points, members.compress(inside.take(cells, mode="clip"))))
    return _distinct(found)


def _within(
    layers: tuple[Layer, ...], frame: Scales, rect: Rect
) -> Iterator[tuple[Points, NDArray[np.intp]]]:
    """Block by block, the selectable points that are drawn within the rectangle."""
    area = frame.rect.grown(0.5)
    rect = Rect(*map(max, rect[:2], area[:2]), *map(min, rect[2:], area[2:]))
    if rect.width < 0 or rect.height < 0:
        return
    left, right = sorted(map(frame.x.value, rect[::2]))
    low, high = sorted(map(frame.y.value, rect[1::2]))
    for points in layers:
        if not isinstance(points, Points) or points.rows is None:
            continue
        for start in range(0, len(points.x), 2 * BLOCK):
            x, y = points.x[start : start + 2 * BLOCK], points.y[start : start + 2 * BLOCK]
            members = np.flatnonzero((x >= left) & (x <= right) & (y >= low) & (y <= high)) + start
            if points.style_of is not None:
                members = members[points.style_of.take(members) >= 0]
            if len(members):
                yield points, members


def _rows(points: Points, members: NDArray[np.intp]) -> Ints:
    return points.rows.take(members) if isinstance(points.rows, np.ndarray) else members


def _distinct(parts: list[Ints]) -> Ints:
    """In order. A mask is much faster than sorting."""
    rows = np.concatenate([np.empty(0, dtype=np.intp), *parts])
    mask = np.zeros(rows.max(initial=0) + 1, dtype=bool)
    mask[rows[rows >= 0]] = True
    return np.flatnonzero(mask)
