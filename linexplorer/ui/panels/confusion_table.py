"""The confusion matrix, with precision, recall and F1. A click on a cell selects its rows."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QVBoxLayout

from linexplorer.analysis.judged import On, Tally, tally
from linexplorer.analysis.statistics import STATISTICS, Statistic
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.cells import Cell
from linexplorer.ui.widgets.paced import PacedWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label
from linexplorer.ui.widgets.text_table import TextTable, figure_cell

_COUNT = Statistic(
    "", "The rows of this actual class that got this prediction. Click, or press Enter, to select them."
)
_RATES = {
    "precision": Statistic(
        "Precision", "Of the rows predicted to be in the class, the share that are.", ".3f"
    ),
    "recall": Statistic("Recall", "Of the class's rows, the share that are predicted to be in it.", ".3f"),
    "f1": Statistic("F1", "The harmonic mean of precision and recall.", ".3f"),
}


class ConfusionTable(PacedWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.table, self.caption = TextTable("confusion matrix"), plain_label()
        self._on: On = "training"
        self._tally: Tally | None = None
        self.caption.setContentsMargins(6, 2, 6, 2)
        self.caption.setMinimumWidth(1)
        self.table.clicked.connect(self._select)
        self.table.activated.connect(self._select)
        column = having(QVBoxLayout(self), spacing=0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.table, 1)
        column.addWidget(self.caption)

    def score_on(self, on: On) -> None:
        if on != self._on:
            self._on = on
            self.stop()
            self.update_now()

    def refresh(self) -> None:
        results, on = self.store.results, self._on
        if results.fit is not None and not results.fit.n_classes:
            self.stop()
            return
        self.catch_up(
            "Confusion matrix",
            lambda cache, progress: tally(results, results.fits[0], on, cache, progress),
            self._list,
        )

    def say(self, message: str) -> None:
        self._tally = None
        self.table.show_rows([], [])
        self.caption.setText(message)

    def _list(self, counted: Tally) -> None:
        self._tally, matrix, classes = counted, counted.confusion, counted.classes
        headings = [
            Cell("Actual", tip="Each row is an actual class, and each column a predicted one."),
            *(Cell(f"→ {label}", number=True, tip=f"Predicted to be {label}.") for label in classes),
            *(Cell(rate.title, number=True, tip=rate.meaning) for rate in _RATES.values()),
        ]

        def cell(row: int, column: int) -> Cell:
            if column == 0:
                return Cell(classes[row])
            if column <= len(classes):
                count, right = matrix.counts[row, column - 1], column - 1 == row
                return figure_cell(_COUNT, count, strong=right)._replace(tinted=right, muted=not count)
            name = list(_RATES)[column - len(classes) - 1]
            return figure_cell(_RATES[name], getattr(matrix, name)[row])

        self.table.show_cells(headings, len(classes), cell)
        weighted = ", weighted" * (counted.judged.weights is not None)
        self.caption.setText(
            f"Accuracy {STATISTICS['accuracy'].text(matrix.accuracy)} on {counted.judged.caption}{weighted}"
        )

    def _select(self, index: QModelIndex) -> None:
        if counted := self._tally:
            predicted = index.column() - 1 if 1 <= index.column() <= len(counted.classes) else None
            rows = counted.rows_in(index.row(), predicted)
            self.store.select(rows[rows < self.store.table.n_rows])
