"""Adding, pasting, deleting and hiding rows, and the table's context menu."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from linexplorer.analysis import filter_edits, table_edits
from linexplorer.analysis.formatting import counted
from linexplorer.analysis.results import Results
from linexplorer.data import limits
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaping import Cell
from linexplorer.feedback import Progress, UserError
from linexplorer.ui.commands.columns import column_commands
from linexplorer.ui.commands.command import Command
from linexplorer.ui.commands.files import clipboard_text, paste_as_table

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

MOST_PASTED_CELLS = 10_000
_ROW_MENU = (
    ("copy", "paste"),
    ("flag", "flag_reason"),
    ("keep_only", "hide_rows", "show_hidden"),
    ("add_row", "delete_rows"),
    ("column",),
)
_AS_TABLE = "File ▸ New from Clipboard opens the cells as a table of their own."


def commands(window: "MainWindow") -> Iterator[Command]:
    store = window.store

    def has_selection() -> bool:
        return store.selection is not None

    def keep_only() -> None:
        rows = store.selected_rows()
        others = RowSet.from_mask(~rows.mask(store.table.n_rows))
        store.edit(f"Keep Only {counted(len(rows), 'Row')}", partial(filter_edits.hide_rows, rows=others))
        store.clear_selection()

    def hide() -> None:
        rows = store.selected_rows()
        store.edit(f"Hide {counted(len(rows), 'Row')}", partial(filter_edits.hide_rows, rows=rows))

    def delete() -> None:
        rows = store.selected_rows()
        store.edit(f"Delete {counted(len(rows), 'Row')}", partial(table_edits.delete_rows, rows=rows))

    _install_row_menu(window)
    yield from column_commands(window)
    yield Command("paste", "&Paste", "Edit", 10, partial(_paste, window), ["Ctrl+V"])
    yield Command("add_row", "&Add Row", "Data", 20, partial(_add_row, window), ["Ctrl+Return", "Insert"])
    yield Command("delete_rows", "&Delete Selected Rows", "Data", 20, delete, ["Del"], enabled=has_selection)
    yield Command(
        "keep_only", "&Keep Only the Selection", "Data", 30, keep_only, ["K"], enabled=has_selection
    )
    yield Command("hide_rows", "&Hide the Selection", "Data", 30, hide, ["Shift+K"], enabled=has_selection)
    yield Command(
        "show_hidden",
        "&Show Hidden Rows",
        "Data",
        30,
        partial(store.edit, "Show Hidden Rows", filter_edits.show_hidden),
        enabled=lambda: bool(store.document.filter.hidden),
    )
    yield Command(
        "clear_filter",
        "C&lear Filter",
        "Data",
        30,
        partial(store.edit, "Clear Filter", filter_edits.clear_filter),
        enabled=lambda: filter_edits.is_filtered(store.document),
    )


def _install_row_menu(window: "MainWindow") -> None:
    table = window.table
    menu = QMenu(table)
    menu.setObjectName("row menu")

    def show(point: QPoint) -> None:
        if menu.isEmpty():
            for group in _ROW_MENU:
                menu.addSeparator()
                menu.addActions([window.commands[name] for name in group])
        menu.popup(table.viewport().mapToGlobal(point))

    table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    table.customContextMenuRequested.connect(show)


def _add_row(window: "MainWindow") -> None:
    store, table = window.store, window.table
    row = store.project.dataset.n_rows + store.document.shaping.added_rows

    def go_there(results: Results) -> None:
        if row >= results.table.n_rows:
            return
        if not results.rows.shown.mask[row]:
            store.complained.emit(
                f"Row {row + 1:,} was added, but is empty and so fails the filter. Clear that to fill it in."
            )
            return
        first = next(place for place, field in enumerate(table.rows.fields) if field.column)
        store.select(np.array([row]))
        table.setCurrentIndex(table.rows.index(table.rows.rowCount() - 1, first))
        table.setFocus()

    window.open_tab("Data")
    store.edit("Add Row", table_edits.add_row)
    store.when_current(go_there)


def _paste(window: "MainWindow") -> None:
    """Into the table from its current cell, if it has the focus. Otherwise as a new table."""
    store, view = window.store, window.table
    index = view.currentIndex()
    if not (view.hasFocus() and index.isValid() and view.rows.fields[index.column()].column):
        paste_as_table(window)
        return
    text, table, document = clipboard_text(), store.table, store.document
    names = [field.column and field.column.name for field in view.rows.fields[index.column() :]]
    rows = view.rows.order[index.row() : index.row() + MOST_PASTED_CELLS].tolist()

    def read(progress: Progress) -> list[Cell]:
        try:
            limits.refuse_above(
                MOST_PASTED_CELLS, text.count("\t") + text.count("\n"), "cells", "The clipboard"
            )
            block = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t"))
            if max(map(len, block)) > [*names, None].index(None):
                raise UserError("The cells are wider than the columns that can be edited from here.")
            targets = [*rows, *range(table.n_rows, table.n_rows + len(block))]
            cells = []
            for place, line in enumerate(block):
                progress(place / len(block))
                cells += [
                    table_edits.typed_cell(document, table, targets[place], str(name), typed)
                    for name, typed in zip(names, line or [""], strict=False)
                ]
        except (UserError, csv.Error) as error:
            raise UserError(f"{str(error).rstrip('.')}. {_AS_TABLE}") from error
        return cells

    def put(cells: list[Cell]) -> None:
        if store.table is table and store.table_is_current:
            added = max(0, max(cell.row for cell in cells) + 1 - table.n_rows)
            store.edit(
                f"Paste {counted(len(cells), 'Cell')}",
                lambda document: table_edits.with_cells(table_edits.add_row(document, added), cells),
            )
        else:
            store.complained.emit("The table changed meanwhile, so nothing was pasted.")

    store.run_task("Pasting", read, put)
