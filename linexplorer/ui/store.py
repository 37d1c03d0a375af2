"""The window's state, and the one gate for changing it."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.document import Document
from linexplorer.analysis.project import Project
from linexplorer.analysis.results import Results
from linexplorer.arrays import Ints, Mask
from linexplorer.data.dataset import Dataset
from linexplorer.data.rowset import RowSet
from linexplorer.feedback import Cancelled, Progress, UserError
from linexplorer.plots.plot import Layer, View
from linexplorer.plots.theme import LIGHT, Theme
from linexplorer.ui.history import History
from linexplorer.ui.picture import Picture, axes_of, fitted_picture, points_only
from linexplorer.ui.worker import Lane

T = TypeVar("T")
CANCELLED = "The fit was cancelled. Model ▸ Fit Again starts it anew."
_PATIENCE_MS = 120
"""How long an outdated fit stays on screen before the bare points replace it."""


class Store(QObject):
    opened = Signal()
    """Another project, or another scene of this one."""
    project_changed = Signal()
    results_changed = Signal()
    picture_changed = Signal()
    """With new results, and when only the view moved."""
    selection_changed = Signal()
    theme_changed = Signal()
    marks_changed = Signal()
    plot_clicked = Signal(float, float)
    complained = Signal(str)
    informed = Signal(str)

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = project
        self.picture = points_only(project.dataset, project.document, Cache())
        self.selection: Mask | None = None
        self.marks: tuple[Layer, ...] = ()
        """Drawn over the plot, outside undo and exports: such as a what-if's point."""
        self.theme: Theme = LIGHT
        self.history = History(self._show, self)
        self.fit_lane = Lane("fit", self)
        self.extras = Lane("extras", self, remembered_requests=6)
        """For slow work that follows a fit, such as a path or a cross-validation."""
        self.errands = Lane("errands", self)
        """For short work that must not queue behind that: sorting, a ghost line."""
        self.files = Lane("files", self, remembered_requests=1)
        self.lanes = (self.files, self.fit_lane, self.extras, self.errands)
        self._view: View | None = None
        self._settled = self._dragging = False
        self._waiting_for: list[Callable[[Results], None]] = []
        self._tasks: set[object] = set()
        self._meanwhile: list[Picture] = []
        self._patience = QTimer(self, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_points_meanwhile)
        self.refit()

    @property
    def document(self) -> Document:
        return self.project.document

    @property
    def results(self) -> Results:
        """The latest to arrive. They carry their own document, which may be a step behind `document`."""
        return self.picture.results

    @property
    def table(self) -> Dataset:
        return self.results.table

    @property
    def table_is_current(self) -> bool:
        """Whether `table` has the columns that `document` names."""
        return (
            self.picture.dataset is self.project.dataset
            and self.results.document.shaping == self.document.shaping
        )

    @property
    def rows_are_current(self) -> bool:
        """Whether a row on screen is that row of `document`'s table."""
        dataset = self.project.dataset
        return (
            self.picture.dataset is dataset
            and self.table.n_rows <= dataset.n_rows + self.document.shaping.added_rows
        )

    @property
    def has_tasks(self) -> bool:
        """Whether closing now would lose an export that was asked for."""
        return bool(self._tasks or self._waiting_for)

    @property
    def busy_lane(self) -> Lane | None:
        """The one whose work the status bar names, and that `cancel` stops."""
        return next(
            (lane for lane in self.lanes if lane.ticket and lane.ticket.title and not lane.ticket.cancelled),
            None,
        )

    @property
    def is_idle(self) -> bool:
        return not any(lane.ticket for lane in self.lanes)

    def open(self, project: Project, picture: Picture | None = None) -> None:
        """Start afresh. `picture` is the project's `points_only`, where a worker has made it already."""
        self.picture = picture or points_only(project.dataset, project.document, Cache())
        self.project, self.selection, self._view = project, None, None
        self._waiting_for.clear()
        self.history.clear()
        self.history.setClean()  # which clearing a stack that is empty already does not announce
        self.extras.cancel()
        for lane in self.lanes:
            lane.forget()
        self.refit()
        for signal in (
            self.opened,
            self.project_changed,
            self.selection_changed,
            self.results_changed,
            self.picture_changed,
        ):
            signal.emit()

    def edit(self, label: str, change: Callable[[Document], Document], gesture: str = "") -> bool:
        """Apply one undoable change, or show why not. Edits that name the same gesture are one step."""
        try:
            document = change(self.document)
        except UserError as error:
            self.report(error)
            return False
        self.change_project(label, self.project.with_document(document), gesture)
        return True

    def edit_rows(self, label: str, change: Callable[[Document], Document]) -> bool:
        """An edit that names rows as they are on screen."""
        if not self.rows_are_current:
            self.report(UserError("The table is still being replaced. Try again in a moment."))
        return self.rows_are_current and self.edit(label, change)

    def change_project(self, label: str, project: Project, gesture: str = "") -> None:
        if project != self.project:
            self._dragging = bool(gesture)
            self.history.record(label, self.project, project, gesture)
            self._dragging = False

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def go_to_scene(self, index: int) -> None:
        """Moving between scenes is no edit, so it is outside undo."""
        self.end_gesture()
        self._show(replace(self.project, current=index))

    def set_view(self, view: View | None) -> None:
        """Have curves and shading drawn for this part of the plane."""
        if view != self._view and self.results.document == self.document:
            self._view = view
            if self.results.failure != CANCELLED:
                self.refit(interrupt=False)

    def select(self, rows: Ints | Mask, how: str = "replace") -> None:
        """`how` is "replace", "add" or "toggle"."""
        mask = np.zeros(self.table.n_rows, bool)
        mask[rows] = self.rows_are_current
        if self.selection is not None and how != "replace":
            mask = mask | self.selection if how == "add" else mask ^ self.selection
        mask &= self.results.rows.shown.mask
        if mask.any() or self.selection is not None:
            self.selection = mask if mask.any() else None
            self.selection_changed.emit()

    def clear_selection(self) -> None:
        self.select(np.empty(0, int))

    def selected_rows(self) -> RowSet:
        return RowSet() if self.selection is None else RowSet.from_mask(self.selection)

    def set_marks(self, marks: tuple[Layer, ...]) -> None:
        if marks or self.marks:
            self.marks = marks
            self.marks_changed.emit()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.theme_changed.emit()

    def when_current(self, then: Callable[[Results], None]) -> None:
        """Call back once the results are those of the document as it stands: what exports wait for."""
        if self._settled:
            then(self.results)
        else:
            self._waiting_for.append(then)

    def run_task(self, title: str, job: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """Read or write files on a worker, with progress, cancellation and a message if it fails."""
        task = object()

        def finish(value: T) -> None:
            self._tasks.discard(task)
            done(value)

        def fail(error: Exception) -> None:
            self._tasks.discard(task)
            self.report(UserError(f"{title} was cancelled.") if isinstance(error, Cancelled) else error)

        self._tasks.add(task)
        self.files.submit(task, title, lambda cache, progress: job(progress), finish, fail)

    def report(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            return
        if isinstance(error, UserError):
            self.complained.emit(str(error))
        elif isinstance(error, MemoryError):
            self.complained.emit("There is not enough memory for that. Your work is as it was.")
        else:
            self.complained.emit(unexpected(error))
            sys.excepthook(type(error), error, error.__traceback__)

    def cancel(self) -> None:
        if lane := self.busy_lane:
            lane.cancel()

    def shut_down(self) -> None:
        self._patience.stop()
        self.history.blockSignals(True)  # it would signal while being destroyed
        for lane in self.lanes:
            lane.shut_down()

    def refit(self, interrupt: bool = True) -> None:
        dataset, document, view = self.project.dataset, self.document, self._view
        self._settled = self._settled and not interrupt and self.results.document == document
        if interrupt:
            self._meanwhile = []
            self._patience.start()
        meanwhile = self._meanwhile

        def job(cache: Cache, progress: Progress) -> Picture:
            if interrupt:
                meanwhile.append(points_only(dataset, document, cache, view))
            return fitted_picture(dataset, document, view, cache, progress)

        self.fit_lane.submit("fit", "Fitting", job, self._accept, self._refuse, interrupt)

    def _show(self, project: Project) -> None:
        before, self.project = self.project, project
        moved = before.current != project.current or before.dataset is not project.dataset
        if moved or axes_of(before) != axes_of(project):
            self._view = None
        if moved:
            self.clear_selection()
            self.opened.emit()
        if moved or before.document != project.document:
            self.refit(interrupt=moved or not self._dragging)
        self.project_changed.emit()

    def _accept(self, picture: Picture) -> None:
        self._patience.stop()
        is_current = picture.dataset is self.project.dataset and picture.results.document == self.document
        if self._settled and is_current:
            # Only the view moved, so the panels have nothing to redo.
            self.picture = replace(picture, results=self.results)
            self.picture_changed.emit()
            return
        self._settled = is_current
        self._set_picture(picture)
        while self._settled and self._waiting_for:
            self._waiting_for.pop(0)(self.results)

    def _refuse(self, error: Exception) -> None:
        self._patience.stop()
        self._waiting_for.clear()
        step = self.history.retract() if isinstance(error, UserError) and not self._settled else ""
        self.report(UserError(f"“{step}” was taken back. {error}") if step else error)
        if step or self._settled:
            return
        # Numbers of an earlier document must not pass for this one's.
        failure = CANCELLED if isinstance(error, Cancelled) else str(error)
        dataset, document, view = self.project.dataset, self.document, self._view
        self.fit_lane.submit(
            "fit",
            "Drawing",
            lambda cache, _: points_only(dataset, document, cache, view, failure),
            self._accept,
            lambda _: None,
        )

    def _show_points_meanwhile(self) -> None:
        if self._meanwhile:
            self._patience.stop()
            self._set_picture(self._meanwhile.pop())

    def _set_picture(self, picture: Picture) -> None:
        shown_before = self.results.rows.shown
        self.picture = picture
        if self.selection is not None and picture.results.rows.shown is not shown_before:
            rows = np.flatnonzero(self.selection[: self.table.n_rows])
            self.select(rows)
        self.picture_changed.emit()
        self.results_changed.emit()


def unexpected(error: BaseException) -> str:
    return f"Something unexpected went wrong ({type(error).__name__}: {error}). Your work is still here."
