"""What can be done to one column, from the Columns tab and from the menus alike."""

from PySide6.QtWidgets import QWidget

from linexplorer.analysis import edits, table_edits
from linexplorer.analysis.transforms import Transform, transformed
from linexplorer.data.column import Kind
from linexplorer.ui.store import Store

ROLES = {"X": edits.set_x, "Y": edits.set_y, "Class": edits.set_class}


def is_formula(store: Store, name: str) -> bool:
    return any(formula.name == name for formula in store.document.shaping.formulas)


def use_as(store: Store, name: str, role: str) -> None:
    store.edit(f"Change {role}", lambda document: ROLES[role](document, store.table, name))


def rename(store: Store, name: str, new: str) -> bool:
    return store.edit(
        f"Rename {name}", lambda document: table_edits.rename_column(document, store.table, name, new)
    )


def change_kind(store: Store, name: str, kind: Kind) -> None:
    if kind != store.table[name].kind:
        store.edit(f"Treat {name} as {kind}", lambda document: table_edits.set_kind(document, name, kind))


def transform(store: Store, name: str, how: Transform) -> bool:
    return store.edit(
        f"Add {how.formula(name).name}", lambda document: transformed(document, store.table, name, how)
    )


def remove_formula(store: Store, name: str) -> None:
    store.edit(f"Remove {name}", lambda document: table_edits.remove_formula(document, name))


def write_formula(store: Store, parent: QWidget, replacing: str = "") -> None:
    from linexplorer.ui.dialogs.formula import FormulaDialog

    FormulaDialog(store, parent.window(), replacing).open()


def show_scatter_matrix(store: Store, parent: QWidget) -> None:
    from linexplorer.ui.dialogs.scatter_matrix import ScatterMatrix

    window = parent.window()
    matrix = window.findChild(ScatterMatrix) or ScatterMatrix(store, window)
    matrix.show()
    matrix.raise_()
    matrix.activateWindow()
