"""Dragging, painting and removing on the canvas, turned into edits."""

import math

import numpy as np
from PySide6.QtCore import QObject, Signal

from linexplorer.analysis import edits, point_edits, your_line
from linexplorer.analysis.document import Document, Point
from linexplorer.analysis.geometry import set_probe
from linexplorer.analysis.results import class_labels
from linexplorer.analysis.table_edits import delete_rows
from linexplorer.analysis.target import REST
from linexplorer.data.column import date_text, number_text
from linexplorer.data.rowset import RowSet
from linexplorer.feedback import UserError
from linexplorer.plots.axes import Placed, spread
from linexplorer.plots.frame import Frame
from linexplorer.plots.geometry_layers import PROBE
from linexplorer.plots.guess_layers import HANDLES, STEEPNESS, screen_units
from linexplorer.plots.plot import Handle, Span
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.store import Store

_FIRST_STEEPNESS = 12.0
"""Of a new boundary: the log-odds from one side of the plot to the other."""


class Manipulation(QObject):
    brush_changed = Signal()

    def __init__(self, store: Store, canvas: Canvas) -> None:
        super().__init__(canvas)
        self.store, self.canvas = store, canvas
        self._brush = ""
        canvas.point_moved.connect(self._move_point)
        canvas.painted.connect(self._paint)
        canvas.point_removed.connect(self._remove_point)
        canvas.handle_moved.connect(self._move_handle)

    def classes(self) -> list[str]:
        """Those that can be painted."""
        return class_labels(self.store.results, self.store.document.class_)

    @property
    def brush(self) -> str:
        """The class that is painted."""
        classes = self.classes()
        return self._brush if self._brush in classes or not classes else classes[0]

    def choose_brush(self, label: str) -> None:
        self._brush = label
        self.brush_changed.emit()

    def next_brush(self) -> None:
        if classes := self.classes():
            self.choose_brush(classes[(classes.index(self.brush) + 1) % len(classes)])

    def start_your_line(self) -> None:
        """Plainly not the best, and with the fit hidden so as not to give it away."""
        frame, view = self._frame(), self.canvas.view()
        left, right = spread(frame.x.axis, view.x, 6)[[1, -2]].tolist()
        low, middle, high = spread(frame.y.axis, view.y, 7)[2:5].tolist()

        def start(document: Document) -> Document:
            heights = (low, high) if document.class_ == document.y else (middle, middle)
            units = screen_units(document, frame)
            steepness = _FIRST_STEEPNESS * units[1] / float(np.ptp(view.y))
            handles = ((left, heights[0]), (right, heights[1]))
            return edits.set_display(
                your_line.guess_through(document, handles, units, steepness), hide_fit=True
            )

        self.store.edit("Draw Your Line", start)

    def _frame(self) -> Frame:
        frame, document = self.store.picture.frame, self.store.document
        if frame is None:
            raise UserError(
                "This plot is not of the table's own columns. Choose “The chosen axes” under Show."
            )
        drawn = (self.store.picture.dataset, frame.x.column.name, frame.y.column.name)
        if drawn != (self.store.project.dataset, document.x, document.y):
            raise UserError("The plot is still being drawn.")
        return frame

    def _cells_at(self, x: float, y: float) -> dict[str, str]:
        frame, view, document = self._frame(), self.canvas.view(), self.store.document
        cells = {document.x: _cell(frame.x, x, view.x)}
        fit = self.store.results.fit
        if document.class_ != document.y:
            cells[document.y] = _cell(frame.y, y, view.y)
        elif fit is not None and fit.n_classes == 2 and fit.target.codes[int(y > 0.5)] != REST:
            cells[document.y] = fit.target.classes[int(y > 0.5)]
        return cells

    def _move_point(self, row: int, x: float, y: float, finished: bool) -> None:
        store = self.store
        store.edit(
            "Move Point",
            lambda document: point_edits.move_point(document, store.table, row, self._cells_at(x, y)),
            gesture="point",
        )
        if finished:
            store.end_gesture()

    def _paint(self, x: float, y: float, finished: bool) -> None:
        store = self.store

        def add(document: Document) -> Document:
            row = store.project.dataset.n_rows + document.shaping.added_rows
            label = {document.class_: self.brush} if document.class_ else {}
            return point_edits.add_point(document, store.results, row, label | self._cells_at(x, y))

        store.end_gesture() if finished else store.edit("Paint Points", add, gesture="paint")

    def _remove_point(self, row: int) -> None:
        self.store.edit_rows("Remove Point", lambda document: delete_rows(document, RowSet.of([row])))

    def _move_handle(self, name: str, x: float, y: float, finished: bool) -> None:
        store = self.store
        if name == PROBE:
            view = self.canvas.view()
            point = (_rounded(x, view.x, 2), _rounded(y, view.y, 2))
            store.edit("Move the Point", lambda document: set_probe(document, point), gesture=name)
        elif name in (*HANDLES, STEEPNESS):
            store.edit("Move Your Line", lambda document: self._with_handle(document, name, (x, y)), name)
        if finished:
            store.end_gesture()

    def _with_handle(self, document: Document, name: str, point: Point) -> Document:
        guess, layers = your_line.guess_of(document, self.store.table), self.store.picture.plot.layers
        places = {
            layer.name: (float(layer.x), float(layer.y)) for layer in layers if isinstance(layer, Handle)
        }
        if guess is None or HANDLES[0] not in places:
            return document
        if name == STEEPNESS:
            return your_line.sure_at(document, point)
        places[name] = point
        units = screen_units(document, self._frame())
        steepness = math.hypot(*(w * unit for w, unit in zip(guess.weights, units, strict=False)))
        return your_line.guess_through(document, (places[HANDLES[0]], places[HANDLES[1]]), units, steepness)


def _cell(placed: Placed, position: float, span: Span) -> str:
    """As the table would write it, with about as many digits as the pointer can tell apart."""
    if placed.codes is not None:
        return placed.column.levels[int(placed.values_at(np.array([position]))[0])]
    if not (1e-100 if placed.axis.log else -1e100) < position < 1e100:
        raise UserError("That is too far out for a point. Zoom in, or turn off Equal Scales.")
    value = _rounded(position, (0, position) if placed.axis.log else span, 3)
    if placed.axis.dates:
        return date_text(round(value) if span[1] - span[0] > 50 else value)
    return number_text(value)


def _rounded(value: float, span: Span, digits: int) -> float:
    return round(float(value), digits - math.floor(math.log10(span[1] - span[0])))
