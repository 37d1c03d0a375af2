"""A histogram with two handles under it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QWidget

from linexplorer.arrays import Floats
from linexplorer.ui.widgets.bars import paint_bars
from linexplorer.ui.widgets.properties import having

_RADIUS = 6
_KEY_STEPS = {Qt.Key.Key_Left: -0.02, Qt.Key.Key_Right: 0.02, Qt.Key.Key_Home: -1.0, Qt.Key.Key_End: 1.0}
_Role = QPalette.ColorRole


class RangeSlider(QWidget):
    """Its ends are shares of the histogram's width, from 0 to 1."""

    moved = Signal(int, float)
    """Which end, 0 or 1, and where to."""
    settled = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        tip = "Drag either end. The arrow keys move the lower one, and with Shift the upper."
        having(self, objectName=name, accessibleName=name, accessibleDescription=tip, toolTip=tip)
        having(self, focusPolicy=Qt.FocusPolicy.StrongFocus, fixedHeight=46, minimumWidth=60)
        self.ends = [0.0, 1.0]
        self._counts: Floats = np.zeros(0)
        self._held: int | None = None

    def show_range(self, counts: Floats, ends: list[float]) -> None:
        self._counts = counts
        if self._held is None:
            self.ends = ends
        self.update()

    def pixel_of(self, share: float) -> float:
        return _RADIUS + 1 + share * (self.width() - 2 * _RADIUS - 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            share = self._share_at(event)
            self._held = int(share > sum(self.ends) / 2 or (self.ends[1] == 0 and share == 0))
            self._move(self._held, share)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._move(self._held, self._share_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.settled.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _KEY_STEPS.get(Qt.Key(event.key())):
            end = int(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            self._move(end, self.ends[end] + step)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.settled.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, track = self.palette(), self.height() - _RADIUS - 2
        left, right, low, high = map(self.pixel_of, (0, 1, *self.ends))
        bars = QRectF(left, 1, right - left, track - 4)
        accent = palette.color(QPalette.ColorGroup.Active, _Role.Highlight)
        faint = palette.color(_Role.PlaceholderText)
        faint.setAlpha(90)
        with QPainter(self) as painter:
            for colour, start, stop in ((faint, left, right), (accent, low, high)):
                painter.setClipRect(QRectF(start, 0, stop - start, self.height()))
                paint_bars(painter, bars, self._counts, colour)
                painter.fillRect(QRectF(left, track - 1, right - left, 3), colour)
            painter.setClipping(False)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(accent, 1.5))
            painter.setBrush(accent if self.hasFocus() else palette.color(_Role.Base))
            for x in (low, high):
                painter.drawEllipse(QPointF(x, track), _RADIUS, _RADIUS)

    def _share_at(self, event: QMouseEvent) -> float:
        return (event.position().x() - self.pixel_of(0)) / (self.pixel_of(1) - self.pixel_of(0))

    def _move(self, end: int, share: float) -> None:
        least, most = (self.ends[0], 1.0) if end else (0.0, self.ends[1])
        self.ends[end] = min(max(share, least), most)
        self.update()
        self.moved.emit(end, self.ends[end])
