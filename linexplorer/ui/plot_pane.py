"""The canvas, joined to the store: the picture, the selection, what hovering shows, and a figure beside it."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from linexplorer.plots.hover import distance_layers, ghost_layers, row_summary
from linexplorer.plots.plot import Layer
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.manipulation import Manipulation
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.figure_pane import FigurePane
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

_CARD_GAP = 18
_LONGEST_TEXT = 48
_SHARED_SCALE = 0.82
"""Two enlarged plots side by side take smaller type than one."""
_SAFE_WHILE_HIDDEN = ("weight-space", "loss-functions")
"""These figures have something to show that is not the fit."""


class _FigureBeside(FigurePane):
    def refresh(self) -> None:
        if self.store.results.document.display.hide_fit and self.name not in _SAFE_WHILE_HIDDEN:
            self.stop()
            self.say("The fit is hidden. Press H to reveal it.")
        else:
            super().refresh()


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
        self._scale = 1.0
        self.manipulation = Manipulation(store, self.canvas)
        self.beside: FigurePane | None = None
        self._row = having(QHBoxLayout(self), spacing=0)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._add_half(self.canvas)
        store.project_changed.connect(self._arrange)
        store.results_changed.connect(self._arrange)
        self._resized = QTimer(self, singleShot=True)  # fires once the canvas has its new size
        self._resized.timeout.connect(self._report_view)
        self.canvas.installEventFilter(self)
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
        self._arrange()

    def set_scale(self, factor: float) -> None:
        self._scale = factor
        self._arrange()

    def focus_plot(self) -> None:
        """The pane holds the keyboard while a figure has the canvas's place."""
        (self if self.canvas.isHidden() else self.canvas).setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._resized.start()
        return False

    def _add_half(self, widget: QWidget) -> None:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._row.addWidget(widget, 1)

    def _arrange(self) -> None:
        """The figure is the one that the results on show ask for, so that the two halves change together."""
        display = self.store.results.document.display
        if display.figure and self.beside is None:
            self.beside = having(_FigureBeside(self.store, display.figure), objectName="beside")
            self._add_half(self.beside)
        is_shared = bool(display.figure) and not display.figure_alone
        scale = max(1.0, self._scale * (_SHARED_SCALE if is_shared else 1))
        if scale != self.canvas.stage.setting.scale:
            self.canvas.set_scale(scale)
            if self.beside is not None:
                self.beside.view.set_scale(scale)
        had_focus = self.hasFocus() or self.canvas.hasFocus()
        self.canvas.setVisible(is_shared or not display.figure)
        if had_focus:
            self.focus_plot()
        if self.beside is not None:
            if self.beside.name != display.figure or self.beside.isHidden():
                self.beside.view.set_figure(None)
                self.beside.view.set_scale(scale)
            self.beside.setVisible(bool(display.figure))
            self.beside.show_figure(display.figure)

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
        if picture.frame is None or not self.canvas.isVisible():
            return
        is_own = self.canvas.is_zoomed or picture.plot.equal_scales
        self.store.set_view(self.canvas.view() if is_own else None)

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
