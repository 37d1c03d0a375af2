"""The scatter matrix, in a window of its own beside the plot that it steers."""

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.plots.plot import Grid
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.figure_pane import FigurePane
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label


class ScatterMatrix(QDialog):
    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        having(self, objectName="scatter matrix", windowTitle="Scatter Matrix")
        self._store = store
        self.pane = FigurePane(store, "scatter-matrix")
        self.pane.view.cell_clicked.connect(self._use_cell)
        hint = plain_label(
            "The columns most related to the target. Click a plot to put its two on the axes.",
            muted=True,
            wrap=True,
        )
        hint.setContentsMargins(8, 4, 8, 6)
        layout = having(QVBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.pane, 1)
        layout.addWidget(hint)
        side = round(0.85 * parent.height())
        self.resize(side + 60, side)

    def _use_cell(self, place: int) -> None:
        store, grid = self._store, self.pane.view.figure_shown
        if not isinstance(grid, Grid):
            return
        x, y = grid.plots[place].x.label, grid.plots[place].y.label

        def change(document: Document) -> Document:
            if x == y:
                return document if x == document.y else edits.set_x(document, store.table, x)
            return edits.set_y(edits.set_x(document, store.table, x), store.table, y)

        store.clear_selection()  # the click also picked whatever point was under it
        store.edit("Change Axes", change)
        self.hide()
