"""The layout of a wide, low tab: controls at the side of its figures."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import tooltip


class SidePanel(QScrollArea):
    """A column of controls, `ems` wide where there is room. It scrolls rather than enlarge the window."""

    def __init__(self, ems: float, *controls: QWidget) -> None:
        super().__init__()
        having(
            self, widgetResizable=True, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._ems = ems
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        column = having(QVBoxLayout(content), spacing=4)
        column.setContentsMargins(6, 4, 6, 2)
        for control in controls:
            column.addWidget(control)
        column.addStretch(1)
        self.setWidget(content)

    def sizeHint(self) -> QSize:
        return QSize(round(self._ems * self.fontMetrics().height()), 90)


def side_by_side(parent: QWidget, *parts: tuple[QWidget, int], spacing: int = 0) -> QWidget:
    """Fills `parent` with widgets, each with its stretch."""
    row = having(QHBoxLayout(parent), spacing=spacing)
    row.setContentsMargins(0, 0, 0, 0)
    for widget, stretch in parts:
        row.addWidget(widget, stretch)
    return parent


def titled_button(text: str, tip: str, press: Callable[[], object]) -> QPushButton:
    button = having(QPushButton(text), objectName=text, accessibleName=text, toolTip=tooltip(tip))
    button.clicked.connect(lambda: press())
    return button
