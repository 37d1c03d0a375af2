"""The Compare tab: the active, pinned and overlaid fits, on the same rows and folds."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QVBoxLayout, QWidget

from linexplorer.analysis import pins
from linexplorer.analysis.comparison import Compared, compare
from linexplorer.analysis.document import Document
from linexplorer.analysis.fitting import fit_label
from linexplorer.ui.commands import comparing
from linexplorer.ui.panels.compare_table import DRAW_COLUMN, comparison_cells, comparison_note
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.paced import PacedWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.side_panel import SidePanel, side_by_side, titled_button
from linexplorer.ui.widgets.text import plain_label
from linexplorer.ui.widgets.text_table import TextTable


class CompareTab(PacedWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._place = 0
        self._listed: object = None
        self.table, self.note = TextTable("comparison"), plain_label(muted=True, wrap=True)
        self.note.setContentsMargins(8, 2, 8, 2)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.selectionModel().currentRowChanged.connect(lambda index: self._choose(index.row()))
        self.table.clicked.connect(self._clicked)
        self.name = having(QLineEdit(), objectName="Fit name", accessibleName="Fit name", maxLength=120)
        self.name.editingFinished.connect(self._rename)
        self.drawn = having(QCheckBox("Draw it on the plot"), objectName="Draw it", accessibleName="Draw it")
        self.drawn.clicked.connect(lambda: self._on_chosen(comparing.toggle_drawn))
        buttons = (
            titled_button("Make active", "Work on this fit.", lambda: self._on_chosen(comparing.make_active)),
            titled_button(
                "Remove", "Take this fit out of the list.", lambda: self._on_chosen(comparing.remove)
            ),
        )
        pair = side_by_side(QWidget(), *((button, 1) for button in buttons), spacing=4)
        self._for_chosen = (self.name, self.drawn, pair)
        pin = titled_button(
            "Pin this fit", "Keep the active fit as it is, to compare others with.", self._pin
        )
        listing = QWidget()
        column = having(QVBoxLayout(listing), spacing=0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.table, 1)
        column.addWidget(self.note)
        side_by_side(self, (SidePanel(11, pin, *self._for_chosen), 0), (listing, 1))

    def start_renaming(self, place: int) -> None:
        self.table.selectRow(place)
        self._choose(place)
        self.name.setFocus()
        self.name.selectAll()

    def refresh(self) -> None:
        results = self.store.results
        document = results.document
        listed = (document.fits[1:], results.fit and results.fit.solver, document.search)
        if listed != self._listed:
            self._listed = listed
            self.stop()
            self._list(document, ())
        self.catch_up(
            "Comparing",
            lambda cache, progress: compare(results, cache, progress),
            lambda compared: self._list(document, compared),
        )

    def say(self, message: str) -> None:
        self._list(self.store.results.document, ())
        self.note.setText(message)

    def _list(self, document: Document, compared: Sequence[Compared]) -> None:
        place = min(self._place, len(document.fits) - 1)
        self.table.show_rows(*comparison_cells(document, compared))
        if place and self.table.currentIndex().row() != place:
            self.table.selectRow(place)
        self._choose(place)
        self.note.setText(comparison_note(document, compared) if compared else "")

    def _choose(self, place: int) -> None:
        fits = self.store.document.fits
        if not 0 <= place < len(fits):
            return
        self._place = place
        for control in self._for_chosen:
            control.setVisible(place > 0)
        self.drawn.setChecked(fits[place].drawn)
        if not self.name.isModified() and self.name.text() != (label := fit_label(fits[place])):
            self.name.setText(label)
            self.name.setCursorPosition(0)

    def _pin(self) -> None:
        if comparing.pin(self.store):
            self._place = len(self.store.document.fits) - 1

    def _on_chosen(self, act: Callable[[Store, int], object]) -> None:
        # While the list is a step behind the document, its places may mean other fits.
        fits = self.store.document.fits
        if 0 < self._place < len(fits) == len(self.store.results.document.fits):
            act(self.store, self._place)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == DRAW_COLUMN:
            self._on_chosen(comparing.toggle_drawn)

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            name = " ".join(self.name.text().split())
            self._on_chosen(
                lambda store, place: store.edit(
                    "Rename Fit", lambda document: pins.change(document, place, name=name)
                )
            )
