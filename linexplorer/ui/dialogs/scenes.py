"""The editor of a project's scenes. It is docked beside the plot, where every change shows at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDockWidget,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
)

from linexplorer.analysis import scenes
from linexplorer.analysis.captions import LiveNumber, live_numbers, misspellings
from linexplorer.analysis.document import Document
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

_MOST_OFFERED = 300


def edit_scenes(window: "MainWindow") -> None:
    """It shares the place of the results, so that the plot loses no room."""
    dock = window.findChild(QDockWidget, "scenes")
    if dock is None:
        dock = having(QDockWidget("Scenes", window), objectName="scenes")
        dock.setWidget(SceneEditor(window.store))
        area = Qt.DockWidgetArea.RightDockWidgetArea
        window.addDockWidget(area, dock)
        if not window.docks[area].isHidden() and not window.docks[area].isFloating():
            window.tabifyDockWidget(window.docks[area], dock)
    dock.show()
    dock.raise_()
    dock.widget().setFocus()


class SceneEditor(LiveWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._title = having(QLineEdit(), objectName="Title", accessibleName="Title")
        self._list = having(QListWidget(), objectName="scene list", accessibleName="Scenes")
        self._list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._caption = having(
            QPlainTextEdit(), objectName="Caption", accessibleName="Caption", tabChangesFocus=True
        )
        self._caption.setPlaceholderText(
            "What this scene shows. A name in braces, such as {rmse}, is filled in from the fit."
        )
        self._numbers = having(Chooser("Insert a live number"), placeholderText="Insert a live number…")
        self._doubts = having(plain_label(wrap=True), objectName="caption doubts", visible=False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 6)
        heading, buttons = QHBoxLayout(), QGridLayout()
        heading.addWidget(plain_label("Title"))
        heading.addWidget(self._title)
        self._buttons: dict[str, QPushButton] = {}
        actions: dict[str, Callable[[], object]] = {
            "Add": lambda: store.change_project("Add Scene", scenes.add_scene(store.project)),
            "Remove": lambda: store.change_project("Remove Scene", scenes.remove_scene(store.project)),
            "Move up": lambda: self._move(store.project.current - 1),
            "Move down": lambda: self._move(store.project.current + 1),
        }
        for place, (text, action) in enumerate(actions.items()):
            self._buttons[text] = button = having(
                QPushButton(text), objectName=text, accessibleName=text, autoDefault=False
            )
            button.clicked.connect(action)
            buttons.addWidget(button, place % 2, place // 2)
        self._buttons["Add"].setToolTip("A copy of this scene. Change it in the window.")
        layout.addLayout(heading)
        layout.addWidget(self._list, 1)
        layout.addLayout(buttons)
        layout.addWidget(plain_label("Caption"))
        layout.addWidget(self._caption, 1)
        layout.addWidget(self._doubts)
        layout.addWidget(self._numbers)
        for box in (self._list, self._caption):
            box.setMinimumHeight(2 * self.fontMetrics().height())
        self._caption.installEventFilter(self)
        self._title.textEdited.connect(
            lambda text: store.change_project("Change Title", replace(store.project, title=text), "title")
        )
        self._list.currentRowChanged.connect(self._go_to)
        self._list.model().rowsMoved.connect(self._dropped, Qt.ConnectionType.QueuedConnection)
        self._caption.textChanged.connect(self._write_caption)
        self._numbers.textActivated.connect(self._insert)
        self._names: dict[str, str] = {}
        store.project_changed.connect(self._show_project)
        self._show_project()
        self.setFocusProxy(self._caption)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """What is typed is in the project's history at once, so Undo and Redo are left to that."""
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and any(map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))
        )

    def refresh(self) -> None:
        results = self.store.results
        self.compute("", lambda cache, progress: live_numbers(results, cache, progress), self._offer)

    def _offer(self, numbers: dict[str, LiveNumber]) -> None:
        offered = list(numbers.items())[:_MOST_OFFERED]
        self._names = {f"{number.title}  ({number.text[:40]})": name for name, number in offered}
        self._numbers.show_choice([(name, title) for title, name in self._names.items()], "")
        doubts = misspellings(self.store.document.caption, list(numbers))
        having(self._doubts, text=doubts, visible=bool(doubts))

    def _insert(self, title: str) -> None:
        self._numbers.setCurrentIndex(-1)
        self._caption.insertPlainText(f"{{{self._names[title]}}}")
        self._caption.setFocus()

    def _show_project(self) -> None:
        project = self.store.project
        lines = [f"{number}.  {_summary(scene)}" for number, scene in enumerate(project.scenes, 1)]
        with QSignalBlocker(self._list), QSignalBlocker(self._caption):
            if len(lines) != self._list.count():
                self._list.clear()
                self._list.addItems(lines)
            for row, line in enumerate(lines):
                self._list.item(row).setText(line)
            self._list.setCurrentRow(project.current)
            if self._caption.toPlainText() != project.document.caption:
                self._caption.setPlainText(project.document.caption)
        if self._title.text() != project.title:
            self._title.setText(project.title)
        self._buttons["Remove"].setEnabled(len(lines) > 1)
        self._buttons["Move up"].setEnabled(project.current > 0)
        self._buttons["Move down"].setEnabled(project.current < len(lines) - 1)

    def _go_to(self, row: int) -> None:
        if row >= 0:
            self.store.go_to_scene(row)

    def _move(self, to: int) -> None:
        self.store.change_project("Move Scene", scenes.move_scene(self.store.project, to))

    def _dropped(self) -> None:
        self._move(self._list.currentRow())

    def _write_caption(self) -> None:
        self.store.edit(
            "Change Caption", partial(structs.replace, caption=self._caption.toPlainText()), "caption"
        )


def _summary(scene: Document) -> str:
    return " ".join(scene.caption[:200].split()) or f"({scene.y} against {scene.x})"
