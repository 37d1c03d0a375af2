"""Dragging a point in the whole window: the time from one refitted, repainted plot to the next.

The pointer keeps moving, as a hand does, so the next fit is made while the last one is painted.
"""

import itertools
import math

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linexplorer.analysis.document import Recipe
from linexplorer.analysis.generating import generated_project
from linexplorer.ui.application import create_application, show_window
from linexplorer.ui.canvas.gestures import Tool
from tests.benchmarks.timing import Timing, median_time

FRAME = 1 / 60


class Paints(QObject):
    """Knows the last plot that was painted."""

    def __init__(self, canvas):
        super().__init__(canvas)
        self.canvas, self.plot = canvas, canvas.plot_shown
        canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.plot = self.canvas.plot_shown
        return False


def drag_time(kind, rows):
    application = QApplication.instance() or create_application()
    window = show_window(generated_project(Recipe(kind, rows)))
    QTest.qWaitForWindowExposed(window)
    window.wait_until_idle()
    window.set_tool(Tool.MOVE)
    store, viewport, frames = window.store, window.canvas.viewport(), itertools.count(1)
    paints = Paints(window.canvas)
    start = window.canvas.to_pixel(
        *(store.table[name].values[0] for name in (store.document.x, store.document.y))
    )

    def move():
        before, turn = store.document, next(frames) / 7
        QTest.mouseMove(viewport, start + QPoint(round(40 * math.cos(turn)), round(40 * math.sin(turn))))
        assert store.document != before

    def step():
        shown = paints.plot
        while paints.plot is shown:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=start)
    store.results_changed.connect(move)
    move()
    seconds = median_time(step, 200)
    store.results_changed.disconnect(move)
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=start)
    store.history.setClean()
    window.close()
    return seconds


def bench_point_drag():
    for (kind, model), rows in itertools.product(
        (("line", "least squares"), ("blobs", "logistic")), (100, 1_000, 10_000)
    ):
        yield Timing(
            f"Drag a point, {model}, {rows:,} rows: one frame", drag_time(kind, rows), target_seconds=FRAME
        )
