"""Undo, the selection and flags."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QInputDialog

from linexplorer.analysis import edits
from linexplorer.analysis.formatting import counted
from linexplorer.ui.clipboard import copy_cells
from linexplorer.ui.commands.command import Command
from linexplorer.ui.dialogs.outliers import suggest_outliers
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.text_table import TextTable

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

_Key = QKeySequence.StandardKey


def toggle_flags(store: Store) -> None:
    """Flags the selection or, where all of it is flagged, unflags it."""
    if store.selection is None:
        store.informed.emit("Select some points or rows first: click, or drag with Box or Lasso.")
        return
    rows, table = store.selected_rows(), store.table
    if (store.selection & ~store.results.rows.flagged.mask).any():
        store.edit(f"Flag {counted(len(rows), 'row')}", lambda document: edits.flag(document, rows))
    else:
        store.edit(
            f"Unflag {counted(len(rows), 'row')}", lambda document: edits.unflag(document, table, rows)
        )
    store.clear_selection()


def commands(window: "MainWindow") -> Iterator[Command]:
    store = window.store
    history = store.history

    def has_selection() -> bool:
        return store.selection is not None

    def has_flags() -> bool:
        return bool(store.document.flags or store.document.flag_rule)

    def copy() -> None:
        focused = QApplication.focusWidget()
        copy_cells(store, *focused.copied()) if isinstance(focused, TextTable) else window.table.copy()

    def flag_with_reason() -> None:
        rows = store.selected_rows()
        reason, accepted = QInputDialog.getText(
            window,
            "Flag with a Reason",
            f"Why leave out {counted(len(rows), 'row')}? The reason goes into the exports and the report.",
        )
        if accepted:
            store.edit(
                f"Flag {counted(len(rows), 'row')}",
                lambda document: edits.flag(document, rows, reason.strip()),
            )
            store.clear_selection()

    def escape() -> None:
        store.cancel() if store.selection is None else store.clear_selection()

    yield Command("undo", "&Undo", "Edit", 0, history.undo, [_Key.Undo], "undo", enabled=history.canUndo)
    yield Command(
        "redo", "&Redo", "Edit", 0, history.redo, [_Key.Redo, "Ctrl+Y"], "redo", enabled=history.canRedo
    )
    yield Command("copy", "&Copy", "Edit", 10, copy, [_Key.Copy])
    yield Command(
        "select_all",
        "Select &All",
        "Edit",
        20,
        lambda: store.select(store.results.rows.shown.mask),
        [_Key.SelectAll],
    )
    yield Command("escape", "Select &None, or Cancel Work", "Edit", 20, escape, ["Esc"])
    yield Command(
        "invert",
        "&Invert Selection",
        "Edit",
        20,
        lambda: store.select(store.results.rows.shown.mask, "toggle"),
        ["Ctrl+I"],
    )
    yield Command(
        "select_flagged",
        "Select Fla&gged",
        "Edit",
        20,
        lambda: store.select(store.results.rows.flagged.mask),
        enabled=has_flags,
    )
    yield Command(
        "flag",
        "&Flag",
        "Edit",
        30,
        lambda: toggle_flags(store),
        ["F"],
        "flag-outline",
        "Flag the selected rows, or unflag them",
    )
    yield Command(
        "flag_reason",
        "Flag with a R&eason…",
        "Edit",
        30,
        flag_with_reason,
        ["Shift+F"],
        enabled=has_selection,
    )
    yield Command("flag_where", "Flag by E&xpression…", "Edit", 30, lambda: window.open_section("Flags"))
    yield Command("suggest", "Suggest &Outliers…", "Edit", 30, lambda: suggest_outliers(store, window))
    yield Command(
        "clear_flags",
        "C&lear Flags",
        "Edit",
        30,
        lambda: store.edit("Clear Flags", edits.clear_flags),
        enabled=has_flags,
    )
