"""The filter on one column: its levels to tick, or its range to drag."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from linexplorer.analysis import filter_edits
from linexplorer.analysis.filter_edits import OPEN
from linexplorer.analysis.overview import Overview, overview_of
from linexplorer.analysis.stored_tables import DATE_SPAN
from linexplorer.data.column import Column, Kind, date_text, number_text
from linexplorer.data.dataset import Dataset
from linexplorer.data.dates import parse_date
from linexplorer.data.kinds import as_category, few_values
from linexplorer.data.shaped import cell_text
from linexplorer.feedback import UserError
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.checklist import Checklist
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.range_slider import RangeSlider
from linexplorer.ui.widgets.text import plain_label, tooltip

MOST_TICKS = 1000
_MOST_TICKED_NUMBERS = 12


@dataclass(frozen=True)
class _Facet:
    """What a column offers to a filter, over the rows that are not deleted."""

    levels: dict[str, int] | None = None
    """With their counts. The empty label stands for gaps."""
    overview: Overview | None = None


def _facet(table: Dataset, name: str, by_levels: bool | None) -> _Facet:
    column, live = table[name], ~table.deleted.mask(table.n_rows)
    if by_levels is None:
        by_levels = not column.is_numeric or few_values(column, _MOST_TICKED_NUMBERS) is not None
    if not by_levels:
        return _Facet(overview=overview_of(column, live))
    if few_values(column, MOST_TICKS) is None:
        return _Facet()
    column = as_category(column)
    gaps, *counts = np.bincount(column.values[live] + 1, minlength=len(column.levels) + 1).tolist()
    pairs = zip((*column.levels, ""), (*counts, gaps), strict=True)
    return _Facet({label: count for label, count in pairs if count})


def _exact(value: float, kind: Kind) -> str:
    if kind == "date":
        return date_text(min(max(value, DATE_SPAN[0]), DATE_SPAN[1]))
    return f"{value:,}".removesuffix(".0") if abs(value) >= 1e4 else number_text(value)


class ColumnFilter(QWidget):
    removed = Signal()

    def __init__(self, store: Store, name: str) -> None:
        super().__init__()
        self._store, self.name = store, name
        self._facet = _Facet()
        self._asked: object = None
        title = having(plain_label(name), styleSheet="font-weight: 600", toolTip=tooltip(name))
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        label = f"Remove the filter on {name}"
        remove = having(
            QToolButton(),
            text="✕",
            autoRaise=True,
            accessibleName=label,
            objectName=label,
            toolTip=tooltip(label),
        )
        self.ticks, self.slider = Checklist(f"Levels of {name}", 6), RangeSlider(f"Range of {name}")
        self.boxes = [
            having(
                QLineEdit(), objectName=f"{name} {end}", accessibleName=f"{name} {end}", placeholderText=end
            )
            for end in ("from", "to")
        ]
        self.note = plain_label(wrap=True, muted=True)
        heading, ends = QHBoxLayout(), QHBoxLayout()
        heading.addWidget(title, 1)
        heading.addWidget(remove)
        layout = having(QVBoxLayout(self), spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(heading)
        layout.addWidget(self.ticks)
        layout.addWidget(self.slider)
        layout.addLayout(ends)
        layout.addWidget(self.note)
        for end, box in enumerate(self.boxes):
            ends.addWidget(box)
            box.editingFinished.connect(partial(self._typed, end))
        remove.clicked.connect(self.removed)
        self.ticks.changed.connect(self._ticked)
        self.slider.moved.connect(self._dragged)
        self.slider.settled.connect(store.end_gesture)
        self._show()

    def refresh(self) -> None:
        store, name = self._store, self.name
        table, document = store.table, store.document
        if self._asked != (asked := (table[name], table.deleted)):
            self._asked = asked
            has_ticks = bool(filter_edits.excluded_levels(document, name))
            by_levels = has_ticks if name in filter_edits.filtered_columns(document) else None
            store.errands.submit(
                id(self), "", lambda *_: _facet(table, name, by_levels), self._accept, self._fail
            )
        self._show()

    def withdraw(self) -> None:
        self._store.errands.withdraw(id(self))

    @property
    def _column(self) -> Column:
        return self._store.table[self.name]

    def _accept(self, facet: _Facet) -> None:
        self._facet = facet
        self.note.setText(
            "" if facet.levels or facet.overview else f"More than {MOST_TICKS:,} labels: use an expression."
        )
        self._show()

    def _fail(self, error: Exception) -> None:
        self._asked = None
        self._store.report(error)

    def _show(self) -> None:
        levels, overview, document = self._facet.levels, self._facet.overview, self._store.document
        self.ticks.setVisible(levels is not None)
        for widget in (self.slider, *self.boxes):
            widget.setVisible(overview is not None)
        if levels is not None:
            excluded = set(filter_edits.excluded_levels(document, self.name))
            self.ticks.show_items(
                [f"{label or '(gaps)'}  ({count:,})" for label, count in levels.items()],
                [place for place, label in enumerate(levels) if label not in excluded],
            )
        if overview is not None:
            self._show_range(overview, filter_edits.range_of(document, self.name))
        self.note.setVisible(bool(self.note.text()))

    def _show_range(self, overview: Overview, ends: tuple[float, float]) -> None:
        summary = overview.summary
        shares = np.interp(ends, overview.edges[[0, -1]], (0, 1)).tolist()
        self.slider.show_range(overview.counts, shares if len(overview.counts) else [0.0, 1.0])
        for box, end, limit in zip(self.boxes, ends, (summary.min, summary.max), strict=True):
            box.setPlaceholderText("" if limit is None else overview.value_text(limit))
            if not box.isModified():
                box.setText("" if end in OPEN else _exact(end, summary.kind))
        gaps = summary.missing * (ends != OPEN)
        self.note.setText(f"Rows with a gap are out too: {gaps:,}." if gaps else "")

    def _ticked(self, places: list[int]) -> None:
        ticked = set(places)
        excluded = [label for place, label in enumerate(self._facet.levels or ()) if place not in ticked]
        self._store.edit(
            f"Filter {self.name}", lambda document: filter_edits.exclude_levels(document, self.name, excluded)
        )

    def _dragged(self, end: int, share: float) -> None:
        overview = self._facet.overview
        if overview is None or not len(overview.counts):
            return
        low, high = overview.edges[[0, -1]].tolist()
        # Rounded to about a pixel's worth, so that the box shows the very number that filters.
        digits = 2 - math.floor(math.log10(high / 2 - low / 2))
        if overview.summary.kind == "date" and high - low > 20:
            digits = 0
        value = round(low * (1 - share) + high * share, digits)
        self._set_end(end, OPEN[end] if share == end else value, f"range {end} {self.name}")

    def _typed(self, end: int) -> None:
        box = self.boxes[end]
        if not box.isModified():
            return
        box.setModified(False)
        try:
            text = cell_text(self._column, box.text())
            value = (parse_date if self._column.kind == "date" else float)(text) if text else OPEN[end]
        except UserError as error:
            self._store.report(error)
        else:
            self._set_end(end, min(max(value, OPEN[0]), OPEN[1]))
        self._show()

    def _set_end(self, end: int, value: float, gesture: str = "") -> None:
        low, high = filter_edits.range_of(self._store.document, self.name)
        ends = (min(low, value), value) if end else (value, max(high, value))
        self._store.edit(
            f"Filter {self.name}", lambda document: filter_edits.set_range(document, self.name, ends), gesture
        )
