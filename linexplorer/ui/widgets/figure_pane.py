"""One figure of the catalogue, live."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QVBoxLayout

from linexplorer.analysis import edits
from linexplorer.arrays import Mask
from linexplorer.feedback import UserError
from linexplorer.plots.catalogue import Entry, entry_named
from linexplorer.plots.plot import Axis, Figure, Plot
from linexplorer.plots.setting_marker import SETTING_TITLES, dragged_to, marked, marker, without_marker
from linexplorer.ui.canvas.figure_view import FigureView
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.paced import PacedWidget


class FigurePane(PacedWidget):
    """Draws on the extras lane while it is visible, and shares the store's selection and theme.

    A marker of λ follows the document without waiting for a fit. While it moves it is the canvas's overlay,
    which spares the curves a repaint; when the pointer comes it goes back into the plot, to be grabbed.
    """

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store)
        self.name = name
        self.view = FigureView()
        self._entry: Entry | None = None
        self._unmarked: tuple[Plot, str] | None = None
        self._marked_for: object = None
        self._selection: Mask | None = None
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view)
        self.view.selected.connect(store.select)
        self.view.handle_moved.connect(self._drag_marker)
        store.project_changed.connect(self._move_marker)
        store.selection_changed.connect(self._show_selection)
        store.theme_changed.connect(self._show_theme)
        self._show_theme()

    def show_figure(self, name: str) -> None:
        if name != self.name:
            self._switch(name, None)

    def show_entry(self, entry: Entry) -> None:
        """A variant of one of the catalogue's."""
        if entry is not self._entry:
            self._switch(entry.name, entry)

    def refresh(self) -> None:
        results = self.store.results
        try:
            entry = self._entry = self._entry or entry_named(self.name)
        except UserError as error:
            self.say(str(error))
            return
        self.view.setAccessibleName(entry.title)
        self._show_selection()
        self.catch_up(
            entry.title,
            lambda cache, progress: entry.figure(results, cache, progress),
            self._draw,
            entry.steady(results),
        )

    def say(self, message: str) -> None:
        self._draw(Plot(Axis(visible=False), Axis(visible=False), message=message))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QMouseEvent) and self._unmarked):
            return False
        is_drag = event.type() == QEvent.Type.MouseMove and event.buttons() != Qt.MouseButton.NoButton
        if not is_drag and self.view.figure_shown is self._unmarked[0]:
            self._rest_marker()
        return False

    def _switch(self, name: str, entry: Entry | None) -> None:
        if name != self.name:
            self.say("")
        self.name, self._entry = name, entry
        self.stop()
        self.update_now()

    def _draw(self, figure: Figure) -> None:
        before, found = self._unmarked if self.view.canvases else None, without_marker(figure)
        if before and found and before[0].layers == found[0].layers:
            self._move_marker()
            return
        self._unmarked = found
        if before:
            self.view.canvases[0].set_overlay(())
        self.view.set_figure(figure)
        if found:
            self.view.canvases[0].viewport().installEventFilter(self)
            self._rest_marker()

    def _rest_marker(self) -> None:
        assert self._unmarked is not None
        self._marked_for = spec = self.store.document.fit
        self.view.set_figure(marked(*self._unmarked, spec))
        self.view.canvases[0].set_overlay(())

    def _move_marker(self) -> None:
        spec = self.store.document.fit
        if self._unmarked and self.view.canvases and self.isVisible() and spec != self._marked_for:
            self._marked_for = spec
            if self.view.figure_shown is not self._unmarked[0]:
                self.view.set_figure(self._unmarked[0])
            self.view.canvases[0].set_overlay(marker(*self._unmarked, spec))

    def _drag_marker(self, name: str, x: float, y: float, finished: bool) -> None:
        if self._unmarked and name == self._unmarked[1]:
            changes = dragged_to(*self._unmarked, x, y)
            edit = edits.set_model_setting if name == "k" else edits.set_fit
            label = f"Change {SETTING_TITLES[name]}"
            self.store.edit(label, lambda document: edit(document, **changes), gesture="marker")
            if finished:
                self.store.end_gesture()

    def _show_selection(self) -> None:
        # Only when it has changed, as telling a canvas costs it a repaint.
        if self.isVisible() and self.store.selection is not self._selection:
            self._selection = self.store.selection
            self.view.set_selection(self._selection)

    def _show_theme(self) -> None:
        self.view.set_theme(self.store.theme)
