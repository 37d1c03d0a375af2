"""The Predict tab: a what-if, or another file scored."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from linexplorer.ui.panels.scored_file import ScoredFile
from linexplorer.ui.panels.what_if_page import WhatIfPage
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having


class PredictTab(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.what_if, self.scored = WhatIfPage(store), ScoredFile(store)
        pages, side = QStackedWidget(), QVBoxLayout()
        self._buttons = []
        chosen = "QPushButton:checked { background: palette(highlight); color: palette(highlighted-text) }"
        for title, page in (("What if", self.what_if), ("Another file", self.scored)):
            pages.addWidget(page)
            button = having(
                QPushButton(title), objectName=title, accessibleName=title, checkable=True, autoExclusive=True
            )
            button.toggled.connect(lambda on, page=page: pages.setCurrentWidget(page) if on else None)
            side.addWidget(having(button, styleSheet=chosen))
            self._buttons.append(button)
        self._buttons[0].setChecked(True)
        side.addStretch()
        side.setContentsMargins(8, 6, 4, 4)
        layout = having(QHBoxLayout(self), spacing=4)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(side)
        layout.addWidget(having(QFrame(), frameShape=QFrame.Shape.VLine, frameShadow=QFrame.Shadow.Sunken))
        layout.addWidget(pages, 1)

    def choose_file(self) -> None:
        self._buttons[1].setChecked(True)
        self.scored.choose_file()
