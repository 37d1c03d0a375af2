"""A drop-down list that can be searched by typing."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit

from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import tooltip

Choices = Sequence[tuple[str, str]]
"""(value, title) pairs."""


class Chooser(QComboBox):
    chosen = Signal(str)
    unmatched = Signal(str)

    def __init__(self, name: str, searchable: bool = False) -> None:
        super().__init__()
        having(self, accessibleName=name, objectName=name, maxVisibleItems=24, minimumContentsLength=9)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._choices: Choices = ()
        self._places: dict[str, int] = {}
        self.currentIndexChanged.connect(self._announce)
        if searchable:
            self.setEditable(True)
            self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            completer, editor = self.completer(), self.lineEdit()
            assert completer is not None and editor is not None
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            editor.returnPressed.connect(self._take_first_match)
            editor.editingFinished.connect(self._show_current)
            editor.installEventFilter(self)

    def show_choice(self, choices: Choices, value: str) -> None:
        with QSignalBlocker(self):
            if choices is not self._choices and choices != self._choices:
                self._choices = choices
                self._places = {choice: place for place, (choice, _) in enumerate(choices)}
                self.clear()
                self.addItems([title for _, title in choices])
                longest = max((title for _, title in choices), key=len, default="")
                self.view().setMinimumWidth(min(480, self.fontMetrics().horizontalAdvance(longest) + 40))
                self.setCurrentIndex(-1)
            if self.currentIndex() != (place := self._places.get(value, -1)):
                self.setCurrentIndex(place)
                self._show_current()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.MouseButtonRelease
            and isinstance(watched, QLineEdit)
            and not watched.isModified()
        ):
            watched.selectAll()  # so that typing starts a search
        return super().eventFilter(watched, event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if (editor := self.lineEdit()) and not editor.isModified():
            editor.selectAll()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the panel must not change the model on its way.
        super().wheelEvent(event) if self.hasFocus() else event.ignore()

    def _announce(self, place: int) -> None:
        if place >= 0:
            self._show_current()
            self.chosen.emit(self._choices[place][0])

    def _take_first_match(self) -> None:
        for flag in (Qt.MatchFlag.MatchFixedString, Qt.MatchFlag.MatchContains):
            if (place := self.findText(self.currentText(), flag)) >= 0:
                self.setCurrentIndex(place)
                return
        self.unmatched.emit(self.currentText())

    def _show_current(self) -> None:
        if editor := self.lineEdit():
            editor.setText(self.itemText(self.currentIndex()))
            length = len(editor.text())
            editor.setSelection(length, -length) if self.hasFocus() else editor.setCursorPosition(0)
            self.setToolTip(tooltip(editor.text()))
