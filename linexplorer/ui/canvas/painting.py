"""Marks, drawn with a QPainter."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPixmap, QPolygonF

# isort: split
# PySide6 comes first, or pyqtgraph would choose PyQt where that is installed.
import pyqtgraph as pg

from linexplorer.arrays import Floats
from linexplorer.plots import markers
from linexplorer.plots.marks import DASHES, Dots, Fill, Font, Look, Mark, Picture, Stroke, Text, pieces
from linexplorer.plots.plot import Marker
from linexplorer.plots.scales import Rect
from linexplorer.plots.theme import Theme

_MOST_JOINED = 600
_LONGEST_JOINED = 2000
"""Up and down, in widths of the line. Qt strokes a longer or more jagged line far faster as segments."""
_MOST_SMOOTHED = 4000


def screen_look(theme: Theme, scale: float, density: float) -> Look:
    return Look(theme, scale, density, _width_of)


def qt_rect(rect: Rect) -> QRectF:
    return QRectF(rect.left, rect.top, rect.width, rect.height)


def polygon(x: Floats, y: Floats) -> QPolygonF:
    corners: QPolygonF = pg.functions.create_qpolygonf(len(x))
    memory = pg.functions.ndarray_from_qpolygonf(corners)
    memory[:, 0], memory[:, 1] = x, y
    return corners


def paint(painter: QPainter, marks: Iterable[Mark], density: float, clip: Rect | None = None) -> None:
    painter.save()
    if clip:
        painter.setClipRect(qt_rect(clip).toRect(), Qt.ClipOperation.IntersectClip)
    for mark in marks:
        match mark:
            case Text():
                _text(painter, mark)
            case Stroke():
                _stroke(painter, mark, density)
            case Fill():
                _fill(painter, mark)
            case Dots():
                _dots(painter, mark, density)
            case Picture():
                _picture(painter, mark)
    painter.restore()


@lru_cache(maxsize=64)
def _qt_font(font: Font) -> QFont:
    result = QFont()
    result.setPixelSize(max(1, round(font.size)))
    result.setWeight(QFont.Weight.DemiBold if font.bold else QFont.Weight.Normal)
    return result


@lru_cache(maxsize=4096)
def _width_of(text: str, font: Font) -> float:
    return QFontMetricsF(_qt_font(font)).horizontalAdvance(text)


def _colour(code: str, opacity: float = 1.0) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(min(max(opacity, 0.0), 1.0))
    return colour


def _round_pen(colour: str, width: float, opacity: float = 1.0) -> QPen:
    pen = QPen(_colour(colour, opacity), width)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def _text(painter: QPainter, text: Text) -> None:
    painter.setFont(_qt_font(text.font))
    painter.setPen(QColor(text.colour))
    back = {"left": 0, "center": 0.5, "right": 1}[text.align] * _width_of(text.text, text.font)
    if text.upright:
        painter.save()
        painter.translate(round(text.x + text.font.drop), round(text.y + back))
        painter.rotate(-90)
        painter.drawText(QPointF(), text.text)
        painter.restore()
    else:
        painter.drawText(QPointF(text.x - back, round(text.y + text.font.drop)), text.text)


def _stroke(painter: QPainter, stroke: Stroke, density: float) -> None:
    x, y = stroke.x, stroke.y
    pen = _round_pen(stroke.colour, stroke.width, stroke.opacity)
    if stroke.dash != "solid":
        pen.setDashPattern(DASHES[stroke.dash])
    if len(x) > _MOST_SMOOTHED and stroke.width <= 1.5:
        pen.setWidthF(1 / density)  # Only a hairline is fast enough for thousands of residual sticks.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(x) <= _MOST_SMOOTHED or stroke.width > 1.5)
    starts, stops = pieces(x, y)
    joined = len(x) <= _MOST_JOINED and np.nansum(np.abs(np.diff(y))) < _LONGEST_JOINED * stroke.width
    if joined or (stroke.dash != "solid" and len(starts) < _MOST_JOINED):
        painter.setPen(pen)
        for start, stop in zip(starts, stops, strict=True):
            painter.drawPolyline(polygon(x[start:stop], y[start:stop]))
        return
    if stroke.opacity == 1:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    segments = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
    segments = segments[np.isfinite(segments).all(axis=1)]
    if len(segments):
        lines = pg.Qt.internals.PrimitiveArray(QLineF, 4)
        lines.resize(len(segments))
        lines.ndarray()[:] = segments
        painter.setPen(pen)
        painter.drawLines(*lines.drawargs())


def _fill(painter: QPainter, fill: Fill) -> None:
    colour = _colour(fill.colour, fill.opacity)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    starts, stops = pieces(fill.x, fill.y)
    if len(starts) and (stops - starts == 4).all():
        corners = starts[:, None] + np.arange(4)
        x, y = fill.x[corners], fill.y[corners]
        level, plumb = y == y[:, [1, 2, 3, 0]], x == x[:, [1, 2, 3, 0]]
        if (level | plumb).all():
            # Upright rectangles are sharper, seamless and much faster without antialiasing.
            rects = pg.Qt.internals.PrimitiveArray(QRectF, 4)
            rects.resize(len(starts))
            rects.ndarray()[:] = np.column_stack([x.min(1), y.min(1), np.ptp(x, axis=1), np.ptp(y, axis=1)])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawRects(*rects.drawargs())
            return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(starts) < _MOST_JOINED)
    for start, stop in zip(starts, stops, strict=True):
        painter.drawPolygon(polygon(fill.x[start:stop], fill.y[start:stop]))


@lru_cache(maxsize=256)
def _sprite(marker: Marker, diameter: float, colour: str, hollow: bool, casing: str) -> QImage:
    """In device pixels. An image, as a cached pixmap must not outlive the application."""
    side = 2 * math.ceil(diameter * markers.REACH + markers.casing_width(diameter))
    sprite = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    sprite.fill(0)
    rim = markers.rim_width(diameter, marker) if hollow else 0.0
    corners = markers.outline(marker) * (diameter - rim) + side / 2
    shape = polygon(corners[:, 0], corners[:, 1])
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if casing:
            painter.setPen(_round_pen(casing, rim + markers.casing_width(diameter)))
            painter.drawPolygon(shape)
        painter.setPen(_round_pen(colour, rim) if hollow else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(Qt.BrushStyle.NoBrush if hollow else QColor(colour))
        painter.drawPolygon(shape)
    return sprite


def _dots(painter: QPainter, dots: Dots, density: float) -> None:
    if not len(dots.x):
        return
    sprite = QPixmap.fromImage(
        _sprite(dots.marker, dots.diameter * density, dots.colour, dots.hollow, dots.casing)
    )
    fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(dots.x))
    # The fields are x, y, the source's left, top, width and height, two scales, rotation and opacity.
    fields = fragments.ndarray()
    fields[:] = (0, 0, 0, 0, sprite.width(), sprite.height(), 1, 1, 0, 1)
    fields[:, 0], fields[:, 1], fields[:, 9] = (
        np.rint(dots.x * density),
        np.rint(dots.y * density),
        dots.opacity,
    )
    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform, False
    )
    painter.scale(1 / density, 1 / density)
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
    painter.restore()


def _picture(painter: QPainter, picture: Picture) -> None:
    height, width = picture.pixels.shape
    image = QImage(picture.pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.smooth)
    painter.setOpacity(picture.opacity)
    painter.drawImage(qt_rect(picture.rect), image)
    painter.setOpacity(1)
