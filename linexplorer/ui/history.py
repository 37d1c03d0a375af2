"""Undo, as one command that swaps Projects."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

from linexplorer.analysis.project import Project
from linexplorer.ui.widgets.text import menu_text

MOST_STEPS = 300
MOST_BYTES = 500_000_000
"""Of tables and row sets that only the history still holds."""


class _Swap(QUndoCommand):
    def __init__(self, label: str, before: Project, after: Project, show: Callable[[Project], None]) -> None:
        super().__init__(menu_text(label))
        self.projects: tuple[Project, Project] | None = (before, after)
        self.size = _released_bytes(before, after)
        self._show = show

    def undo(self) -> None:
        if self.projects:
            self._show(self.projects[0])

    def redo(self) -> None:
        if self.projects:
            self._show(self.projects[1])


class History(QUndoStack):
    def __init__(self, show: Callable[[Project], None], parent: QObject) -> None:
        super().__init__(parent)
        self.setUndoLimit(MOST_STEPS)
        self._show = show
        self._gesture = ""
        self._last: _Swap | None = None
        self.indexChanged.connect(self.end_gesture)
        self.cleanChanged.connect(self.end_gesture)

    def continues(self, gesture: str) -> bool:
        return bool(gesture) and gesture == self._gesture

    def record(self, label: str, before: Project, after: Project, gesture: str = "") -> None:
        """Changes that share a gesture's name make one step, until `end_gesture`."""
        if self.continues(gesture) and self._last and self._last.projects:
            self._last.projects = (self._last.projects[0], after)
            self._show(after)
            return
        command = _Swap(label, before, after, self._show)
        self.push(command)
        self._gesture, self._last = gesture, command
        if command.size:
            self._keep_to_budget()

    def end_gesture(self) -> None:
        self._gesture, self._last = "", None

    def retract(self) -> bool:
        """Take back the last step for good."""
        if not self.canUndo() or self.canRedo():
            return False
        command = self.command(self.index() - 1)
        command.undo()
        command.setObsolete(True)
        self.undo()  # which deletes an obsolete command without running it
        return True

    def _keep_to_budget(self) -> None:
        held = 0
        for index in reversed(range(self.count())):
            command = self.command(index)
            assert isinstance(command, _Swap)
            if held > MOST_BYTES:
                command.projects, command.size = None, 0
                command.setObsolete(True)
            held += command.size


def _released_bytes(before: Project, after: Project) -> int:
    tables = [table for table in before.datasets if table not in after.datasets]
    kept = {id(bits) for bits in _row_sets(after)}
    row_sets = sum(len(bits) for bits in _row_sets(before) if id(bits) not in kept)
    return row_sets + sum(column.values.nbytes for table in tables for column in table.columns)


def _row_sets(project: Project) -> Iterator[bytes]:
    for scene in project.scenes:
        yield from (
            rows.bits
            for rows in (scene.filter.hidden, scene.shaping.deleted, *(flag.rows for flag in scene.flags))
        )
