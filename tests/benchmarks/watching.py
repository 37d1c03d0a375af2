"""Timing the real window: how long until it is idle, and the longest that its event loop was held up."""

import gc
import itertools
import time
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

import linexplorer
from linexplorer.ui.application import create_application

FRAME = 1 / 60


@contextmanager
def opened(*data, **options):
    application = QApplication.instance() or create_application()
    window = linexplorer.explore(*data, **options)
    window.wait_until_idle()
    spin(0.3)  # the icons arrive
    gc.freeze()  # as the app does after starting
    yield window
    window.store.history.setClean()
    window.close()
    window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.unfreeze()


def spin(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


@dataclass
class Watch:
    seconds: float = 0.0
    stall: float = 0.0

    @property
    def note(self):
        return f"longest stall {self.stall * 1000:.0f} ms"


@contextmanager
def watched():
    watch, beats = Watch(), [time.perf_counter()]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    yield watch
    timer.stop()
    beats.append(time.perf_counter())
    watch.seconds = beats[-1] - beats[0]
    watch.stall = max(later - earlier for earlier, later in itertools.pairwise(beats))


def until_idle(window, action):
    with watched() as watch:
        action()
        window.wait_until_idle()
    return watch


class _Paints(QObject):
    count = 0

    def eventFilter(self, _, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


@dataclass
class Drag:
    frame: float
    """The mean time between repaints of the canvas, or of the slider where the fit lags."""
    fit: float
    """The mean time between new results."""
    note: str


def dragged(window, step, seconds=1.5, painted=None):
    """Calls `step(n)` 125 times a second, as a mouse reports, and counts what the user gets to see."""
    paints, fits, counter = _Paints(), [], itertools.count(1)
    painted = painted or window.canvas.viewport()
    painted.installEventFilter(paints)
    connection = window.store.results_changed.connect(lambda: fits.append(1))
    mouse = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(lambda: step(next(counter)))
    with watched() as watch:
        mouse.start()
        spin(seconds)
        mouse.stop()
    painted.removeEventFilter(paints)
    QObject.disconnect(connection)
    drag = Drag(watch.seconds / max(paints.count, 1), watch.seconds / max(len(fits), 1), watch.note)
    window.wait_until_idle()
    return drag


def drag_lambda(window, **how):
    slider = window.settings.lam.slider
    slider.setSliderDown(True)
    drag = dragged(window, lambda n: slider.setValue(40 + abs(2 * n % 560 - 280)), **how)
    slider.setSliderDown(False)
    return drag
