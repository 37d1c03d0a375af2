"""A line for an expression, which completes the names of columns and functions."""

import re

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import FUNCTIONS, quote
from linexplorer.ui.widgets.properties import having

_ACCEPTING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)
_WORD_BEFORE_CURSOR = re.compile(r"`[^`]*$|[^\W\d]\w*$")
_CLOSED_QUOTES = re.compile(r"`[^`]*`|\"[^\"]*(\"|$)|'[^']*('|$)")


class ExpressionEdit(QLineEdit):
    def __init__(self, name: str, example: str = "") -> None:
        super().__init__()
        having(self, accessibleName=name, objectName=name, placeholderText=example, clearButtonEnabled=True)
        self.table: Dataset | None = None
        self._names = QStringListModel(self)
        self._completer = QCompleter(self._names, self)
        self._completer.setWidget(self)
        self._completer.setWrapAround(False)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated[str].connect(self._insert)  # type: ignore[index]
        self.textEdited.connect(self._suggest)

    def event(self, event: QEvent) -> bool:
        # Not keyPressEvent, which Tab never reaches.
        if (
            event.type() == QEvent.Type.KeyPress
            and isinstance(event, QKeyEvent)
            and event.key() in _ACCEPTING
        ):
            popup = self._completer.popup()
            if popup and popup.isVisible():
                self._insert(self._names.stringList()[max(0, popup.currentIndex().row())])
                event.accept()
                return True
        return super().event(event)

    def _word(self) -> str:
        before = _CLOSED_QUOTES.sub(" ", self.text()[: self.cursorPosition()])
        match = _WORD_BEFORE_CURSOR.search(before)
        return match[0] if match else ""

    def _suggest(self) -> None:
        word, popup = self._word(), self._completer.popup()
        assert popup is not None
        wanted = word.lstrip("`").casefold()
        names = [column.name for column in self.table.columns] if self.table and word else []
        found = sorted(
            (name for name in names if wanted in name.casefold()),
            key=lambda name: not name.casefold().startswith(wanted),
        )
        suggestions = [
            *map(quote, found[:50]),
            *(f"{name}(" for name in FUNCTIONS if wanted and name.startswith(wanted)),
        ]
        if not suggestions or word in suggestions or word in ("and", "or", "not", "in"):
            popup.hide()
            return
        self._names.setStringList(suggestions)
        self._completer.complete()
        popup.setCurrentIndex(popup.model().index(0, 0))

    def _insert(self, completion: str) -> None:
        length = len(self._word())
        self.setSelection(self.cursorPosition() - length, length)
        self.insert(completion)
        if popup := self._completer.popup():
            popup.hide()
