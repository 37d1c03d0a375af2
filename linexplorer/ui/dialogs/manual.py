"""The help window: the list of pages, a search through them all, and the page."""

import posixpath

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut, QTextDocument
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QMainWindow,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis.formatting import counted
from linexplorer.ui.dialogs.manual_pages import about_page, credits_page, shortcuts_page, written_pages
from linexplorer.ui.dialogs.manual_view import PageView
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

_Key = QKeySequence.StandardKey
_SHOWN_AS = {"LICENSE": "about", "resources/samples/index.toml": "credits"}


def show_manual(window: QMainWindow, page: str = "") -> None:
    """With no page named, where the reader left off in the written ones."""
    manual = window.findChild(Manual) or Manual(window)
    manual.search.clear()
    manual.show()
    manual.raise_()
    manual.activateWindow()
    if page or not manual.view.page.name.endswith(".md"):
        manual.open_page(page or "README.md")
    manual.view.setFocus()


class Manual(QDialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, Qt.WindowType.Window)
        having(self, windowTitle="linexplorer Help", objectName="manual_window")
        pages = [*written_pages(), shortcuts_page(window.menuBar()), credits_page(), about_page()]
        self.pages = {page.name: page for page in pages}
        self._plain: dict[str, str] = {}
        self._behind: list[tuple[str, int]] = []
        self._ahead: list[tuple[str, int]] = []
        self._match = 0

        self.view = PageView()
        self.search = having(
            QLineEdit(),
            objectName="manual_search",
            accessibleName="Search the manual",
            placeholderText="Search",
            toolTip="Enter goes to the next match, and Shift+Enter to the one before",
            clearButtonEnabled=True,
        )
        self.list = having(QListWidget(), objectName="manual_pages", accessibleName="Pages", spacing=2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.addItems([page.title for page in pages])
        self.found = having(plain_label(muted=True), visible=False)
        self.back = self._arrow("Back", Qt.ArrowType.LeftArrow, _Key.Back)
        self.forward = self._arrow("Forward", Qt.ArrowType.RightArrow, _Key.Forward)
        self._lay_out()

        self.back.clicked.connect(lambda: self._travel(self._behind, self._ahead))
        self.forward.clicked.connect(lambda: self._travel(self._ahead, self._behind))
        self.list.currentRowChanged.connect(lambda row: self.open_page(pages[row].name) if row >= 0 else None)
        self.view.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(lambda: self._step(1))
        for keys, action in (
            (_Key.Find, self._start_search),
            (_Key.FindNext, lambda: self._step(1)),
            (_Key.FindPrevious, lambda: self._step(-1)),
            (QKeySequence("Shift+Return"), lambda: self._step(-1)),
            (_Key.Close, self.close),
        ):
            QShortcut(keys, self).activated.connect(action)

    def open_page(self, name: str, heading: str = "") -> None:
        if self.view.page.name and (heading or name != self.view.page.name):
            self._behind.append(self._place())
            self._ahead.clear()
        self._show(name)
        self.view.scroll_to(heading)

    def _arrow(self, name: str, arrow: Qt.ArrowType, keys: QKeySequence.StandardKey) -> QToolButton:
        button = having(QToolButton(), arrowType=arrow, accessibleName=name, toolTip=name, autoRaise=True)
        return having(button, objectName=f"manual_{name.lower()}", shortcut=QKeySequence(keys))

    def _lay_out(self) -> None:
        side, top = QWidget(), having(QHBoxLayout(), spacing=2)
        for control in (self.back, self.forward, self.search):
            top.addWidget(control)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addWidget(self.found)
        column.addWidget(self.list)
        splitter = having(QSplitter(), childrenCollapsible=False)
        splitter.addWidget(side)
        splitter.addWidget(self.view)
        splitter.setStretchFactor(1, 1)
        QVBoxLayout(self).addWidget(splitter)
        em, screen = self.fontMetrics().height(), self.screen().availableSize()
        self.resize(min(62 * em, screen.width() - 40), min(40 * em, screen.height() - 80))
        splitter.setSizes([16 * em, self.width() - 16 * em])

    def _place(self) -> tuple[str, int]:
        return self.view.page.name, self.view.verticalScrollBar().value()

    def _show(self, name: str) -> None:
        self.view.show_page(self.pages[name])
        with QSignalBlocker(self.list):
            self.list.setCurrentRow(list(self.pages).index(name))
        self.back.setEnabled(bool(self._behind))
        self.forward.setEnabled(bool(self._ahead))
        self._mark(0)

    def _travel(self, source: list[tuple[str, int]], other: list[tuple[str, int]]) -> None:
        other.append(self._place())
        name, position = source.pop()
        self._show(name)
        self.view.document().size()  # finishes the layout, so that the scroll bar has its range
        self.view.verticalScrollBar().setValue(position)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        elif (name := linked_page(self.view.page.name, link)) in self.pages:
            self.open_page(name, link.fragment())

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _counts(self) -> dict[str, int]:
        """Of the pages that have a match."""
        if not self._plain:
            for name, page in self.pages.items():
                self._plain[name] = having(QTextDocument(), markdown=page.text).toPlainText().lower()
        words = self.search.text().strip().lower()
        return {name: text.count(words) for name, text in self._plain.items() if words and words in text}

    def _find(self) -> None:
        counts, is_searching = self._counts(), bool(self.search.text().strip())
        with QSignalBlocker(self.list):
            for row, (name, page) in enumerate(self.pages.items()):
                self.list.item(row).setText(
                    f"{page.title} ({counts[name]})" if name in counts else page.title
                )
                self.list.setRowHidden(row, is_searching and name not in counts)
        self.found.setText(f"Found on {counted(len(counts), 'page')}" if counts else "Not found")
        self.found.setVisible(is_searching)
        if counts and self.view.page.name not in counts:
            self.open_page(next(iter(counts)))
        self._mark(0)

    def _step(self, by: int) -> None:
        """To the next match, on the next page that has one if need be."""
        names = list(self._counts())
        if 0 <= self._match + by < len(self.view.matches):
            self._mark(self._match + by)
        elif names:
            here = self.view.page.name
            self.open_page(names[(names.index(here) + by) % len(names) if here in names else 0])
            self._mark(0 if by > 0 else len(self.view.matches) - 1)

    def _mark(self, match: int) -> None:
        self._match = match
        self.view.mark(self.search.text().strip(), match)


def linked_page(page: str, link: QUrl) -> str:
    name = posixpath.normpath(posixpath.join(posixpath.dirname(page), link.path())) if link.path() else page
    return _SHOWN_AS.get(name, name)
