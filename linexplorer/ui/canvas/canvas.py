"""The widget that shows one plot and reports what the user does to it."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

# isort: split
# PySide6 comes first, or pyqtgraph would choose PyQt where that is installed.
import pyqtgraph as pg

from linexplorer.plots.page import Placing
from linexplorer.plots.plot import Layer, Plot, Points, PointStyle, View
from linexplorer.plots.theme import Theme
from linexplorer.ui.canvas.gestures import Enclosure, Gesture, Tool, cursor_for, gesture_for
from linexplorer.ui.canvas.picking import Hit
from linexplorer.ui.canvas.stage import Stage, topic

_ZOOM_STEP = 1.25
_WHEEL_NOTCH = 120
_POLL_MS = 4
_PAN_KEYS = {
    Qt.Key.Key_Left: (1, 0),
    Qt.Key.Key_Right: (-1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: _ZOOM_STEP, Qt.Key.Key_Equal: _ZOOM_STEP, Qt.Key.Key_Minus: 1 / _ZOOM_STEP}
_HOVER_STYLE = PointStyle("ink", "ring", size=1.3)


class _Bare(pg.ViewBox):
    """Stands in for a PlotItem, whose axes and menus would go unused and are slow to build."""

    setAxisItems = None


class Canvas(pg.PlotWidget):
    selected = Signal(object, object)
    """The rows, and whether they "replace", "add" to or "toggle" the selection."""
    hovered = Signal(int)
    """The row under the pointer, or −1."""
    view_changed = Signal()
    """By a zoom, a pan or a return to the whole plot; not by a new plot."""
    clicked = Signal(float, float)
    handle_moved = Signal(str, float, float, bool)
    point_moved = Signal(int, float, float, bool)
    painted = Signal(float, float, bool)
    """A new point, unless finished: that only closes the stroke."""
    point_removed = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        self.stage = Stage()
        self.keyboard_navigation = True
        self._tool = Tool.PAN
        self._zoom: View | None = None
        self._overlay: tuple[Layer, ...] = ()
        self._gesture: Gesture | None = None
        self._hover: Hit | None = None
        super().__init__(parent, background=None, plotItem=_Bare(enableMenu=False, enableMouse=False))
        self.setAccessibleName("Plot")
        self.setAcceptDrops(False)  # So that a dropped file reaches the window.
        self.viewport().setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._collect)

    @property
    def plot_shown(self) -> Plot | None:
        return self.stage.setting.plot

    @property
    def is_zoomed(self) -> bool:
        return self._zoom is not None

    def set_plot(self, plot: Plot | None) -> None:
        view = self.stage.setting.view
        if topic(plot) != topic(self.plot_shown):
            view = self._zoom = None
        if plot is None or not set(self._clouds()) <= set(plot.layers):
            self._set_hover(None)
        self._change(plot=plot, view=view)
        self.setAccessibleDescription(
            ". ".join(filter(None, [plot.title, *plot.notes, plot.message])) if plot else ""
        )

    def set_selection(self, mask: NDArray[np.bool_] | None) -> None:
        self.stage.select(mask)
        self.viewport().update()

    def set_overlay(self, layers: Iterable[Layer]) -> None:
        self._overlay = tuple(layers)
        self.viewport().update()

    def set_theme(self, theme: Theme) -> None:
        self._change(theme=theme)

    def set_scale(self, factor: float) -> None:
        self._change(scale=factor)

    def set_tool(self, tool: Tool) -> None:
        self._tool = tool
        self.viewport().setCursor(cursor_for(tool, None, on_point=False))

    def set_placing(self, placing: Placing, patience: float) -> None:
        """For a cell of a grid, which shares its margins and the window's time with the others."""
        self.stage.cache.patience = patience
        self._change(placing=placing)

    def view(self) -> View:
        self._change()
        return self.stage.frame.view

    def set_view(self, view: View | None) -> None:
        self._zoom = view
        self._change(view=view)
        self.view_changed.emit()

    def fit_to_view(self) -> None:
        self.set_view(None)

    def zoom(self, factor: float) -> None:
        """About the middle. Above 1 magnifies."""
        self._change()
        frame = self.stage.frame
        self.set_view(
            frame.zoomed(factor, (frame.x.start + frame.x.end) / 2, (frame.y.start + frame.y.end) / 2)
        )

    def to_pixel(self, x: float, y: float) -> QPoint:
        self._change()
        frame = self.stage.frame
        return QPoint(*(round(np.clip(pixel, -1e9, 1e9)) for pixel in (frame.x.pixel(x), frame.y.pixel(y))))

    def is_idle(self) -> bool:
        """Whether every cloud is binned for the present view. A hidden canvas bins nothing."""
        self._collect()
        if self.isVisible():
            self._change()
            self.stage.marks()
            self._watch()
        return not self.stage.cache.is_busy

    def shut_down(self) -> None:
        self._poll.stop()
        self.stage.cache.shut_down()

    def close(self) -> bool:
        # PlotWidget's own takes the widget apart, and fails when called twice.
        self.shut_down()
        return bool(QWidget.close(self))

    def sizeHint(self) -> QSize:
        return QSize(640, 420)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._change()
        overlay = self._overlay
        if self._hover:
            overlay += (Points(np.array([self._hover.x]), np.array([self._hover.y]), (_HOVER_STYLE,)),)
        with QPainter(self.viewport()) as painter:
            self.stage.paint(painter, overlay, self._gesture.marks() if self._gesture else [])
        self._watch()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture and not event.buttons() & self._gesture.button & ~event.button():
            self._finish()  # Its release went elsewhere, as when a dialog opened.
        if self._gesture or self.plot_shown is None:
            return
        self._change()
        self._gesture = gesture_for(self, self._tool, event)
        if self._gesture:
            if self._gesture.holds_view:
                self._change(view=self.view())
            self._gesture.begin()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x(), event.position().y()
        self._change()
        if self._gesture:
            self._gesture.move(x, y)
            if self._gesture and self._gesture.dragged:
                self._set_hover(None)
                if isinstance(self._gesture, Enclosure):
                    self.viewport().update()
            return
        handle = self.stage.handle_at(x, y)
        self._set_hover(None if handle else self.stage.point_at(x, y))
        self.viewport().setCursor(cursor_for(self._tool, handle, self._hover is not None))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._gesture.button:
            if (place := (event.position().x(), event.position().y())) != self._gesture.last:
                self._gesture.move(*place)
            self._finish()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # Two quick dabs of paint are two points.
        if event.button() == Qt.MouseButton.LeftButton and self._tool is not Tool.PAINT:
            self.fit_to_view()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y() and self.plot_shown:
            self._change()
            factor = math.pow(_ZOOM_STEP, event.angleDelta().y() / _WHEEL_NOTCH)
            self.set_view(self.stage.frame.zoomed(factor, event.position().x(), event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self._set_hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Escape and isinstance(self._gesture, Enclosure):
            self._gesture = None
            self.viewport().update()
        elif self.keyboard_navigation and key in _PAN_KEYS:
            frame, (right, down) = self.stage.frame, _PAN_KEYS[key]
            self.set_view(frame.panned(right * frame.x.length / 10, down * frame.y.length / 10))
        elif self.keyboard_navigation and key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key])
        else:
            event.ignore()

    def _change(self, **changes: Any) -> None:
        """Also catches up with the widget's size, and the screen that it is on."""
        size = (self.width(), self.height())
        self.stage.change(replace(self.stage.setting, size=size, density=self.devicePixelRatioF(), **changes))
        if changes:
            self.viewport().update()

    def _clouds(self) -> list[Points]:
        return [layer for layer in self.stage.layers if isinstance(layer, Points) and layer.rows is not None]

    def _finish(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.release()
        self._change(view=self._zoom)

    def _set_hover(self, hit: Hit | None) -> None:
        if hit != self._hover:
            self._hover = hit
            self.viewport().update()
            self.hovered.emit(hit.row if hit else -1)

    def _watch(self) -> None:
        if self.stage.cache.is_busy and not self._poll.isActive():
            self._poll.start()

    def _collect(self) -> None:
        if self.stage.cache.collect():
            self.stage.invalidate()
            self.viewport().update()
        if not self.stage.cache.is_busy:
            self._poll.stop()
