"""What pressing, dragging and releasing the mouse mean in each tool."""

import math
from enum import Enum
from typing import TYPE_CHECKING, Literal

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from linexplorer.arrays import Floats
from linexplorer.plots.marks import Fill, Mark, Stroke
from linexplorer.plots.plot import Handle, Rule
from linexplorer.plots.scales import Rect
from linexplorer.ui.canvas import picking

if TYPE_CHECKING:
    from linexplorer.ui.canvas.canvas import Canvas

How = Literal["replace", "add", "toggle"]

_CLICK_SLACK = 4.0
_PAINT_SPACING = 12.0


class Tool(Enum):
    PAN = "pan"
    BOX = "box"
    LASSO = "lasso"
    MOVE = "move"
    PAINT = "paint"


class Gesture:
    """From a press to its release. By itself, a click that selects the point under it."""

    holds_view = False
    """An edit moves the axes' spans, and the view must not run away from under the pointer."""

    def __init__(self, canvas: "Canvas", event: QMouseEvent) -> None:
        self.canvas = canvas
        self.button = event.button()
        self.how = _how(event.modifiers())
        self.start = self.last = (event.position().x(), event.position().y())
        self.dragged = False

    def begin(self) -> None:
        pass

    def move(self, x: float, y: float) -> None:
        self.dragged = self.dragged or math.dist(self.start, (x, y)) >= _CLICK_SLACK
        if self.dragged:
            self._drag(x, y)
            self.last = (x, y)

    def release(self) -> None:
        if self.dragged:
            self._drop()
        elif self.button == Qt.MouseButton.LeftButton:
            self._click()

    def marks(self) -> list[Mark]:
        return []

    def _drag(self, x: float, y: float) -> None:
        pass

    def _drop(self) -> None:
        pass

    def _click(self) -> None:
        stage = self.canvas.stage
        if not stage.frame.rect.grown(stage.reach).holds(*self.start):
            return
        hit, place = stage.point_at(*self.start), self._place(*self.start)
        self.canvas.selected.emit(np.array([hit.row] if hit else [], dtype=np.intp), self.how)
        if self.how == "replace":
            self.canvas.clicked.emit(*place)

    def _place(self, x: float, y: float) -> tuple[float, float]:
        """In the data's units, and no further than the frame's edge."""
        frame = self.canvas.stage.frame
        left, top, right, bottom = frame.rect
        return frame.x.value(min(max(x, left), right)), frame.y.value(min(max(y, top), bottom))


class _Pan(Gesture):
    def _drag(self, x: float, y: float) -> None:
        self.canvas.set_view(self.canvas.stage.frame.panned(x - self.last[0], y - self.last[1]))


class Enclosure(Gesture):
    """A box or a lasso."""

    def __init__(self, canvas: "Canvas", event: QMouseEvent, lasso: bool) -> None:
        super().__init__(canvas, event)
        self._lasso = lasso
        self._path = [self.start]

    def marks(self) -> list[Mark]:
        if not self.dragged:
            return []
        look = self.canvas.stage.look
        x, y = self._outline()
        return [
            Fill(x[1:], y[1:], look.theme.accent, 0.12),
            Stroke(x, y, look.theme.accent, look.line_width(1.5)),
        ]

    def _outline(self) -> tuple[Floats, Floats]:
        (x0, y0), (x1, y1) = self.start, self.last
        x, y = np.array(
            [*(self._path if self._lasso else [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]), self.start]
        ).T
        return x, y

    def _drag(self, x: float, y: float) -> None:
        if math.dist(self._path[-1], (x, y)) >= 3:
            self._path.append((x, y))

    def _drop(self) -> None:
        stage = self.canvas.stage
        x, y = self._outline()
        if self._lasso:
            rows = picking.rows_in_lasso(stage.layers, stage.frame, x, y)
        else:
            rows = picking.rows_in_box(stage.layers, stage.frame, Rect(x.min(), y.min(), x.max(), y.max()))
        self.canvas.selected.emit(rows, self.how)


class _Carry(Gesture):
    """Drags a handle, a rule or a point, which keeps its distance from the pointer so as not to jump."""

    holds_view = True

    def __init__(self, canvas: "Canvas", event: QMouseEvent, load: Handle | Rule | picking.Hit) -> None:
        super().__init__(canvas, event)
        self._load = load
        frame, (x, y) = canvas.stage.frame, self.start
        if not isinstance(load, Rule):
            self._offset = (frame.x.pixel(load.x) - x, frame.y.pixel(load.y) - y)
        elif load.axis == "x":
            self._offset = (frame.x.pixel(load.at) - x, 0.0)
        else:
            self._offset = (0.0, frame.y.pixel(load.at) - y)

    def _drag(self, x: float, y: float) -> None:
        self._report(x, y, finished=False)

    def _drop(self) -> None:
        self._report(*self.last, finished=True)

    def _report(self, x: float, y: float, finished: bool) -> None:
        load, place = self._load, self._place(x + self._offset[0], y + self._offset[1])
        if isinstance(load, picking.Hit):
            self.canvas.point_moved.emit(load.row, *place, finished)
        else:
            self.canvas.handle_moved.emit(
                load.name if isinstance(load, Handle) else load.handle, *place, finished
            )


class _Paint(Gesture):
    """The release repeats the last place, marked as finished: it closes the stroke and is no new point."""

    holds_view = True

    def __init__(self, canvas: "Canvas", event: QMouseEvent) -> None:
        super().__init__(canvas, event)
        self._painted_at, self._painted = self.start, self._place(*self.start)

    def begin(self) -> None:
        self.canvas.painted.emit(*self._painted, False)

    def release(self) -> None:
        self.canvas.painted.emit(*self._painted, True)
        if not self.dragged and self.how == "replace":
            self.canvas.clicked.emit(*self._painted)

    def _drag(self, x: float, y: float) -> None:
        stage = self.canvas.stage
        far_enough = math.dist(self._painted_at, (x, y)) >= _PAINT_SPACING * stage.look.scale
        if far_enough and stage.frame.rect.holds(x, y):
            self._painted_at, self._painted = (x, y), self._place(x, y)
            self.begin()


def gesture_for(canvas: "Canvas", tool: Tool, event: QMouseEvent) -> Gesture | None:
    stage, x, y = canvas.stage, event.position().x(), event.position().y()
    if event.button() == Qt.MouseButton.MiddleButton:
        return _Pan(canvas, event)
    if event.button() == Qt.MouseButton.RightButton and tool in (Tool.MOVE, Tool.PAINT):
        if hit := stage.point_at(x, y):
            canvas.point_removed.emit(hit.row)
        return None
    if event.button() != Qt.MouseButton.LeftButton:
        return None
    if handle := stage.handle_at(x, y):
        return _Carry(canvas, event, handle)
    if tool is Tool.PAINT:
        return _Paint(canvas, event) if stage.frame.rect.holds(x, y) else None
    if tool in (Tool.BOX, Tool.LASSO) or _how(event.modifiers()) != "replace":
        return Enclosure(canvas, event, lasso=tool is Tool.LASSO)
    if tool is Tool.MOVE and (hit := stage.point_at(x, y)):
        return _Carry(canvas, event, hit)
    return _Pan(canvas, event)


def cursor_for(tool: Tool, handle: Handle | Rule | None, on_point: bool) -> Qt.CursorShape:
    shapes = Qt.CursorShape
    if isinstance(handle, Rule):
        return shapes.SizeHorCursor if handle.axis == "x" else shapes.SizeVerCursor
    if handle or (on_point and tool is Tool.MOVE):
        return shapes.SizeAllCursor
    if tool in (Tool.PAN, Tool.MOVE):
        return shapes.PointingHandCursor if on_point else shapes.ArrowCursor
    return shapes.CrossCursor


def _how(modifiers: Qt.KeyboardModifier) -> How:
    if modifiers & Qt.KeyboardModifier.ControlModifier:
        return "toggle"
    return "add" if modifiers & Qt.KeyboardModifier.ShiftModifier else "replace"
