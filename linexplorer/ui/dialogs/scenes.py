"""The editor of a project's scenes. It stays open beside the window, and every change shows there at once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from linexplorer.analysis import scenes
from linexplorer.analysis.captions import LiveNumber, live_numbers
from linexplorer.analysis.document import Document
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.chooser import Chooser
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

_MOST_OFFERED = 300


def edit_scenes(store: Store, window: QWidget) -> None:
    dialog = window.findChild(QDialog, "scenes")
    if dialog is None:
        dialog = having(QDialog(window), objectName="scenes", windowTitle="Scenes")
        QVBoxLayout(dialog).addWidget(editor := SceneEditor(store))
        editor.close_button.clicked.connect(dialog.close)
        dialog.resize(520, 460)
    dialog.show()
    dialog.activateWindow()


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
        self.close_button = having(QPushButton("Close"), autoDefault=False, accessibleName="Close")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        heading, middle, buttons, foot = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(), QHBoxLayout()
        heading.addWidget(plain_label("Title"))
        heading.addWidget(self._title)
        self._buttons: dict[str, QPushButton] = {}
        actions: dict[str, Callable[[], object]] = {
            "Add": lambda: store.change_project("Add Scene", scenes.add_scene(store.project)),
            "Remove": lambda: store.change_project("Remove Scene", scenes.remove_scene(store.project)),
            "Move up": lambda: self._move(store.project.current - 1),
            "Move down": lambda: self._move(store.project.current + 1),
        }
        for text, action in actions.items():
            self._buttons[text] = button = having(
                QPushButton(text), objectName=text, accessibleName=text, autoDefault=False
            )
            button.clicked.connect(action)
            buttons.addWidget(button)
        self._buttons["Add"].setToolTip("A copy of this scene. Change it in the window.")
        buttons.addStretch()
        middle.addWidget(self._list, 1)
        middle.addLayout(buttons)
        foot.addWidget(self._numbers, 1)
        foot.addWidget(self.close_button)
        layout.addLayout(heading)
        layout.addLayout(middle, 3)
        layout.addWidget(plain_label("Caption"))
        layout.addWidget(self._caption, 2)
        layout.addLayout(foot)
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
        self._caption.setFocus()

    def refresh(self) -> None:
        results = self.store.results
        self.compute("", lambda cache, progress: live_numbers(results, cache, progress), self._offer)

    def _offer(self, numbers: dict[str, LiveNumber]) -> None:
        offered = list(numbers.items())[:_MOST_OFFERED]
        self._names = {f"{number.title}  ({number.text[:40]})": name for name, number in offered}
        self._numbers.show_choice([(name, title) for title, name in self._names.items()], "")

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
