"""Controls for every reading option. Each starts as “Automatic”, which names what the reader chose."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from linexplorer.data.column import Kind
from linexplorer.data.dataset import Dataset
from linexplorer.data.notices import for_columns
from linexplorer.data.read_options import ColumnOptions, ReadOptions
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

Titles = Mapping[Any, str]
_ENCODINGS = (
    *("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("iso-8859-2", "iso-8859-15", "mac-roman", "cp437", "koi8-r", "gbk", "big5", "shift_jis", "euc-kr"),
)
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "White space", "|": "Bar"}
_FORMATS: dict[str, tuple[str, Titles]] = {
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "date_order": ("Dates", {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}),
    "merge_case": ("Letter case", {True: "Merge labels", False: "Keep apart"}),
}
_LAST_LINE = 2_000_000_000


class _Choice(QComboBox):
    """None is “Automatic”. Where it is editable, what is typed is the value."""

    picked = Signal(object)

    def __init__(self, name: str, titles: Titles, editable: bool = False) -> None:
        super().__init__()
        having(self, objectName=name, accessibleName=name, editable=editable, maxVisibleItems=24)
        having(self, minimumContentsLength=20, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.titles = titles
        self._values: list[Any] = []
        self.activated.connect(lambda place: self.picked.emit(self._values[place]))
        if editor := self.lineEdit():
            self.setCompleter(None)  # type: ignore[arg-type]
            editor.textEdited.connect(self._typed)

    def show_value(self, value: object, automatic: object) -> None:
        if self.hasFocus() and (editor := self.lineEdit()) and editor.isModified():
            return
        titles = {None: "Automatic", **self.titles}
        if value is None and automatic is not None:
            titles[None] = f"Automatic ({titles.get(automatic, automatic)})"
        titles.setdefault(value, str(value))
        self._values = list(titles)
        self.clear()
        self.addItems(list(titles.values()))
        self.setCurrentIndex(self._values.index(value))
        if value is None and (editor := self.lineEdit()):
            having(editor, text="", placeholderText=titles[None])  # so that typing starts afresh

    def _typed(self, text: str) -> None:
        place = self.findText(text)
        self.picked.emit(self._values[place] if place >= 0 else text or None)


class _LineBox(QSpinBox):
    """Its least value is “Automatic”, from which the arrows step on from the line that was found."""

    found: int | None = None

    def stepBy(self, steps: int) -> None:
        if self.value() == self.minimum() and self.found is not None:
            self.setValue(max(self.found + steps, self.minimum() + 1))
        else:
            super().stepBy(steps)

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        return QSpinBox.StepEnabledFlag.StepUpEnabled | QSpinBox.StepEnabledFlag.StepDownEnabled

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)  # after the click has placed the cursor


class ImportForm(QWidget):
    changed = Signal()

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self.options = options
        self._table: Dataset | None = None
        self._rows = having(QFormLayout(self), verticalSpacing=5)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._choices = {
            "sheet": _Choice("Sheet", {}),
            "encoding": _Choice("Encoding", {name: name for name in _ENCODINGS}, editable=True),
            "separator": _Choice("Separator", _SEPARATORS, editable=True),
        }
        for field, choice in self._choices.items():
            self._add(choice, choice.picked, self._setter(field))
        self._lines = {
            "header_row": self._line_box("Header line", "header_row", 0, "0 means that there is no header."),
            "first_row": self._line_box("First data line", "first_row", 1, "Lines above it are skipped."),
            "last_row": self._line_box("Last data line", "last_row", 1, "Lines below it are skipped."),
        }
        for field, (label, titles) in _FORMATS.items():
            choice = self._choices[field] = _Choice(label, titles)
            self._add(choice, choice.picked, self._setter(field))
        self._rows.addRow(
            having(plain_label("For one column"), styleSheet="font-weight: 600; margin-top: 10px")
        )
        self.column = Chooser("Column", searchable=True)
        self._add(self.column, self.column.chosen, lambda _: self._show_column())
        self._own: dict[str, _Choice] = {}
        kinds = {kind: kind.capitalize() for kind in get_args(Kind)}
        for field, (label, titles) in {"kind": ("Kind", kinds), **_FORMATS}.items():
            choice = self._own[field] = _Choice(f"{label} of the column", titles)
            self._add(choice, choice.picked, self._own_setter(field), label)
        self.show_reading(None)

    def show_reading(self, table: Dataset | None) -> None:
        """After a refusal there is no table, and the last one's sheets and columns stay on offer."""
        self._table = last = table or self._table
        used = table.origin.used if table else ReadOptions()
        sheets = last.origin.sheets if last else ()
        is_text = last is None or (last.origin.used.separator is not None and not sheets)
        self._choices["sheet"].titles = {name: name for name in sheets}
        for field, choice in self._choices.items():
            choice.show_value(getattr(self.options, field), getattr(used, field))
        for field, applies in (("sheet", bool(sheets)), ("encoding", is_text), ("separator", is_text)):
            self._rows.setRowVisible(
                self._choices[field], applies or getattr(self.options, field) is not None
            )
        for field, box in self._lines.items():
            found, asked = getattr(used, field), getattr(self.options, field)
            box.found = found
            self._rows.setRowVisible(box, is_text or bool(sheets))
            box.setSpecialValueText(
                "Automatic" if found is None or asked is not None else f"Automatic ({found or 'none'})"
            )
            if box.value() != (value := box.minimum() if asked is None else asked):
                with QSignalBlocker(box):
                    box.setValue(value)
        names = list(last.by_name) if last else []
        name = self.column.currentText() if self.column.currentText() in names else next(iter(names), "")
        self.column.show_choice([(name, name) for name in names], name)
        self._show_column()

    def _add(self, widget: QWidget, signal: Any, slot: Callable[[Any], None], label: str = "") -> None:
        self._rows.addRow(plain_label(label or widget.accessibleName()), widget)
        signal.connect(slot)

    def _line_box(self, label: str, field: str, least: int, tip: str) -> _LineBox:
        box = having(_LineBox(), objectName=label, accessibleName=label, toolTip=tip, maximum=_LAST_LINE)
        having(box, minimum=least - 1, value=least - 1)
        self._add(box, box.valueChanged, lambda line: self._setter(field)(line if line >= least else None))
        return box

    def _setter(self, field: str) -> Callable[[Any], None]:
        def set_option(value: Any) -> None:
            # Lines and columns of one sheet mean nothing in another.
            self._change(
                ReadOptions(sheet=value) if field == "sheet" else replace(self.options, **{field: value})
            )

        return set_option

    def _own_setter(self, field: str) -> Callable[[Any], None]:
        return lambda value: self._change(for_columns(self.options, [self._column_name()], **{field: value}))

    def _change(self, options: ReadOptions) -> None:
        if options != self.options:
            self.options = options
            self.changed.emit()

    def _column_name(self) -> str:
        return self.column.itemText(self.column.currentIndex())

    def _show_column(self) -> None:
        name, table = self._column_name(), self._table
        own = next((column for column in self.options.columns if column.name == name), ColumnOptions(name))
        for field, choice in self._own.items():
            kind = table[name].kind if table and name in table and field == "kind" else None
            choice.show_value(getattr(own, field), kind)
            choice.setEnabled(bool(name))
