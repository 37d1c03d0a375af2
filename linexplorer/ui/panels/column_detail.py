"""One column: its histogram, its name and kind, and transforms that are previewed on that histogram."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QPushButton, QWidget

from linexplorer.analysis.formatting import readable
from linexplorer.analysis.overview import Overview
from linexplorer.analysis.transforms import TRANSFORMS, Transform
from linexplorer.data.column import Column, Kind
from linexplorer.plots.column_figures import formula_histogram, histogram
from linexplorer.ui import column_actions
from linexplorer.ui.canvas.figure_view import FigureView
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.side_panel import titled_button

_KINDS = [(kind, kind.capitalize()) for kind in get_args(Kind)]
_Event = QEvent.Type


class ColumnDetail(QWidget):
    followed = Signal(str)
    """The name that the column, or its transform, is about to have."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._name = ""
        self._shown: tuple[Column | None, Overview | None] = (None, None)
        self.view = having(FigureView(), accessibleName="Histogram", objectName="histogram")
        self.name = having(
            QLineEdit(), objectName="Column name", accessibleName="Column name", toolTip="Type a new name"
        )
        self.kind = Chooser("Column kind")
        controls = having(QWidget(), fixedWidth=12 * self.fontMetrics().height())
        self._grid = having(QGridLayout(controls), spacing=3)
        self._grid.setContentsMargins(0, 4, 6, 2)
        self._grid.addWidget(self.name, 0, 0, 1, 2)
        self._grid.addWidget(self.kind, 1, 0, 1, 2)
        self._transforms: dict[QObject, Transform] = {}
        self._for_numbers: list[QWidget] = []
        for place, how in enumerate(TRANSFORMS):
            button = self._button(how.title, how.meaning, 4 + place, partial(self._transform, how))
            button.installEventFilter(self)
            self._transforms[button] = how
            self._for_numbers.append(button)
        self._for_formulas = [
            self._button(
                "Edit…",
                "Change the formula.",
                8,
                lambda: column_actions.write_formula(store, self, self._name),
            ),
            self._button(
                "Remove",
                "Remove this formula column.",
                9,
                lambda: column_actions.remove_formula(store, self._name),
            ),
        ]
        self._grid.setRowStretch(5, 1)
        layout = having(QHBoxLayout(self), spacing=6)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 1)
        layout.addWidget(controls)
        self.name.editingFinished.connect(self._rename)
        self.kind.chosen.connect(self._change_kind)
        store.theme_changed.connect(self._show_theme)
        self._show_theme()

    def show_column(self, column: Column | None, overview: Overview | None) -> None:
        self.setEnabled(column is not None)
        self.kind.show_choice(_KINDS, column.kind if column else "")
        if (column, overview) == self._shown:
            return
        self._shown, self._name = (column, overview), column.name if column else ""
        if not (self.name.hasFocus() and self.name.isModified()):
            self.name.setText(self._name)
        for button in self._for_numbers:
            button.setVisible(column is not None and column.kind == "number")
        for button in self._for_formulas:
            button.setVisible(column_actions.is_formula(self._store, self._name))
        self._preview(None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (_Event.Enter, _Event.FocusIn):
            self._preview(self._transforms[watched])
        elif event.type() in (_Event.Leave, _Event.FocusOut):
            self._preview(None)
        return False

    def _button(self, text: str, tip: str, place: int, press: Callable[[], object]) -> QPushButton:
        button = having(titled_button(text, tip, press), minimumWidth=40)
        self._grid.addWidget(button, *divmod(place, 2))
        return button

    def _preview(self, how: Transform | None) -> None:
        store, overview = self._store, self._shown[1]
        store.errands.withdraw(id(self))
        if overview is None or how is None or not self.isEnabled():
            self.view.set_figure(histogram(overview, notes=_notes(overview)) if overview else None)
            return
        results, formula, usable = store.results, how.formula(self._name), overview.usable
        store.errands.submit(
            id(self),
            "",
            lambda *_: formula_histogram(results, formula, usable),
            self.view.set_figure,
            store.report,
        )

    def _transform(self, how: Transform) -> None:
        name = how.formula(self._name).name
        if column_actions.transform(self._store, self._name, how):
            self.followed.emit(name)

    def _rename(self) -> None:
        new = self.name.text().strip()
        if self.name.isModified():
            self.name.setModified(False)
            if column_actions.rename(self._store, self._name, new):
                self.followed.emit(new)
            else:
                self.name.setText(self._name)

    def _change_kind(self, kind: Any) -> None:
        column_actions.change_kind(self._store, self._name, kind)

    def _show_theme(self) -> None:
        self.view.set_theme(self._store.theme)


def _notes(overview: Overview) -> tuple[str, ...]:
    summary = overview.summary
    if summary.median is None:
        drawn = len(overview.labels)
        return (
            (f"The {drawn} commonest of {summary.distinct:,} labels",)
            if drawn < (summary.distinct or 0)
            else ()
        )
    spread = f"   SD {readable(summary.sd)}" if summary.sd is not None and summary.kind == "number" else ""
    return (f"Median {overview.value_text(summary.median)}{spread}",)
