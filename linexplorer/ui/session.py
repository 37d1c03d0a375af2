"""Which file the window has open, and opening another."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.project import Project
from linexplorer.analysis.sources import open_source
from linexplorer.feedback import Progress
from linexplorer.ui.picture import Picture, points_only
from linexplorer.ui.preferences import preferences
from linexplorer.ui.store import Store

_MOST_RECENT = 10


class Session(QObject):
    def __init__(self, store: Store, window: QMainWindow) -> None:
        super().__init__(window)
        self.store, self.window = store, window
        store.project_changed.connect(self._show_title)
        self._show_title()

    def open(self, source: str) -> None:
        """A table, a project, sample:NAME or lesson:NAME. If it fails, the open work stays as it was."""
        self.load(lambda progress: open_source(source, progress=progress), source)

    def load(
        self, make: Callable[[Progress], Project], source: str = "", failed: Callable[[], None] | None = None
    ) -> None:
        """Open the project that `make` builds on a worker."""

        def job(cache: Cache, progress: Progress) -> tuple[Project, Picture]:
            project = make(progress)
            return project, points_only(project.dataset, project.document, Cache())

        def done(loaded: tuple[Project, Picture]) -> None:
            self.store.open(*loaded)
            self.remember(source)

        def fail(error: Exception) -> None:
            if failed:
                failed()
            self.store.report(error)

        self.store.files.submit("open", f"Opening {Path(source).name}".strip(), job, done, fail)

    def may_close(self) -> bool:
        return True

    def recent_files(self) -> list[str]:
        paths = preferences().value("recent", [], list)
        return [str(path) for path in paths] if isinstance(paths, list) else []

    def remember(self, source: str) -> None:
        if source and Path(source).is_file():
            paths = dict.fromkeys([str(Path(source).resolve()), *self.recent_files()])
            preferences().setValue("recent", list(paths)[:_MOST_RECENT])

    def _show_title(self) -> None:
        self.window.setWindowTitle(" — ".join(filter(None, (self.store.project.title, "linexplorer"))))
