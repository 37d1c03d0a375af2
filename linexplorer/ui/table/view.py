"""The table's mouse and keys. The selection is the store's mask, as Qt's own is too slow for a large one."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from linexplorer.analysis import edits
from linexplorer.analysis.results import Results
from linexplorer.data.rowset import RowSet
from linexplorer.ui.clipboard import copy_cells
from linexplorer.ui.store import Store
from linexplorer.ui.table.model import FLAG, RowsModel, exact_texts, fields_of
from linexplorer.ui.widgets.cells import HEADER_STYLE, PADDING, CellDelegate, Index
from linexplorer.ui.widgets.properties import having

_MEASURED_COLUMNS = 60
_MEASURED_ROWS = 12
_Modifier = Qt.KeyboardModifier


class _EditingDelegate(CellDelegate):
    """An editor keeps the cell that it was opened on, though the rows are sorted again under it."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model, editor = index.model(), QLineEdit(parent)
        assert isinstance(model, RowsModel)
        editor.setProperty("row", int(model.order[index.row()]))
        editor.setProperty("column", model.fields[index.column()].title)
        return editor

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(model, RowsModel) and isinstance(editor, QLineEdit)
        model.set_cell(editor.property("row"), editor.property("column"), editor.text())


class RowsView(QTableView):
    def __init__(self, store: Store) -> None:
        super().__init__()
        having(
            self,
            objectName="table",
            accessibleName="Data",
            wordWrap=False,
            tabKeyNavigation=False,
            showGrid=False,
        )
        self.store = store
        self.rows = RowsModel(store, self)
        self.setModel(self.rows)
        self.setItemDelegate(_EditingDelegate(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setEditTriggers(
            QAbstractItemView.EditTrigger.DoubleClicked | QAbstractItemView.EditTrigger.EditKeyPressed
        )
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.horizontalHeader().setStyleSheet(HEADER_STYLE)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultSectionSize(110)
        self._anchor = 0
        self._selecting = False
        self.rows.modelReset.connect(self._size_columns)
        store.selection_changed.connect(self._show_selection)

    def repaint_results(self) -> None:
        places = [place for place, field in enumerate(self.rows.fields[:120]) if field.value]
        if places:
            left = self.columnViewportPosition(places[0])
            width = self.columnViewportPosition(places[-1]) + self.columnWidth(places[-1]) - left
            self.viewport().update(left, 0, width, self.viewport().height())

    def selectAll(self) -> None:
        self._select(0, self.rows.rowCount() - 1, "replace")

    def selectRow(self, row: int) -> None:
        self._select(row, row, "replace")

    def copy(self) -> None:
        """The selected rows, or all, at full precision; in the order shown, if the table is in sight."""

        def start(results: Results) -> None:
            fields, selection = fields_of(results), self.store.selection
            rows = (
                self.rows.order if self.rows.results is results else np.flatnonzero(results.rows.shown.mask)
            )
            rows = rows if selection is None else rows[selection[rows]]

            def texts(run: slice) -> Iterable[Iterable[str]]:
                return zip(*(exact_texts(field, results, rows[run]) for field in fields), strict=True)

            copy_cells(self.store, [field.title for field in fields], len(rows), texts)

        self.store.when_current(start)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        if not index.isValid():
            return
        if event.button() != Qt.MouseButton.LeftButton:
            if not self.rows.cell(index.row(), 0).selected:
                self.selectRow(index.row())
        elif index.column() == FLAG:
            self._toggle_flag(index)
        else:
            self._move_to(index.row(), event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        on_flag = self.indexAt(event.position().toPoint()).column() == FLAG
        self.mousePressEvent(event) if on_flag else super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(int(np.clip(event.position().y(), 0, self.viewport().height() - 1)))
        current = self.currentIndex()
        if (
            event.buttons() & Qt.MouseButton.LeftButton
            and row not in (-1, current.row())
            and current.column() != FLAG
        ):
            self.setCurrentIndex(current.siblingAtRow(row))
            self._move_to(row, event.modifiers() | _Modifier.ShiftModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() == Qt.Key.Key_Space and before.isValid():
            self._toggle_flag(before) if before.column() == FLAG else self._select(
                before.row(), before.row(), "toggle"
            )
            return
        super().keyPressEvent(event)
        row = self.currentIndex().row()
        if row not in (before.row(), -1) and event.modifiers() != _Modifier.ControlModifier:
            self._move_to(row, event.modifiers() & _Modifier.ShiftModifier)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every row, on the UI thread."""

    def _move_to(self, row: int, modifiers: Qt.KeyboardModifier) -> None:
        adding = bool(modifiers & _Modifier.ControlModifier)
        if modifiers & _Modifier.ShiftModifier:
            self._select(min(row, self._anchor), max(row, self._anchor), "add" if adding else "replace")
        else:
            self._anchor = row
            self._select(row, row, "toggle" if adding else "replace")

    def _select(self, first: int, last: int, how: str) -> None:
        whole = last - first + 1 == self.rows.rowCount()
        self._selecting = True
        self.store.select(
            self.rows.results.rows.shown.mask if whole else self.rows.order[first : last + 1], how
        )
        self._selecting = False

    def _toggle_flag(self, index: QModelIndex) -> None:
        row, results = int(self.rows.order[index.row()]), self.rows.results
        if results.rows.flagged.mask[row]:
            self.store.edit_rows(
                "Unflag 1 row", lambda document: edits.unflag(document, results.table, RowSet.of([row]))
            )
        else:
            self.store.edit_rows("Flag 1 row", lambda document: edits.flag(document, RowSet.of([row])))

    def _show_selection(self) -> None:
        """A selection made elsewhere is scrolled into sight."""
        selection, order = self.store.selection, self.rows.order
        if not self.isVisible():
            return
        self.viewport().update()
        if selection is None or self._selecting or self.rows.results.table.n_rows != len(selection):
            return
        top = max(0, self.rowAt(0))
        if not selection[order[top : top + self.viewport().height() // self.rowHeight(0)]].any():
            for start in range(0, len(order), 65_536):
                if (chosen := selection[order[start : start + 65_536]]).any():
                    self.verticalScrollBar().setValue(start + int(chosen.argmax()))
                    return

    def _size_columns(self) -> None:
        metrics, model = self.fontMetrics(), self.rows
        rows = [*range(min(model.rowCount(), _MEASURED_ROWS)), *range(model.rowCount())[-1:]]
        for column, field in enumerate(model.fields[:_MEASURED_COLUMNS]):
            longest = (
                "−8,888,888"
                if field.value
                else max((model.cell(row, column).text for row in rows), key=len, default="")
            )
            width = max(metrics.horizontalAdvance(field.title) + 16, metrics.horizontalAdvance(longest + "8"))
            self.setColumnWidth(column, min(240, width + 2 * PADDING))
