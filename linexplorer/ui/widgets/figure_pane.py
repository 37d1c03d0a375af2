"""One figure of the catalogue, live."""

from PySide6.QtWidgets import QVBoxLayout

from linexplorer.feedback import Cancelled, UserError
from linexplorer.plots.catalogue import draw_figure
from linexplorer.plots.plot import Axis, Figure, Plot
from linexplorer.ui.canvas.figure_view import FigureView
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.live import LiveWidget


class FigurePane(LiveWidget):
    """Draws on the extras lane while it is visible, and shares the store's selection and theme."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store)
        self.name = name
        self.view = FigureView()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view)
        self.view.selected.connect(store.select)
        store.selection_changed.connect(self._show_selection)
        store.theme_changed.connect(self._show_theme)
        self._show_theme()

    def show_figure(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self.store.extras.withdraw(id(self))
            self.update_now()

    def refresh(self) -> None:
        name, results = self.name, self.store.results
        self.view.setAccessibleName(name)
        self._show_selection()
        if results.fit is None and not results.failure:
            self.store.extras.withdraw(id(self))
            self._say("Fitting…")
        else:
            self.compute(
                "Drawing",
                lambda cache, progress: draw_figure(name, results, cache, progress),
                self._draw,
                self._fail,
            )

    def _draw(self, figure: Figure) -> None:
        self.view.set_figure(figure)

    def _fail(self, error: Exception) -> None:
        self._say("Cancelled." if isinstance(error, Cancelled) else str(error))
        if not isinstance(error, UserError):
            self.store.report(error)

    def _say(self, message: str) -> None:
        self.view.set_figure(Plot(Axis(visible=False), Axis(visible=False), message=message))

    def _show_selection(self) -> None:
        if self.isVisible():
            self.view.set_selection(self.store.selection)

    def _show_theme(self) -> None:
        self.view.set_theme(self.store.theme)
