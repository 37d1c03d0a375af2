"""Rows of controls, each bound to the Document by a function that reads it and one that edits it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QPushButton,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis.document import Document
from linexplorer.analysis.table_edits import check_condition
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import literal, quote
from linexplorer.feedback import UserError
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.checklist import Checklist
from linexplorer.ui.widgets.chooser import Choices, Chooser
from linexplorer.ui.widgets.expression_edit import ExpressionEdit
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import WARNING_STYLE, menu_text, plain_label, tooltip

T = TypeVar("T")
Read = Callable[[Document], T]
Write = Callable[[Document, T], Document]


def always(document: Document) -> bool:
    return True


class Form(LiveWidget):
    """A row is hidden while its `when` is false."""

    follows_document = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setVerticalSpacing(4)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._bound: list[tuple[QWidget, Read[bool], Callable[[Document], None]]] = []

    def refresh(self) -> None:
        document = self.store.document
        for widget, when, show in self._bound:
            if (applies := when(document)) != self.rows.isRowVisible(widget):
                self.rows.setRowVisible(widget, applies)
            if applies:
                show(document)

    def add(
        self,
        label: str,
        widget: QWidget,
        show: Callable[[Document], None] = lambda _: None,
        when: Read[bool] = always,
        tip: str = "",
    ) -> None:
        """Without a label, the widget takes the whole row."""
        if tip:
            widget.setToolTip(tooltip(tip))
        if label:
            caption = plain_label(label)
            caption.setToolTip(tooltip(tip))
            self.rows.addRow(caption, widget)
        else:
            self.rows.addRow(widget)
        self._bound.append((widget, when, show))

    def put_beside_last(self, widget: QWidget) -> None:
        """A small button at the end of the last row, which must be one that is always shown."""
        row = self.rows.rowCount() - 1
        field, when, show = self._bound.pop()
        self.rows.removeWidget(field)
        pair = QWidget()
        layout = having(QHBoxLayout(pair), spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(field, 1)
        layout.addWidget(widget)
        self.rows.setWidget(row, QFormLayout.ItemRole.FieldRole, pair)
        self._bound.append((pair, when, show))

    def button(
        self, text: str, press: Callable[[], object], when: Read[bool] = always, tip: str = ""
    ) -> QPushButton:
        button = having(QPushButton(menu_text(text)), accessibleName=text, objectName=text)
        button.clicked.connect(lambda: press())
        self.add("", button, when=when, tip=tip)
        return button

    def choice(
        self,
        label: str,
        choices: Read[Choices],
        read: Read[str],
        write: Write[str],
        when: Read[bool] = always,
        tip: str = "",
        searchable: bool = False,
    ) -> Chooser:
        chooser = Chooser(label, searchable)
        chooser.unmatched.connect(
            lambda text: self.store.report(UserError(f"{label} offers nothing like “{text}”."))
        )
        chooser.chosen.connect(lambda value: self._edit(f"Change {label}", write, value))
        self.add(
            label, chooser, lambda document: chooser.show_choice(choices(document), read(document)), when, tip
        )
        return chooser

    def check(
        self, label: str, read: Read[bool], write: Write[bool], when: Read[bool] = always, tip: str = ""
    ) -> QCheckBox:
        box = having(QCheckBox(menu_text(label)), accessibleName=label, objectName=label)
        box.clicked.connect(
            lambda ticked: self._edit(f"Turn {'on' if ticked else 'off'} “{label}”", write, ticked)
        )
        self.add("", box, lambda document: box.setChecked(read(document)), when, tip)
        return box

    def whole_number(
        self,
        label: str,
        least: int,
        most: int,
        read: Read[int],
        write: Write[int],
        when: Read[bool] = always,
        tip: str = "",
    ) -> QSpinBox:
        box = having(
            QSpinBox(),
            minimum=least,
            maximum=most,
            accessibleName=label,
            objectName=label,
            keyboardTracking=False,
        )
        box.valueChanged.connect(lambda value: self._edit(f"Change {label}", write, value))

        def show(document: Document) -> None:
            if box.value() != (value := read(document)):
                with QSignalBlocker(box):
                    box.setValue(value)

        self.add(label, box, show, when, tip)
        return box

    def checklist(
        self,
        name: str,
        items: Read[Sequence[tuple[T, str]]],
        read: Read[Sequence[T]],
        write: Write[list[T]],
        when: Read[bool] = always,
        rows: int = 7,
    ) -> Checklist:
        """`items` gives (value, title) pairs; `read` and `write` deal in the values that are ticked."""
        checklist = Checklist(name, rows)
        values: list[T] = []
        checklist.changed.connect(
            lambda places: self._edit(f"Change {name}", write, [values[place] for place in places])
        )

        def show(document: Document) -> None:
            pairs, ticked = items(document), set(read(document))
            values[:] = [value for value, _ in pairs]
            checklist.show_items(
                [title for _, title in pairs],
                [place for place, value in enumerate(values) if value in ticked],
            )

        self.add("", checklist, show, when)
        return checklist

    def condition(self, label: str, read: Read[str], write: Write[str]) -> ExpressionEdit:
        """A yes-or-no expression. A faulty one stays in its box, with the reason, and changes nothing."""
        editor, complaint, box = ExpressionEdit(label), plain_label(wrap=True), QWidget()
        complaint.setStyleSheet(WARNING_STYLE)
        complaint.hide()
        layout = having(QVBoxLayout(box), spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (plain_label(label), editor, complaint):
            layout.addWidget(widget)
        shown = [""]

        def commit() -> None:
            text = editor.text().strip()
            try:
                check_condition(text, self.store.table)
            except UserError as error:
                complaint.setText(str(error))
                complaint.show()
            else:
                complaint.hide()
                self._edit(f"Change “{label}”", write, text)

        def show(document: Document) -> None:
            editor.table = self.store.table
            editor.setPlaceholderText(_example(self.store.table, document.x))
            if shown[0] != (text := read(document)):
                shown[0] = text
                editor.setText(text)
                complaint.hide()

        editor.editingFinished.connect(commit)
        for clear_button in editor.findChildren(QToolButton):
            clear_button.clicked.connect(commit)
        self.add("", box, show)
        return editor

    def _edit(self, label: str, write: Write[T], value: T) -> None:
        self.store.edit(label, lambda document: write(document, value))
        self.update_now()  # puts the control back if the edit was refused or changed nothing


def _example(table: Dataset, name: str) -> str:
    """A condition that would work as it stands."""
    value = table[name].text(0) if name in table and table.n_rows else ""
    if not value:
        return ""
    column = table[name]
    return f"{quote(name)} {'>' if column.is_numeric else '=='} {value if column.kind == 'number' else literal(value)}"
