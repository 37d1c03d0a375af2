"""What the export commands do: ask where, wait for the current fit, and write on a worker."""

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QGuiApplication

from linexplorer.analysis.results import Results
from linexplorer.export.destinations import sources_of
from linexplorer.export.exporter import Exporter
from linexplorer.feedback import Progress
from linexplorer.plots.plot import Figure, View
from linexplorer.ui.dialogs.figure_export import FigureDialog, last_choices
from linexplorer.ui.dialogs.paths import ask_export_path, ask_folder
from linexplorer.ui.panels.scored_file import ScoredFile
from linexplorer.ui.plot_copies import Shown, copy_as_shown, when_drawn

if TYPE_CHECKING:
    from linexplorer.ui.window import MainWindow

T = TypeVar("T")


class ExportTasks:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._store = window, window.store

    def figure(self, widget: Shown) -> None:
        def ask(figure: Figure, view: View | None) -> None:
            name = self._name(figure.title or "plot")
            FigureDialog(self._store, figure, view, name, self._window).open()

        when_drawn(self._store, widget, ask)

    def copy_plot(self, widget: Shown) -> None:
        copy_as_shown(self._store, widget)

    def file(self, export: str) -> None:
        """`export` names a method of `Exporter`."""
        path = ask_export_path(self._window, f"Export {export.capitalize()}", export, self._name(export))
        if path:
            self._run(
                f"Writing {path.name}",
                lambda exporter, progress: getattr(exporter, export)(path, progress),
                lambda paths: self._store.informed.emit(f"Wrote {' and '.join(map(str, paths or [path]))}"),
            )

    def copy_text(self, export: str, suffix: str) -> None:
        def put(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._store.informed.emit(f"Copied the {export}")

        self._run(
            "Copying", lambda exporter, progress: getattr(exporter, f"{export}_text")(suffix, progress), put
        )

    def everything(self) -> None:
        """Into a new folder inside the chosen one, so that nothing is replaced unasked."""
        parent = ask_folder(self._window, "Export Everything into a New Folder in…")
        if parent is None:
            return
        name = self._name("export")

        def write(exporter: Exporter, progress: Progress) -> tuple[Path, list[str]]:
            folders = (parent / (f"{name} {number}" if number > 1 else name) for number in count(1))
            folder = next(folder for folder in folders if not os.path.lexists(folder))
            return folder, exporter.everything(folder, progress)

        def tell(written: tuple[Path, list[str]]) -> None:
            folder, skipped = written
            self._store.informed.emit(f"Wrote {folder}")
            if skipped:
                self._store.complained.emit(" ".join([f"Wrote {folder}.", *skipped]))

        self._run("Exporting everything", write, tell)

    def _run(self, title: str, work: Callable[[Exporter, Progress], T], done: Callable[[T], None]) -> None:
        store, canvas = self._store, self._window.canvas
        scored = [str(page.path) for page in self._window.findChildren(ScoredFile) if page.path]

        def start(results: Results) -> None:
            view = canvas.view() if canvas.is_zoomed else None
            exporter = Exporter(
                store.project, results, (*sources_of(store.project), *scored), last_choices().options, view
            )
            store.run_task(title, lambda progress: work(exporter, progress), done)

        store.when_current(start)

    def _name(self, what: str) -> str:
        """A suggestion that any file system takes."""
        name = f"{Path(self._store.project.dataset.name).stem[:60]} {what[:60].lower()}"
        return re.sub(r"[^\w-]+", " ", name).strip()
