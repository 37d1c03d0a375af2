"""The list of columns. Only those in sight are summarised, so its cost does not grow with their number."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, QTimer, Signal
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionViewItem

from linexplorer.analysis.overview import Overview, overview_of
from linexplorer.analysis.relations import MEANINGS, Relation
from linexplorer.analysis.rows import Subset
from linexplorer.data.column import Column
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.bars import paint_bars
from linexplorer.ui.widgets.cells import HEADER_STYLE, Cell, CellDelegate, Index
from linexplorer.ui.widgets.text_table import TextTable

_HEADINGS = (
    Cell("Column"),
    Cell("Kind"),
    Cell("Gaps", number=True, tip="How many of the rows that pass the filter have no value."),
    Cell("Histogram"),
    Cell(
        "Relation", number=True, tip="How closely it goes with the target, from 0 to 1: r, η or Cramér's V."
    ),
    Cell("Summary", tip="The range and mean, or the labels, of the rows that pass the filter."),
)
_NAME, _KIND, _GAPS, _HISTOGRAM, _RELATION, _SUMMARY = range(6)
_WIDTHS_IN_DIGITS = (22, 9, 7, 11, 9)


class ColumnList(TextTable):
    chosen = Signal()
    summarised = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__("column list")
        self._store = store
        self.columns: list[Column] = []
        self.relations: Mapping[str, Relation] | None = None
        self._rows: Subset | None = None
        self._known: dict[Column, Overview] = {}
        self._is_waiting = False
        self.setSelectionBehavior(TextTable.SelectionBehavior.SelectRows)
        self.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.setItemDelegateForColumn(_HISTOGRAM, _HistogramDelegate(self))
        self.horizontalHeader().setStyleSheet(HEADER_STYLE)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.selectionModel().currentRowChanged.connect(self.chosen)
        self._look = QTimer(self, interval=0, singleShot=True)
        self._look.timeout.connect(self.summarise_visible)
        self.verticalScrollBar().valueChanged.connect(self.summarise_visible)
        self.verticalScrollBar().rangeChanged.connect(lambda: self._look.start())

    @property
    def current(self) -> Column | None:
        row = self.currentIndex().row()
        return self.columns[row] if 0 <= row < len(self.columns) else None

    def overview(self, column: Column) -> Overview | None:
        return self._known.get(column)

    def show_columns(self, columns: list[Column], current: str) -> None:
        rows, table = self._store.results.rows.shown, self._store.table
        if rows is not self._rows:
            self._rows, self._known = rows, {}
        self._known = {
            column: known for column, known in self._known.items() if table.by_name.get(column.name) is column
        }
        moved = self.current is None or [column.name for column in columns] != [
            column.name for column in self.columns
        ]
        self.columns = columns
        self.show_cells(_HEADINGS, len(columns), self._cell)
        place = next((place for place, column in enumerate(columns) if column.name == current), 0)
        if columns and (moved or place != self.currentIndex().row()):
            self.setCurrentIndex(self.model().index(place, _NAME))
            self.updateGeometries()  # or a new last row is past the end of the scroll bar
            self.scrollTo(self.currentIndex())
        self.summarise_visible()

    def summarise_visible(self) -> None:
        """One job at a time, each for the first columns in sight that still lack an overview."""
        rows, top = self._rows, max(self.rowAt(0), 0)
        in_sight = self.columns[
            top : top + self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        ]
        wanted = [
            column
            for column in dict.fromkeys([self.current, *in_sight])
            if column and column not in self._known
        ]
        if self._is_waiting or rows is None or not wanted or not self.isVisible():
            return
        wanted = wanted[: max(1, 1_000_000 // max(len(rows.mask), 1))]

        def done(found: dict[Column, Overview]) -> None:
            self._is_waiting = False
            if rows is self._rows:
                self._known |= found
                self.viewport().update()
                self.summarised.emit()
            self.summarise_visible()

        def fail(error: Exception) -> None:
            self._is_waiting = False
            self._store.report(error)

        self._is_waiting = True
        self._store.errands.submit(
            id(self),
            "Summarising",
            lambda *_: {column: overview_of(column, rows.mask) for column in wanted},
            done,
            fail,
        )

    def keyboardSearch(self, search: str) -> None:
        """Letters are the window's shortcuts, and the search box does this better."""

    def _measure(self) -> None:
        """Widths are fixed, as most cells are filled in later."""
        if not any(self._widths):
            self._widths = [
                digits * self.fontMetrics().horizontalAdvance("8") - 8 for digits in _WIDTHS_IN_DIGITS
            ]
            self._apply_widths()

    def _cell(self, row: int, place: int) -> Cell:
        column, document = self.columns[row], self._store.results.document
        overview = self._known.get(column)
        if place == _NAME:
            formula = next(
                (f"= {own.expression}" for own in document.shaping.formulas if own.name == column.name), ""
            )
            return Cell(
                column.name, tip=formula, strong=column.name in (document.x, document.y, document.class_)
            )
        if place == _KIND:
            return Cell(column.kind, muted=True)
        if place == _RELATION:
            if found := (self.relations or {}).get(column.name):
                text = f"{found.symbol} {found.value:.2f}".replace("-", "−")
                return Cell(text, repr(found.value), number=True, tip=MEANINGS[found.symbol])
            is_target = column.name == document.variables().target
            return Cell("target" if is_target else "…" * (self.relations is None), number=True, muted=True)
        if overview is None or place == _HISTOGRAM:
            return Cell("…" * (place == _SUMMARY), muted=True)
        gaps = overview.summary.missing
        return (
            Cell(f"{gaps:,}", str(gaps), number=True, muted=not gaps)
            if place == _GAPS
            else Cell(overview.text)
        )


class _HistogramDelegate(CellDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        view = self.parent()
        assert isinstance(view, ColumnList)
        if overview := view.overview(view.columns[index.row()]):
            is_selected = option.state & QStyle.StateFlag.State_Selected
            role = QPalette.ColorRole.HighlightedText if is_selected else QPalette.ColorRole.Highlight
            colour = option.palette.color(QPalette.ColorGroup.Active, role)
            paint_bars(painter, QRectF(option.rect).adjusted(6, 3, -6, -2), overview.counts, colour)
