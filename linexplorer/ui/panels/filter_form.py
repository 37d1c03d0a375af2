"""The folded controls that take rows out of the analysis."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QVBoxLayout, QWidget

from linexplorer.analysis import edits, filter_edits
from linexplorer.analysis.document import Document
from linexplorer.analysis.formatting import counted
from linexplorer.ui.panels.column_choices import choices_of
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.form import Form
from linexplorer.ui.widgets.properties import having

if TYPE_CHECKING:
    from linexplorer.ui.panels.column_filter import ColumnFilter


class FilterForm(Form):
    """A column's controls stay until they are removed, also while they stop no row."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.filters: dict[str, ColumnFilter] = {}
        self._opened: dict[str, None] = {}
        self.condition(
            "Keep rows where",
            lambda document: document.filter.expression,
            lambda document, text: edits.set_filter(document, expression=text),
        )
        chooser = Chooser("Filter by", searchable=True)
        chooser.chosen.connect(self.open_column)
        self.add(
            "By",
            chooser,
            lambda _: chooser.show_choice(choices_of(store.table).any_or_none, ""),
            tip="Choose a column, then tick its levels or drag its range.",
        )
        holder = QWidget()
        self._columns = having(QVBoxLayout(holder), spacing=4)
        self._columns.setContentsMargins(0, 0, 0, 0)
        self.add("", holder, self._show_columns)
        self._unhide = self.button(
            "Show hidden rows",
            lambda: store.edit("Show Hidden Rows", filter_edits.show_hidden),
            lambda document: bool(document.filter.hidden),
        )
        self.button("Clear filter", self.clear, filter_edits.is_filtered)
        store.opened.connect(self._opened.clear)

    def refresh(self) -> None:
        super().refresh()
        self._unhide.setText(f"Show {counted(len(self.store.document.filter.hidden), 'hidden row')}")

    def open_column(self, name: str) -> None:
        self._opened[name] = None
        self.update_now()

    def clear(self) -> None:
        self._opened.clear()
        self.store.edit("Clear Filter", filter_edits.clear_filter)

    def _remove(self, name: str) -> None:
        self._opened.pop(name, None)
        self.store.edit(f"Remove Filter on {name}", lambda document: filter_edits.unfilter(document, name))
        self.update_now()

    def _show_columns(self, document: Document) -> None:
        self._opened.update(dict.fromkeys(filter_edits.filtered_columns(document)))
        names = [name for name in self._opened if name in self.store.table]
        for name in self.filters.keys() - names:
            gone = self.filters.pop(name)
            gone.withdraw()
            gone.hide()
            gone.deleteLater()
        for name in names:
            if name not in self.filters:
                from linexplorer.ui.panels.column_filter import ColumnFilter

                self.filters[name] = ColumnFilter(self.store, name)
                self.filters[name].removed.connect(partial(self._remove, name))
                self._columns.addWidget(self.filters[name])
            self.filters[name].refresh()


def filter_form(store: Store) -> Form:
    return FilterForm(store)
