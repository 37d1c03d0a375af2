"""The canvas, joined to the store: the picture, the selection, and what hovering shows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QVBoxLayout, QWidget

from linexplorer.plots.hover import distance_layers, ghost_layers, row_summary
from linexplorer.plots.plot import Layer
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.text import plain_label

_CARD_GAP = 18
_LONGEST_TEXT = 48


class PlotPane(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.canvas = Canvas()
        self.canvas.setObjectName("canvas")
        self.canvas.setAccessibleName("Plot")
        self.card = plain_label(parent=self.canvas)
        self.card.setObjectName("hover")
        self.card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.card.setStyleSheet(
            "background: palette(base); border: 1px solid palette(mid); border-radius: 4px; padding: 4px 6px"
        )
        self.card.hide()
        self._hovered = -1
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas)
        self.canvas.selected.connect(store.select)
        self.canvas.hovered.connect(self._hover)
        self.canvas.view_changed.connect(self._report_view)
        self.canvas.clicked.connect(store.plot_clicked)
        store.marks_changed.connect(self._show_overlay)
        store.opened.connect(self.canvas.fit_to_view)
        store.picture_changed.connect(self._show_picture)
        store.selection_changed.connect(self._show_selection)
        store.theme_changed.connect(self._show_theme)
        self._show_theme()
        self._show_picture()

    def _show_picture(self) -> None:
        self.canvas.set_plot(self.store.picture.plot)
        self._report_view()
        if self._hovered >= 0:
            self._hover(self._hovered)

    def _show_selection(self) -> None:
        self.canvas.set_selection(self.store.selection)

    def _show_overlay(self, hover_layers: tuple[Layer, ...] = ()) -> None:
        self.canvas.set_overlay((*self.store.marks, *hover_layers))

    def _show_theme(self) -> None:
        self.canvas.set_theme(self.store.theme)

    def _report_view(self) -> None:
        picture = self.store.picture
        if picture.frame is not None and self.isVisible():
            self.store.set_view(
                self.canvas.view() if self.canvas.is_zoomed or picture.plot.equal_scales else None
            )

    def _hover(self, row: int) -> None:
        store = self.store
        results, frame = store.results, store.picture.frame
        self._hovered = row = row if row < results.table.n_rows and results.rows.shown.mask[row] else -1
        self.card.setVisible(row >= 0)
        if row < 0 or frame is None or results.document.display.hide_fit:
            store.errands.withdraw("ghost")
            self._show_overlay(())
        else:
            layers = tuple(distance_layers(results, frame, row))
            self._show_overlay(layers)

            def add_ghost(ghost: list[Layer]) -> None:
                self._show_overlay((*ghost, *layers))

            store.errands.submit(
                "ghost",
                "",
                lambda _, progress: ghost_layers(results, frame, row, progress),
                add_ghost,
                store.report,
            )
        if row >= 0:
            self._show_card(row)

    def _show_card(self, row: int) -> None:
        (_, number), *pairs = row_summary(self.store.results, row)
        self.card.setText(
            "\n".join(
                [
                    f"Row {number}",
                    *(f"{name[:_LONGEST_TEXT]}: {text[:_LONGEST_TEXT]}" for name, text in pairs),
                ]
            )
        )
        self.card.adjustSize()
        pointer, room, size = self.canvas.mapFromGlobal(QCursor.pos()), self.canvas.size(), self.card.size()
        x = (
            pointer.x() + _CARD_GAP
            if pointer.x() + _CARD_GAP + size.width() <= room.width()
            else pointer.x() - _CARD_GAP - size.width()
        )
        y = (
            pointer.y() + _CARD_GAP
            if pointer.y() + _CARD_GAP + size.height() <= room.height()
            else pointer.y() - _CARD_GAP - size.height()
        )
        self.card.move(max(0, x), max(0, y))
