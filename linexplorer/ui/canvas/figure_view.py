"""The widget that shows a plot or a grid of plots."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linexplorer.plots.grid_page import lay_out_grid
from linexplorer.plots.marks import Mark
from linexplorer.plots.page import Placing, within_reason
from linexplorer.plots.plot import Figure, Grid
from linexplorer.plots.scales import Rect
from linexplorer.plots.theme import LIGHT, Theme
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.canvas.gestures import Tool
from linexplorer.ui.canvas.painting import paint, qt_rect, screen_look


class FigureView(QWidget):
    selected = Signal(object, object)
    handle_moved = Signal(str, float, float, bool)
    clicked = Signal(float, float)
    cell_clicked = Signal(int)
    """The place in the grid of the plot that was clicked."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._figure: Figure | None = None
        self._canvases: list[Canvas] = []
        self._marks: list[Mark] = []
        self._selection: NDArray[np.bool_] | None = None
        self._theme, self._scale, self._tool = LIGHT, 1.0, Tool.PAN
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def figure_shown(self) -> Figure | None:
        return self._figure

    @property
    def canvases(self) -> list[Canvas]:
        """One for each plot shown."""
        return list(self._canvases)

    def set_figure(self, figure: Figure | None) -> None:
        self._figure = figure
        plots = figure.plots if isinstance(figure, Grid) else (figure,) if figure else ()
        while len(self._canvases) > len(plots):
            spare = self._canvases.pop()
            spare.close()
            spare.deleteLater()
        while len(self._canvases) < len(plots):
            self._canvases.append(self._new_canvas())
        for canvas, plot in zip(self._canvases, plots, strict=True):
            canvas.set_plot(plot)
        self._arrange()
        for canvas in self._canvases:
            canvas.show()

    def set_selection(self, mask: NDArray[np.bool_] | None) -> None:
        self._selection = mask
        for canvas in self._canvases:
            canvas.set_selection(mask)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._arrange()

    def set_scale(self, factor: float) -> None:
        self._scale = factor
        self._arrange()

    def set_tool(self, tool: Tool) -> None:
        self._tool = tool
        for canvas in self._canvases:
            canvas.set_tool(tool)

    def is_idle(self) -> bool:
        return all(canvas.is_idle() for canvas in self._canvases)

    def shut_down(self) -> None:
        # Told all at once, as each may be waiting for its turn behind another.
        for canvas in self._canvases:
            canvas.stage.cache.cancel()
        for canvas in self._canvases:
            canvas.shut_down()

    def sizeHint(self) -> QSize:
        return QSize(480, 240)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 90)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.background))
            paint(painter, self._marks, self.devicePixelRatioF())

    def _new_canvas(self) -> Canvas:
        canvas = Canvas(self)
        canvas.set_selection(self._selection)
        canvas.set_tool(self._tool)
        canvas.selected.connect(self.selected)
        canvas.handle_moved.connect(self.handle_moved)
        canvas.clicked.connect(self._pass_on_click)
        return canvas

    def _pass_on_click(self, x: float, y: float) -> None:
        places = [place for place, canvas in enumerate(self._canvases) if canvas is self.sender()]
        in_grid = isinstance(self._figure, Grid)
        self.clicked.emit(x, y)
        if places and in_grid:
            self.cell_clicked.emit(places[0])

    def _arrange(self) -> None:
        whole = Rect(0, 0, self.width(), self.height())
        cells, scale, self._marks = [(whole, Placing())], self._scale, []
        if isinstance(self._figure, Grid):
            look = screen_look(self._theme, scale, self.devicePixelRatioF())
            page = lay_out_grid(self._figure, whole, within_reason(look, whole.width, whole.height))
            cells, scale, self._marks = page.cells, page.cell_look.scale, page.marks
        for canvas, (rect, placing) in zip(self._canvases, cells, strict=False):
            canvas.setGeometry(qt_rect(rect).toRect())
            canvas.set_placing(placing, patience=1 / len(cells))
            canvas.set_theme(self._theme)
            canvas.set_scale(scale)
        self.update()
