"""The one place where users' text meets Qt, which would otherwise read it as markup."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QWidget

from linexplorer.ui.widgets.properties import having

WARNING_STYLE = "color: #d55e00"


def plain_label(
    text: str = "", *, wrap: bool = False, muted: bool = False, parent: QWidget | None = None
) -> QLabel:
    label = having(QLabel(parent), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setText(text)
    if muted:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def tooltip(text: str) -> str:
    return text and f"<p>{escape(text)}</p>"


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, where & marks a shortcut."""
    return text.replace("&", "&&")
