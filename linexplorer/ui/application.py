"""The process around the window."""

import gc
import logging
import signal
import sys
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from linexplorer.analysis.project import Project
from linexplorer.analysis.samples import resource
from linexplorer.analysis.sources import FIRST_SOURCE, open_source, placeholder
from linexplorer.feedback import Progress
from linexplorer.ui.appearance import apply_scheme
from linexplorer.ui.preferences import state_folder
from linexplorer.ui.store import unexpected
from linexplorer.ui.window import MainWindow

APPLICATION_ID = "org.linexplorer.linexplorer"
_open_windows: set[MainWindow] = set()
"""Keeps a window alive though its caller drops it."""


def create_application() -> QApplication:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("linexplorer")
    application.setDesktopFileName(APPLICATION_ID)
    application.setWindowIcon(QIcon(str(resource("icons", "linexplorer.png"))))
    application.setStyle("Fusion")
    apply_scheme()
    application.styleHints().colorSchemeChanged.connect(apply_scheme)
    # A worker that is busy in Python hands over sooner, so the window keeps its frames.
    sys.setswitchinterval(0.0002)
    return application


def show_window(project: Project, source: str = "") -> MainWindow:
    """Where `source` is a project file, Save writes to it."""
    window = MainWindow(project)
    window.session.came_from(source)
    _open_windows.add(window)
    window.closed.connect(lambda: _open_windows.discard(window))
    window.show()
    return window


def run(make: Callable[[Progress], Project], source: str) -> int:
    """The app: show the window at once, and open in it what `make` builds."""
    application = create_application()
    is_quick = source == FIRST_SOURCE
    window = show_window(make(lambda _: None) if is_quick else placeholder())
    _survive_exceptions(window)
    offer_recovery = window.session.recovery.offer

    def fall_back() -> None:
        window.store.open(open_source(FIRST_SOURCE))
        offer_recovery()

    if is_quick:
        QTimer.singleShot(0, window, offer_recovery)
    else:
        window.session.load(make, source, failed=fall_back, opened=offer_recovery)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()  # what start-up made lives on, and need not be searched for cycles
    return application.exec()


def _survive_exceptions(window: MainWindow) -> None:
    def show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.store.complained.emit(unexpected(error))
        log = logging.getLogger("linexplorer")
        path = state_folder() / "errors.log"
        if not log.handlers:
            log.addHandler(RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8"))
            log.handlers[0].setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.error("Unexpected exception", exc_info=(kind, error, trace))
        window.store.complained.emit(f"{unexpected(error)} The details are in {path}.")

    sys.excepthook = show
