"""Undo, as one command that swaps Projects."""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import accumulate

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
        self.label, self.before, self.after = label, before, after
        self.size = _released_bytes(before, after)
        self._show = show

    def undo(self) -> None:
        self._show(self.before)

    def redo(self) -> None:
        self._show(self.after)


class History(QUndoStack):
    def __init__(self, show: Callable[[Project], None], parent: QObject) -> None:
        super().__init__(parent)
        self.setUndoLimit(MOST_STEPS)
        self._on_change = show
        self._rebuilding = False
        self._gesture = ""
        self._last: _Swap | None = None
        self.indexChanged.connect(self.end_gesture)
        self.cleanChanged.connect(self.end_gesture)

    @property
    def in_gesture(self) -> bool:
        return bool(self._gesture)

    def record(self, label: str, before: Project, after: Project, gesture: str = "") -> None:
        """Changes that share a gesture's name make one step, until `end_gesture`."""
        if gesture and gesture == self._gesture and self._last:
            self._last.after = after
            self._show(after)
            return
        command = _Swap(label, before, after, self._show)
        self.push(command)
        self._gesture, self._last = gesture, command
        if command.size:
            self._keep_to_budget()

    def end_gesture(self) -> None:
        self._gesture, self._last = "", None

    def retract(self) -> str:
        """Take back the last step for good, and return its label. Empty if there is none to take."""
        if not self.canUndo() or self.canRedo():
            return ""
        command = self._step(self.index() - 1)
        label = command.label
        command.undo()
        command.setObsolete(True)
        self.undo()  # which deletes an obsolete command without running it
        return label

    def _step(self, index: int) -> _Swap:
        command = self.command(index)
        assert isinstance(command, _Swap)
        return command

    def _show(self, project: Project) -> None:
        if not self._rebuilding:
            self._on_change(project)

    def _keep_to_budget(self) -> None:
        """A stack cannot drop its oldest steps, so it is built again from the newest."""
        steps = [self._step(index) for index in range(self.count())]
        held = list(accumulate(step.size for step in reversed(steps)))
        if held[-1] <= MOST_BYTES:
            return
        kept = [(step.label, step.before, step.after) for step in steps[-max(1, bisect(held, MOST_BYTES)) :]]
        self._rebuilding = True
        self.clear()
        self.resetClean()
        for step in kept:
            self.push(_Swap(*step, self._show))
        self._rebuilding = False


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
