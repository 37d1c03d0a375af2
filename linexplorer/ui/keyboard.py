"""Which keys belong to the focused control, and which to the window's commands."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QWidget

_Key = QKeySequence.StandardKey


class KeyRouter(QObject):
    """Watches only the focused widget: a filter on the application would run for every event there is."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and new.window() is self.parent():
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if isinstance(watched, QListWidget):
            # Typing finds an entry, and must not set off the one-key commands.
            is_typing = event.text().isalnum() and not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
            event.setAccepted(is_typing)
            return is_typing
        editor = watched if isinstance(watched, QLineEdit) else watched.findChild(QLineEdit)
        # A box that has nothing typed to take back leaves Undo to the project.
        return (
            editor is not None
            and not editor.isModified()
            and (event.matches(_Key.Undo) or event.matches(_Key.Redo))
        )
