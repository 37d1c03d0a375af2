"""Light and dark, following the system unless the user chooses."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from linexplorer.plots.theme import DARK, LIGHT, Theme
from linexplorer.ui.preferences import preferences

SCHEMES = ("system", "light", "dark")
_Role = QPalette.ColorRole
# Fusion outlines a check box darker than the window, so in the dark only a lighter Base makes it visible.
# Qt asks the platform for a scheme's colours, and a bare X server has none to give.
_COLOURS = {
    _Role.Window: ("#f3f3f4", "#202124"),
    _Role.Base: ("#ffffff", "#383b41"),
    _Role.AlternateBase: ("#f0f4f9", "#3d434d"),
    _Role.PlaceholderText: ("#6b7078", "#aab0b8"),
    _Role.Highlight: ("#2a72b8", "#3d7fc0"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#0b62b0", "#6cb4f5"),
}


def chosen_scheme() -> str:
    return str(preferences().value("scheme", "system"))


def choose_scheme(name: str) -> None:
    preferences().setValue("scheme", name)
    apply_scheme()


def apply_scheme() -> None:
    scheme = chosen_scheme()
    dark = scheme == "dark" or (
        scheme == "system" and QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    )
    palette = QPalette(QColor("#3a3d43" if dark else "#f3f3f4"), QColor(_COLOURS[_Role.Window][dark]))
    for role, pair in _COLOURS.items():
        palette.setColor(role, QColor(pair[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(role, QColor("#e6e7e9" if dark else "#1d2025"))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#7b7f86" if dark else "#a0a4aa"))
    QGuiApplication.setPalette(palette)
    # A widget under a style sheet keeps the palette that it was polished with.
    for widget in QApplication.allWidgets():
        if widget.styleSheet():
            widget.setStyleSheet(widget.styleSheet())


def theme_of(palette: QPalette) -> Theme:
    return DARK if palette.window().color().lightness() < 128 else LIGHT
