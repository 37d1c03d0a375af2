"""A read-only table of figures, which copies at full precision."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from linexplorer.analysis.statistics import Statistic
from linexplorer.data.column import number_text
from linexplorer.ui.clipboard import Texts
from linexplorer.ui.widgets.cells import HEADER_STYLE, PADDING, Cell, CellDelegate, CellModel, Index
from linexplorer.ui.widgets.properties import having

_MEASURED_ROWS = 40


def figure_cell(statistic: Statistic, value: float | None, strong: bool = False) -> Cell:
    exact = "" if value is None else number_text(value)
    return Cell(statistic.text(value), exact, number=True, tip=statistic.meaning, strong=strong)


class _Model(CellModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.headings: Sequence[Cell] = ()
        self.n_rows = 0
        self.cell_at: Callable[[int, int], Cell] = lambda row, column: Cell()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return self.n_rows

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.headings)

    def cell(self, row: int, column: int) -> Cell:
        return self.cell_at(row, column)

    def heading(self, column: int) -> Cell:
        return self.headings[column]


class TextTable(QTableView):
    """`snug` takes just the height of its rows and the width that it is given, for use inside a panel."""

    def __init__(self, name: str, snug: bool = False) -> None:
        super().__init__()
        having(
            self, accessibleName=name, objectName=name, showGrid=False, wordWrap=False, tabKeyNavigation=False
        )
        self._snug = snug
        self._model = _Model(self)
        self._widths: list[int] = []
        self.setModel(self._model)
        self.setItemDelegate(CellDelegate(self))
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.horizontalHeader().setStyleSheet(HEADER_STYLE)
        self.horizontalHeader().setHighlightSections(False)
        if snug:
            self.setFrameShape(QFrame.Shape.NoFrame)
            self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_rows(self, headings: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> None:
        """Short rows end in blanks."""
        self.show_cells(
            headings, len(rows), lambda row, column: rows[row][column] if column < len(rows[row]) else Cell()
        )

    def show_cells(self, headings: Sequence[Cell], n_rows: int, cell_at: Callable[[int, int], Cell]) -> None:
        model = self._model
        reshaped = headings != model.headings or n_rows != model.n_rows
        if reshaped:
            model.beginResetModel()
        model.headings, model.n_rows, model.cell_at = headings, n_rows, cell_at
        if reshaped:
            model.endResetModel()
            self._widths = [0] * len(headings)
            self.horizontalHeader().setVisible(any(heading.text for heading in headings))
            if self._snug:
                header = (
                    0 if self.horizontalHeader().isHidden() else self.horizontalHeader().sizeHint().height()
                )
                self.setFixedHeight(header + n_rows * self.verticalHeader().defaultSectionSize())
        self._measure()
        self.viewport().update()

    def texts(self) -> list[list[str]]:
        model = self._model
        return [
            [model.cell(row, column).text for column in range(len(model.headings))]
            for row in range(model.n_rows)
        ]

    def copied(self) -> tuple[list[str], int, Texts]:
        """The selected rows, or all of them, as `copy_cells` takes them."""
        model, spans = self._model, self.selectionModel().selection().toList()
        rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)}) or range(
            model.n_rows
        )
        cell_at, columns = model.cell_at, range(len(model.headings))

        def texts(run: slice) -> list[list[str]]:
            return [[cell_at(row, column).full_text for column in columns] for row in rows[run]]

        return [heading.full_text for heading in model.headings], len(rows), texts

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._apply_widths()

    def _measure(self) -> None:
        """Columns only grow, so that they don't tremble during a drag."""
        model, metrics = self._model, self.fontMetrics()
        widths = []
        for column, heading in enumerate(model.headings):
            texts = [model.cell(row, column).text for row in range(min(model.n_rows, _MEASURED_ROWS))]
            longest = max((*texts, *heading.text.split("\n")), key=len)
            widths.append(
                max(
                    self._widths[column],
                    min(320, int(1.12 * metrics.horizontalAdvance(longest)) + 2 * PADDING + 2),
                )
            )
        if widths != self._widths:
            self._widths = widths
            self._apply_widths()

    def _apply_widths(self) -> None:
        widths = list(self._widths)
        if self._snug and widths:
            widths[0] = max(40, self.viewport().width() - sum(widths[1:]))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
