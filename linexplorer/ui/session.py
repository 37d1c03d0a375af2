"""Which file the window has open, saving it, and opening another."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.project import Project
from linexplorer.analysis.sources import PROJECT_SUFFIX, is_project, is_table, open_source
from linexplorer.feedback import Cancelled, Progress, UserError
from linexplorer.ui.dialogs.paths import ask_save_path
from linexplorer.ui.dialogs.questions import ask
from linexplorer.ui.picture import Picture, points_only
from linexplorer.ui.preferences import preferences
from linexplorer.ui.recovery import Recovery
from linexplorer.ui.store import Store

Callback = Callable[[], object]
_MOST_RECENT = 10


def _nothing() -> None:
    pass


class Session(QObject):
    replaced = Signal()
    """Another project is open, and not just another scene."""
    refused = Signal(str)
    """The path of a file that could not be read as a table, once the reason is on screen."""

    def __init__(self, store: Store, window: QMainWindow) -> None:
        super().__init__(window)
        self.store, self.window = store, window
        self.path: Path | None = None
        """The project file that Save writes to."""
        self.recovery = Recovery(self)
        self._projects_opened = 0
        self._after_saving: list[Callback] | None = None
        """A list while a save is under way."""
        self._is_asking = self._may_discard = False
        self._task_watch = QTimer(self, interval=100)
        self._task_watch.timeout.connect(self._close_if_done)
        store.project_changed.connect(self._show_title)
        store.history.cleanChanged.connect(self._show_title)
        self._show_title()

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.store.project.title

    def open(self, source: str) -> None:
        """A table, a project, sample:NAME or lesson:NAME. If it fails, the open work stays as it was."""
        self.load(lambda progress: open_source(source, progress=progress), source)

    def load(
        self,
        make: Callable[[Progress], Project],
        source: str = "",
        failed: Callback = _nothing,
        opened: Callback = _nothing,
    ) -> None:
        """Open the project that `make` builds on a worker.

        Unsaved work is asked about once that has succeeded, so edits made meanwhile are covered too.
        """

        def job(cache: Cache, progress: Progress) -> tuple[Project, Picture]:
            project = make(progress)
            return project, points_only(project.dataset, project.document, Cache())

        def show(loaded: tuple[Project, Picture]) -> None:
            self._projects_opened += 1
            self.came_from(source)
            self.replaced.emit()
            self.store.open(*loaded)
            opened()

        def fail(error: Exception) -> None:
            failed()
            self.store.report(error)
            if isinstance(error, UserError) and is_table(source) and Path(source).is_file():
                self.refused.emit(source)

        title = f"Opening {Path(source).name}".strip()
        self.store.files.submit("open", title, job, lambda loaded: self._settle(lambda: show(loaded)), fail)

    def came_from(self, source: str) -> None:
        self.path = Path(source).absolute() if is_project(source) else None
        self.remember(source)
        self._show_title()

    def save(self, then: Callback = _nothing) -> None:
        """`then` is called only if the project was saved."""
        self.save_to(self.path, then) if self.path else self.save_as(then)

    def save_as(self, then: Callback = _nothing) -> None:
        source = self.store.project.dataset.origin.path
        project = self.store.project
        stem = project.title if len(project.scenes) > 1 else Path(project.dataset.name).stem
        name = (re.sub(r'[\\/:*?"<>|]', " ", stem).strip() or "Untitled") + PROJECT_SUFFIX
        suggestion = self.path or Path(source).parent / name
        if path := ask_save_path(self.window, "Save As", str(suggestion), f"Projects (*{PROJECT_SUFFIX})"):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callback = _nothing) -> None:
        if self._after_saving is not None:
            number = self._projects_opened
            self._after_saving.append(
                lambda: self.save_to(path, then) if number == self._projects_opened else None
            )
            return
        store, project = self.store, self.store.project
        waiting = self._after_saving = [then]

        def job(cache: Cache, progress: Progress) -> None:
            from linexplorer.analysis.project_file import save_project

            save_project(project, path, progress)

        def done(_: None) -> None:
            self._after_saving = None
            self.came_from(str(path))
            # Edits made meanwhile are not in the file, and nor is the state that was clean before.
            is_same = replace(store.project, current=project.current) == project
            store.history.setClean() if is_same else store.history.resetClean()
            self.recovery.keep()
            store.informed.emit(f"Saved {path.name}")
            for callback in waiting:
                callback()

        def fail(error: Exception) -> None:
            self._after_saving = None
            cancelled = isinstance(error, Cancelled)
            store.report(UserError(f"Saving “{path.name}” was cancelled.") if cancelled else error)

        store.files.submit("save", f"Saving {path.name}", job, done, fail)

    def may_close(self) -> bool:
        """If not, it asks, and closes the window itself once it has an answer."""
        is_safe = self.store.history.isClean() and self._after_saving is None and not self.store.has_tasks
        if self._may_discard or is_safe:
            self.recovery.shut_down()
            return True
        if self.store.has_tasks:
            stop = ("&Stop It and Close", lambda: self._settle(self._close))
            ask(
                self.window,
                "unfinished",
                "An export has not finished yet.",
                ("&Finish It First", self._task_watch.start),
                stop,
                ("Cancel", _nothing),
            )
        else:
            self._settle(self._close)
        return False

    def recent_files(self) -> list[str]:
        paths = preferences().value("recent", [], list)
        return [str(path) for path in paths] if isinstance(paths, list) else []

    def remember(self, source: str) -> None:
        if source and Path(source).is_file():
            paths = dict.fromkeys([str(Path(source).resolve()), *self.recent_files()])
            preferences().setValue("recent", list(paths)[:_MOST_RECENT])

    def _close_if_done(self) -> None:
        if not self.store.has_tasks:
            self._task_watch.stop()
            self.window.close()

    def _close(self) -> None:
        self._may_discard = True
        self.window.close()

    def _settle(self, then: Callback) -> None:
        """Go on once the open work is saved or given up."""

        def again() -> None:
            self._settle(then)

        def answer(act: Callback) -> Callback:
            def answered() -> None:
                self._is_asking = False
                act()

            return answered

        if self._after_saving is not None:
            self._after_saving.append(again)
        elif self.store.history.isClean():
            then()
        elif not self._is_asking:
            self._is_asking = True
            ask(
                self.window,
                "unsaved",
                f"Save the changes to “{self.name}”? They will be lost otherwise.",
                ("&Save", answer(lambda: self.save(again))),
                ("&Discard", answer(then)),
                ("Cancel", answer(_nothing)),
            )

    def _show_title(self) -> None:
        name = self.name.replace("[*]", "[*][*]")  # Qt's place for the modified mark, and its escape
        title, modified = (
            f"{name}[*] — linexplorer" if name else "linexplorer[*]",
            not self.store.history.isClean(),
        )
        # Each call is a trip to the window system, and this runs at every step of a drag.
        if (title, modified) != (self.window.windowTitle(), self.window.isWindowModified()):
            self.window.setWindowTitle(title)
            self.window.setWindowModified(modified)
