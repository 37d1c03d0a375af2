"""A heading that folds its content away."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QToolButton, QVBoxLayout, QWidget

from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import menu_text


class Section(QWidget):
    unfolded = Signal()

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self._title = title
        self.content = content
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
        layout = having(QVBoxLayout(self), spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.button)
        layout.addWidget(content)
        self.summarise("")
        self._fold(False)

    def summarise(self, summary: str) -> None:
        """What is set inside, so that folding hides nothing that matters."""
        self.button.setText(menu_text(f"{self._title}  ({summary})" if summary else self._title))

    def _fold(self, unfolded: bool) -> None:
        self.button.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        self.content.setVisible(unfolded)
        if unfolded:
            self.unfolded.emit()
