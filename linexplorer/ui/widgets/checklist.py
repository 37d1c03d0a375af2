"""A searchable list of things to tick."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linexplorer.ui.widgets.properties import having

_SEARCHED_FROM = 7


class _List(QListWidget):
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click on a name ticks it too."""
        item = self.itemAt(event.position().toPoint())
        if item is None or item is not self.currentItem() or event.button() != Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            return
        was_ticked = item.checkState() == Qt.CheckState.Checked
        item.setCheckState(Qt.CheckState.Unchecked if was_ticked else Qt.CheckState.Checked)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if item := self.itemAt(event.position().toPoint()):
            self.setCurrentItem(item)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class Checklist(QWidget):
    changed = Signal(list)
    """The places that are ticked."""

    def __init__(self, name: str, rows: int = 7) -> None:
        super().__init__()
        having(self, objectName=name)
        self._titles: Sequence[str] = ()
        self._ticked: set[int] = set()
        self._rows = rows
        self.search = having(
            QLineEdit(), placeholderText="Search", accessibleName=f"Search {name}", clearButtonEnabled=True
        )
        self.list = having(_List(), accessibleName=name, uniformItemSizes=True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._tools = QWidget()
        tools = having(QHBoxLayout(self._tools), spacing=2)
        tools.setContentsMargins(0, 0, 0, 0)
        tools.addWidget(self.search)
        for text, ticked in (("All", True), ("None", False)):
            button = having(
                QToolButton(),
                text=text,
                accessibleName=f"{text} of {name}",
                toolTip=f"Tick {text.lower()} of those listed",
            )
            button.clicked.connect(lambda _=False, ticked=ticked: self._tick_listed(ticked))
            tools.addWidget(button)
        layout = having(QVBoxLayout(self), spacing=2)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._tools)
        layout.addWidget(self.list)
        self.search.textChanged.connect(self._narrow)
        self.list.itemChanged.connect(self._toggled)

    def show_items(self, titles: Sequence[str], ticked: Collection[int]) -> None:
        with QSignalBlocker(self.list):
            if titles != self._titles:
                self._titles = titles
                self.list.clear()
                self.list.addItems(titles)
                self._ticked = set()
                for place in range(len(titles)):
                    self.list.item(place).setCheckState(Qt.CheckState.Unchecked)
                self.list.setFixedHeight(
                    min(len(titles), self._rows) * max(self.list.sizeHintForRow(0), 0) + 6
                )
                if len(titles) < _SEARCHED_FROM:
                    self.search.clear()
                self._tools.setVisible(len(titles) >= _SEARCHED_FROM)
                self._narrow()
            ticked = set(ticked)
            for place in ticked ^ self._ticked:
                self.list.item(place).setCheckState(
                    Qt.CheckState.Checked if place in ticked else Qt.CheckState.Unchecked
                )
            self._ticked = ticked

    def _matches(self) -> set[int]:
        wanted = self.search.text().casefold()
        return {place for place, title in enumerate(self._titles) if wanted in title.casefold()}

    def _narrow(self) -> None:
        matches = self._matches()
        for place in range(len(self._titles)):
            if self.list.isRowHidden(place) == (place in matches):
                self.list.setRowHidden(place, place not in matches)

    def _toggled(self, item: QListWidgetItem) -> None:
        self._ticked = self._ticked ^ {self.list.row(item)}
        self.changed.emit(sorted(self._ticked))

    def _tick_listed(self, ticked: bool) -> None:
        self.show_items(
            self._titles, self._ticked | self._matches() if ticked else self._ticked - self._matches()
        )
        self.changed.emit(sorted(self._ticked))
