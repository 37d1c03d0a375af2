"""The rows of the table and their results, as a model that computes only what is looked at."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QObject, Qt

from linexplorer.analysis.formatting import readable, readable_cell
from linexplorer.analysis.results import Results
from linexplorer.analysis.row_values import RowValue, row_values
from linexplorer.analysis.table_edits import set_cells
from linexplorer.arrays import Floats, Ints
from linexplorer.data.column import Column, number_text
from linexplorer.data.kinds import sort_keys
from linexplorer.feedback import Progress
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell, CellModel, Index

ROW, FLAG = 0, 1
_PAGE = 32


@dataclass(frozen=True)
class Field:
    """A column of the view: the row's number, its flag, a column of the table, or one of results."""

    key: tuple[str, str]
    title: str
    tip: str = ""
    column: Column | None = None
    value: RowValue | None = None

    @property
    def is_number(self) -> bool:
        return self.column.is_numeric if self.column else not (self.value and self.value.labels)

    def keys(self, results: Results, rows: Ints, progress: Progress) -> Floats:
        """What sorting goes by. NaN goes last."""
        if self.value:
            return self.value.at(rows, progress)
        if self.column:
            return sort_keys(self.column)[rows]
        return np.asarray(rows if self.key[1] == "row" else ~results.rows.flagged.mask[rows], float)

    def result_text(self, value: float, form: Callable[[float], str]) -> str:
        return (
            self.value.labels[int(value)] if self.value and self.value.labels and value >= 0 else form(value)
        )


def fields_of(results: Results) -> list[Field]:
    """The axes first, then the results, the other predictors and the rest."""
    document, table = results.document, results.table
    formulas = {formula.name: f"= {formula.expression}" for formula in document.shaping.formulas}
    axes = [
        name
        for name in dict.fromkeys((document.display.label, document.x, document.y, document.class_))
        if name
    ]
    others = [
        name for name in dict.fromkeys((*document.extra, *formulas, *table.by_name)) if name not in axes
    ]

    def own(names: list[str]) -> list[Field]:
        return [Field(("column", name), name, formulas.get(name, ""), table[name]) for name in names]

    return [
        Field(("", "row"), "Row", "The row's place in the file, from 1."),
        Field(("", "flag"), "Flag", "A flagged row stays on the plot, and is left out of the main fit."),
        *own(axes),
        *result_fields(results),
        *own(others),
    ]


def result_fields(results: Results) -> list[Field]:
    if results.document.display.hide_fit:
        return []
    return [
        Field(("result", value.name), value.title, value.meaning, value=value)
        for value in row_values(results)
    ]


class RowsModel(CellModel):
    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.store = store
        self.results = store.results
        self.fields: list[Field] = []
        self.order: Ints = np.empty(0, int)
        """The table row at each place in the view."""
        self.catching_up: tuple[str, str] | None = None
        """The key of the field whose sort order is behind."""
        self._layout: object = None
        self._pages: dict[tuple[int, int], Floats] = {}

    def show_results(self, results: Results) -> bool:
        """Returns whether the columns or the rows changed, and not only the results in them."""
        before, self.results = self.results, results
        document, values = results.document, result_fields(results)
        self._pages.clear()
        layout = (
            results.table,
            results.rows.shown,
            document.variables(),
            document.y,
            document.display.label,
            [value.title for value in values],
        )
        if layout == self._layout:
            first = next((place for place, field in enumerate(self.fields) if field.value), 0)
            self.fields[first : first + len(values)] = values
            return False
        self._layout = layout
        fields, order = fields_of(results), self.order
        same_rows = len(order) == results.rows.shown.count and (
            before.rows.shown is results.rows.shown
            or np.array_equal(before.rows.shown.mask, results.rows.shown.mask)
        )
        if same_rows and [field.key for field in fields] == [field.key for field in self.fields]:
            self.fields = fields  # an edited cell must not cost the view its place
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(fields) - 1)
            return True
        self.beginResetModel()
        self.fields, self.order = fields, order if same_rows else np.flatnonzero(results.rows.shown.mask)
        self.endResetModel()
        return True

    def set_order(self, order: Ints) -> None:
        self.order = order
        self._pages.clear()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.fields)

    def heading(self, column: int) -> Cell:
        field = self.fields[column]
        title = f"{field.title} (updating)" if field.key == self.catching_up else field.title
        return Cell(title, number=field.is_number, tip=field.tip or field.title)

    def cell(self, row: int, column: int) -> Cell:
        field, at, selection = self.fields[column], int(self.order[row]), self.store.selection
        selected = selection is not None and at < len(selection) and bool(selection[at])
        if field.column:
            return Cell(readable_cell(field.column, at), None, field.column.is_numeric, selected=selected)
        if field.value:
            page = (column, row // _PAGE)
            if page not in self._pages:
                self._pages[page] = field.value.compute(self.order[page[1] * _PAGE :][:_PAGE])
            text = field.result_text(float(self._pages[page][row % _PAGE]), readable)
            return Cell(text, None, field.is_number, tinted=True, selected=selected)
        if column == ROW:
            return Cell(f"{at + 1:,}", number=True, muted=True, selected=selected)
        flagged = bool(self.results.rows.flagged.mask[at])
        return Cell(
            tip=self.results.document.flag_reason(at) if flagged else "", selected=selected, ticked=flagged
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.EditRole and (column := self.fields[index.column()].column):
            return column.text(int(self.order[index.row()]))
        return super().data(index, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        field = self.fields[index.column()] if index.isValid() else None
        editable = field is not None and field.column is not None and not field.tip
        return Qt.ItemFlag.ItemIsEnabled | (
            Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags
        )

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        row, name = int(self.order[index.row()]), self.fields[index.column()].title
        return role == Qt.ItemDataRole.EditRole and self.set_cell(row, name, str(value))

    def set_cell(self, row: int, name: str, text: str) -> bool:
        table = self.results.table
        if text == table[name].text(row):
            return False
        return self.store.edit_rows(
            f"Edit Row {row + 1:,}", lambda document: set_cells(document, table, row, {name: text})
        )


def exact_texts(field: Field, results: Results, rows: Ints) -> list[str]:
    """A field's cells as they are copied."""
    if field.column:
        return [field.column.text(row) for row in rows]
    if field.value:
        return [field.result_text(value, number_text) for value in field.value.compute(rows)]
    return list(map(str, rows + 1 if field.key[1] == "row" else results.rows.flagged.mask[rows].astype(int)))
