"""The Data tab: the table, kept in step with the results and sorted off the UI thread."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout

from linexplorer.analysis.cache import Cache
from linexplorer.arrays import Ints
from linexplorer.feedback import Progress
from linexplorer.ui.store import Store
from linexplorer.ui.table.model import FLAG, ROW
from linexplorer.ui.table.view import RowsView
from linexplorer.ui.widgets.live import LiveWidget

_FILE_ORDER = (("", "row"), Qt.SortOrder.AscendingOrder)


class DataTab(LiveWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.view = RowsView(store)
        self._sort = _FILE_ORDER
        self._sorted_for: object = None
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view)
        header = self.view.horizontalHeader()
        header.setSortIndicator(ROW, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort_by)
        store.opened.connect(self._forget_sort)

    def refresh(self) -> None:
        model, results = self.view.rows, self.store.results
        flags_changed = model.results.rows is not results.rows
        if reshaped := model.show_results(results):
            self._show_sort_indicator()
        if reshaped or flags_changed:
            self.view.viewport().update()
        else:
            self.view.repaint_results()
        self._bring_order_up_to_date()

    def _forget_sort(self) -> None:
        self._sort = _FILE_ORDER
        self.view.scrollToTop()
        self.view.horizontalScrollBar().setValue(0)

    def _place(self) -> int:
        return next(
            (place for place, field in enumerate(self.view.rows.fields) if field.key == self._sort[0]), ROW
        )

    def _show_sort_indicator(self) -> None:
        self.view.horizontalHeader().setSortIndicator(self._place(), self._sort[1])

    def _sort_by(self, place: int, direction: Qt.SortOrder) -> None:
        fields = self.view.rows.fields
        if 0 <= place < len(fields) and (place, direction) != (self._place(), self._sort[1]):
            self._sort = (fields[place].key, direction)
            self._bring_order_up_to_date()
            self.view.scrollToTop()

    def _bring_order_up_to_date(self) -> None:
        model, place = self.view.rows, self._place()
        results, field, descending = (
            model.results,
            model.fields[place],
            self._sort[1] == Qt.SortOrder.DescendingOrder,
        )
        source = results if field.value else results.rows.flagged if place == FLAG else field.column
        wanted = (results.rows.shown, field.key, descending, source)
        if wanted == self._sorted_for:
            return
        same_sort = isinstance(self._sorted_for, tuple) and self._sorted_for[:3] == wanted[:3]
        self._sorted_for = wanted

        def sort(cache: Cache, progress: Progress) -> Ints:
            rows = np.flatnonzero(results.rows.shown.mask)
            if place == ROW:
                return rows[::-1] if descending else rows
            keys = field.keys(results, rows, progress)
            return rows[np.argsort(-keys if descending else keys, kind="stable")]

        def finish(order: Ints | None) -> None:
            if order is not None and model.results.rows.shown is results.rows.shown:
                model.set_order(order)
                self.view.viewport().update()
            if wanted == self._sorted_for:
                self._mark(None)

        def fail(error: Exception) -> None:
            finish(None)
            # The heading must not claim an order that never came.
            self._sort, self._sorted_for = _FILE_ORDER, None
            self._show_sort_indicator()
            self._bring_order_up_to_date()
            self.store.report(error)

        self._mark(field.key if place != ROW and len(model.order) > 100_000 else None)
        self.store.errands.submit("sort", "Sorting", sort, finish, fail, interrupt=not same_sort)

    def _mark(self, key: tuple[str, str] | None) -> None:
        if key != self.view.rows.catching_up:
            self.view.rows.catching_up = key
            self.view.horizontalHeader().viewport().update()
