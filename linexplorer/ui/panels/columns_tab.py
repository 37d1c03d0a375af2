"""The Columns tab: every column at a glance, ranked by its relation to the target, and one in detail."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QToolButton, QVBoxLayout

from linexplorer.analysis.relations import Relation, ranked_columns
from linexplorer.ui import column_actions
from linexplorer.ui.panels.column_detail import ColumnDetail
from linexplorer.ui.panels.column_list import ColumnList
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having


class ColumnsTab(LiveWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._ranked_for: object = None
        self._listed_for: object = None
        self._wanted = ""
        """The column to move to, once the table has it."""
        self._formulas: set[str] = set()
        self.list, self.detail = ColumnList(store), ColumnDetail(store)
        self.search = having(
            QLineEdit(),
            objectName="Search columns",
            accessibleName="Search columns",
            placeholderText="Search",
            clearButtonEnabled=True,
        )
        self.ranked = having(
            QCheckBox("By relation"),
            objectName="By relation",
            accessibleName="Order by relation to the target",
            toolTip="List first the columns that go most closely with the target",
        )
        tools = having(QHBoxLayout(), spacing=4)
        tools.setContentsMargins(4, 2, 0, 2)
        tools.addWidget(self.search, 1)
        tools.addWidget(self.ranked)
        for role in ("X", "Y"):
            tools.addWidget(
                _tool(f"On {role}", f"Put this column on the {role} axis", partial(self._use_as, role))
            )
        tools.addWidget(
            _tool(
                "Matrix…", "Show the scatter matrix", lambda: column_actions.show_scatter_matrix(store, self)
            )
        )
        tools.addWidget(
            _tool("Formula…", "Add a formula column", lambda: column_actions.write_formula(store, self))
        )
        left = having(QVBoxLayout(), spacing=0)
        left.addLayout(tools)
        left.addWidget(self.list)
        layout = having(QHBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(left, 4)
        layout.addWidget(self.detail, 3)
        self.setMinimumSize(1, 1)  # or opening the tab could enlarge the window
        self.search.textChanged.connect(self._list)
        self.ranked.toggled.connect(self._reorder)
        self.list.chosen.connect(self._show_current)
        self.list.summarised.connect(self._show_current)
        self.list.activated.connect(lambda: self._use_as("X"))
        self.detail.followed.connect(self._follow)
        store.opened.connect(self.search.clear)
        store.complained.connect(self._show_current)  # a refused kind must not stay in its box

    def refresh(self) -> None:
        results = self.store.results
        document = results.document
        variables = document.variables()
        formulas = {formula.name for formula in document.shaping.formulas}
        if len(added := formulas - self._formulas) == 1:
            self._wanted = added.pop()
        self._formulas = formulas
        if self._ranked_for != (
            basis := (results.table, results.rows.kept, variables.target, variables.classify)
        ):
            self._ranked_for, self.list.relations = basis, None
            self.store.extras.submit(
                id(self),
                "Ranking columns",
                lambda cache, progress: ranked_columns(results, cache, progress),
                self._rank,
                self._fail,
            )
        if self._listed_for != (listed := (basis, results.rows.shown, document.x, document.y)):
            self._listed_for = listed
            self._list()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._listed_for = None
        if self.list.relations is None:
            self._ranked_for = None

    def _rank(self, relations: Mapping[str, Relation]) -> None:
        self.list.relations = relations
        self._list()

    def _fail(self, error: Exception) -> None:
        self._rank({})
        self.store.report(error)

    def _follow(self, name: str) -> None:
        self._wanted = name
        self.search.clear()
        self._list()

    def _reorder(self) -> None:
        self._list()
        if self.list.relations is not None:
            self.list.selectRow(0)

    def _list(self) -> None:
        table, text = self.store.table, self.search.text().casefold()
        names = list(table.by_name)
        if self.ranked.isChecked():
            # Until a new ranking arrives, the old order saves the list from jumping twice.
            order = self.list.relations or [column.name for column in self.list.columns]
            names = [name for name in dict.fromkeys([*order, *names]) if name in table]
        current = self.list.current.name if self.list.current else self.store.document.x
        if self._wanted in table:
            current, self._wanted = self._wanted, ""
        self.list.show_columns([table[name] for name in names if text in name.casefold()], current)
        self._show_current()

    def _show_current(self) -> None:
        column = self.list.current
        self.detail.show_column(column, self.list.overview(column) if column else None)
        self.list.summarise_visible()

    def _use_as(self, role: str) -> None:
        if column := self.list.current:
            column_actions.use_as(self.store, column.name, role)


def _tool(text: str, tip: str, press: Callable[[], object]) -> QToolButton:
    button = having(QToolButton(), text=text, objectName=text, accessibleName=tip, toolTip=tip)
    button.clicked.connect(lambda: press())
    return button
