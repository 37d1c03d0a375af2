"""The λ path tab: the coefficients along λ, the order in which terms enter, and λ as other libraries put it."""

from functools import partial

from PySide6.QtWidgets import QHeaderView, QLineEdit, QPushButton, QVBoxLayout, QWidget

from linexplorer.analysis import edits
from linexplorer.analysis.conventions import LIBRARIES
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.results import Fit
from linexplorer.analysis.statistics import Statistic
from linexplorer.analysis.tuning import path_of
from linexplorer.analysis.tuning_edits import can_keep, set_keep
from linexplorer.engine.path import Path
from linexplorer.engine.scaling import MAX_TERMS
from linexplorer.ui.commands.tuning import copy_convention
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.figure_pane import FigurePane
from linexplorer.ui.widgets.form import Form
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.paced import PacedWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.side_panel import SidePanel, side_by_side, titled_button
from linexplorer.ui.widgets.text_table import TextTable, figure_cell

_ENTERS = Statistic("At λ", "The largest λ on the path's grid at which the term has a weight.")


class PathTab(LiveWidget):
    follows_document = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.pane, self.order = FigurePane(store, "path"), EntryOrder(store)
        self.side = SidePanel(13, _keep_form(store), Conventions(store))
        side_by_side(self, (self.side, 0), (self.pane, 1), (self.order, 0))

    def refresh(self) -> None:
        spec = self.store.document.fit
        self.side.setVisible(spec.kind.linear)
        self.order.setVisible(spec.kind.linear and spec.alpha > 0)  # under ridge, no term is ever out


class EntryOrder(PacedWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.table = TextTable("entry order")
        self._shown: Path | None = None
        self.setMaximumWidth(15 * self.fontMetrics().height())
        side_by_side(self, (self.table, 1))

    def refresh(self) -> None:
        results = self.store.results
        self.catch_up(
            "Coefficient path",
            lambda _, progress: path_of(results, progress),
            lambda path: self._list(results.fits[0], path),
            steady=True,
        )

    def say(self, message: str) -> None:
        self._shown = None
        self.table.show_rows([], [])

    def _list(self, fit: Fit, path: Path) -> None:
        if path is self._shown:
            return
        self._shown, names = path, fit.terms.names
        entries = path.lambdas[path.weights.any(axis=1).argmax(axis=0)]
        self.table.show_rows(
            [Cell("Order of entry"), Cell(_ENTERS.title, number=True, tip=_ENTERS.meaning)],
            [
                [Cell(f"{place}. {names[term]}", names[term]), figure_cell(_ENTERS, entries[term])]
                for place, term in enumerate(path.order, 1)
            ],
        )
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


class Conventions(LiveWidget):
    """Read-only boxes, as labels would have the tab laid out afresh at each step of a drag."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        column = having(QVBoxLayout(self), spacing=1)
        column.setContentsMargins(0, 0, 0, 0)
        self._rows: dict[str, tuple[QPushButton, QLineEdit]] = {}
        for library in LIBRARIES:
            text, name = f"Copy λ for {library}", f"λ in {library}"
            tip = f"The call that gives {library} this same objective, at full precision."
            button = titled_button(text, tip, partial(copy_convention, store, library))
            box = having(QLineEdit(), readOnly=True, frame=False, objectName=name, accessibleName=name)
            box.setStyleSheet("background: transparent")
            self._rows[library] = button, box
            column.addWidget(button)
            column.addWidget(box)

    def refresh(self) -> None:
        fit = self.store.results.fit
        for library, (button, box) in self._rows.items():
            convention = LIBRARIES[library](fit) if fit else None
            button.setEnabled(convention is not None)
            arguments = convention.arguments.items() if convention else ()
            numbers = [
                f"{name} = {readable(value, 3)}" for name, value in arguments if isinstance(value, float)
            ]
            box.setText(
                ", ".join(numbers) or convention.function
                if convention
                else "It has no such model." * bool(fit)
            )
            box.setCursorPosition(0)


def _keep_form(store: Store) -> QWidget:
    form = Form(store)
    form.check(
        "Keep the selected terms",
        lambda document: document.fit.keep is not None,
        set_keep,
        can_keep,
        "Refit without a penalty on the terms that have a weight at this λ.",
    )
    form.whole_number(
        "Top",
        0,
        MAX_TERMS,
        lambda document: document.fit.keep or 0,
        lambda document, most: edits.set_fit(document, keep=most),
        lambda document: document.fit.keep is not None,
        "Keep only this many of them: those with the largest weights on the penalised scale.",
    ).setSpecialValueText("all of them")
    return form
