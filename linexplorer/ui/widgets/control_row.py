"""A row of labelled controls under the plot, which grows with the type when presenting."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QToolButton,
    QWidget,
)

from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label, tooltip


def small_button(text: str, name: str, tip: str, press: Callable[[], object]) -> QToolButton:
    """A click leaves the focus on the plot, so that Space still steps a presentation."""
    button = having(
        QToolButton(),
        text=text,
        objectName=name,
        accessibleName=name,
        toolTip=tooltip(tip),
        focusPolicy=Qt.FocusPolicy.TabFocus,
    )
    button.clicked.connect(lambda: press())
    return button


class ControlRow(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.row = having(QHBoxLayout(self), spacing=6)
        self.row.setContentsMargins(8, 4, 8, 0)
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.row.setSpacing(self.fontMetrics().height() // 3)
            self.refresh()

    def add(self, label: str, *widgets: QWidget) -> QWidget:
        """Controls that show and hide together, after their label."""
        group = QWidget()
        layout = having(QHBoxLayout(group), spacing=4)
        layout.setContentsMargins(0, 0, 4, 0)
        for widget in (*([plain_label(label)] if label else []), *widgets):
            layout.addWidget(widget)
        self.row.addWidget(group)
        return group
