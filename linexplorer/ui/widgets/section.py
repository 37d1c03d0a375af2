"""A heading that folds its content away."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QVBoxLayout, QWidget

from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import menu_text


class Section(QWidget):
    unfolded = Signal()

    def __init__(self, title: str, make: Callable[[], QWidget]) -> None:
        """The content is made when it is first unfolded."""
        super().__init__()
        self._title, self._make = title, make
        self._content: QWidget | None = None
        self.button = having(
            QToolButton(), checkable=True, autoRaise=True, accessibleName=title, objectName=title
        )
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.button.setStyleSheet(
            "QToolButton { border: 1px solid transparent; font-weight: 600; padding: 2px 0; }"
            "QToolButton:focus { border-color: palette(highlight); border-radius: 3px; }"
        )
        self.button.setIconSize(self.button.iconSize() * 0.6)
        self.button.toggled.connect(self._fold)
        self._layout = layout = having(QVBoxLayout(self), spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.button)
        self.summarise("")
        self._fold(False)

    def summarise(self, summary: str) -> None:
        """What is set inside, so that folding hides nothing that matters."""
        self.button.setText(menu_text(f"{self._title}  ({summary})" if summary else self._title))

    def _fold(self, unfolded: bool) -> None:
        self.button.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        if unfolded and self._content is None:
            self._content = self._make()
            self._layout.addWidget(self._content)
        if self._content is not None:
            self._content.setVisible(unfolded)
        if unfolded:
            self.unfolded.emit()
