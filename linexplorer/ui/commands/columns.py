"""Formula columns, what can be done to one column, and stepping the axes through them."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, get_args

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMenu

from linexplorer.analysis import edits
from linexplorer.analysis.document import Document
from linexplorer.analysis.transforms import TRANSFORMS
from linexplorer.data.column import Kind
from linexplorer.data.kinds import few_values, looks_like_id
from linexplorer.ui import column_actions as act
from linexplorer.ui.commands.command import Command
from linexplorer.ui.panels.filter_form import FilterForm
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import menu_text

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow


def step_axis(store: Store, role: str, step: int) -> None:
    """To the next column in the file's order that is worth an axis. Y keeps to numbers, and so to its model."""
    document, columns = store.document, store.table.columns
    names, now = list(store.table.by_name), getattr(document, role.lower())
    start = names.index(now) if now in names else -1
    for distance in range(1, len(columns) + 1):
        column = columns[(start + step * distance) % len(columns)]
        is_free = column.name not in (document.x, document.y, document.class_)
        if (
            is_free
            and (role == "X" or column.is_numeric)
            and not looks_like_id(column)
            and few_values(column, 1) is None
        ):
            act.use_as(store, column.name, role)
            return
    store.informed.emit(f"There is no other column for {role}.")


def column_commands(window: "MainWindow") -> Iterator[Command]:
    store, table = window.store, window.table

    def current() -> str:
        """The column of the table's current cell, or else the one on X."""
        place, fields = table.currentIndex().column(), table.rows.fields
        column = fields[place].column if 0 <= place < len(fields) else None
        return column.name if column and column.name in store.table else store.document.x

    def menu_items() -> Iterator[Command]:
        return _of_column(window, pointed_at.pop() if pointed_at else current())

    def show_header_menu(point: QPoint) -> None:
        place, menu = header.logicalIndexAt(point), window.commands["column"].menu()
        if place >= 0 and (column := table.rows.fields[place].column) and isinstance(menu, QMenu):
            pointed_at.append(column.name)
            menu.popup(header.mapToGlobal(point))

    def formulas() -> Iterator[Command]:
        for formula in store.document.shaping.formulas:
            name = formula.name
            yield Command(f"formula {name}", menu_text(name), items=partial(_of_formula, window, name))

    def has_formulas() -> bool:
        return bool(store.document.shaping.formulas)

    pointed_at: list[str] = []
    header = having(table.horizontalHeader(), contextMenuPolicy=Qt.ContextMenuPolicy.CustomContextMenu)
    header.customContextMenuRequested.connect(show_header_menu)
    yield Command(
        "new_formula",
        "&New Formula Column…",
        "Data",
        0,
        partial(act.write_formula, store, window),
        ["Ctrl+Shift+F"],
    )
    yield Command("formulas", "F&ormulas", "Data", 0, items=formulas, enabled=has_formulas)
    yield Command("column", "&Column", "Data", 0, items=menu_items, enabled=lambda: bool(current()))
    yield Command(
        "scatter_matrix",
        "Scatter &Matrix…",
        "Data",
        50,
        partial(act.show_scatter_matrix, store, window),
        ["Ctrl+Shift+M"],
    )
    for role, modifier in (("X", "Alt"), ("Y", "Alt+Shift")):
        for word, step, key in (("Next", 1, "Right"), ("Previous", -1, "Left")):
            name, text = f"{word}_{role}".lower(), f"{word} Column on {role}"
            yield Command(
                name, text, "Data", 50, partial(step_axis, store, role, step), [f"{modifier}+{key}"]
            )


def _of_column(window: "MainWindow", name: str) -> Iterator[Command]:
    store = window.store
    if name not in store.table:
        return
    column = store.table[name]

    def kind_command(kind: Kind) -> Command:
        change = partial(act.change_kind, store, name, kind)
        return Command(f"kind {kind}", kind.capitalize(), run=change, checked=lambda: column.kind == kind)

    def transforms() -> Iterator[Command]:
        return (
            Command(how.title, how.title, run=partial(act.transform, store, name, how)) for how in TRANSFORMS
        )

    def display(field: str, text: str) -> Command:
        is_on = getattr(store.document.display, field) == name

        def change(document: Document) -> Document:
            return edits.set_display(document, **{field: "" if is_on else name})

        return Command(
            field, text, run=partial(store.edit, f"Change {field.title()}", change), checked=lambda: is_on
        )

    def filter_by() -> None:
        window.open_section("Filter")
        for form in window.model_panel.findChildren(FilterForm):
            form.open_column(name)

    def rename() -> None:
        dialog = having(
            QInputDialog(window), windowTitle="Rename Column", labelText="New name", textValue=name
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(partial(act.rename, store, name))
        dialog.open()

    yield Command("heading", menu_text(name), enabled=lambda: False)
    for role in act.ROLES:
        if role != "Class" or column.kind == "category" or few_values(column):
            yield Command(f"use as {role}", f"Use as &{role}", run=partial(act.use_as, store, name, role))
    yield display("colour", "C&olour Points by It")
    yield display("label", "&Label Points by It")
    yield Command("filter by", "&Filter by It…", run=filter_by)
    yield Command("rename", "&Rename…", run=rename)
    yield Command("kind", "&Kind", items=lambda: map(kind_command, get_args(Kind)))
    if column.kind == "number":
        yield Command("transform", "&Transform", items=transforms)
    if act.is_formula(store, name):
        yield from _of_formula(window, name)


def _of_formula(window: "MainWindow", name: str) -> Iterator[Command]:
    yield Command(
        "edit formula", "&Edit Formula…", run=partial(act.write_formula, window.store, window, name)
    )
    yield Command("remove formula", "Re&move Formula", run=partial(act.remove_formula, window.store, name))
