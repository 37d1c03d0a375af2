"""The canvas, with its repaint, beside a plain pyqtgraph scatter; and the export of a large cloud."""

import itertools
import math
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linexplorer.export.figure import FigureOptions, render_figure
from linexplorer.plots.plot import CLASS_MARKERS, Axis, Curve, Plot, Points, PointStyle, Shading, View
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.canvas.gestures import Tool
from tests.benchmarks.timing import Timing, median_time

SIZE = (900, 560)
SPAN = (-6.0, 6.0)
LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def cloud(count, classes=1):
    random = np.random.default_rng(0)
    x = random.standard_normal(count)
    y = 0.8 * x + 0.7 * random.standard_normal(count)
    if classes == 1:
        return Points(x, y, rows="all")
    styles = tuple(PointStyle(place, CLASS_MARKERS[place]) for place in range(classes))
    return Points(x, y, styles, random.integers(0, classes, count, dtype=np.int8), rows="all")


def plot_of(points, slope=0.8, under=()):
    line = Curve(np.array(SPAN), slope * np.array(SPAN), label="Fit")
    notes = (f"y = {slope:.4f} × x", f"RMSE {slope / 2:.4f}")
    return Plot(Axis("x", SPAN), Axis("y", SPAN), (*under, points, line), notes=notes)


@contextmanager
def shown(kind):
    application = QApplication.instance() or QApplication([])
    widget = kind()
    widget.resize(*SIZE)
    widget.show()
    QTest.qWaitForWindowExposed(widget)
    yield widget
    widget.close()
    application.processEvents()


def settle(canvas):
    QApplication.processEvents()
    while not canvas.is_idle():
        time.sleep(0.001)
    QApplication.processEvents()


def frame_time(step, frames=40):
    """The median time of `step(frame)` and the repaint that it causes."""
    counter = itertools.count(1)
    return median_time(lambda: (step(next(counter)), QApplication.processEvents()), frames)


def move(canvas, frame, buttons):
    """The pointer circles the middle of the cloud."""
    place = QPointF(470 + 90 * math.cos(frame / 7), 280 + 70 * math.sin(frame / 7))
    event = QMouseEvent(
        QEvent.Type.MouseMove, place, place, NO_BUTTON, buttons, Qt.KeyboardModifier.NoModifier
    )
    QApplication.sendEvent(canvas.viewport(), event)


def drag_times(canvas, tool):
    """Of one frame of the drag, and of its release."""
    canvas.set_tool(tool)
    QTest.mousePress(canvas.viewport(), LEFT, pos=QPoint(560, 280))
    dragging = frame_time(lambda frame: move(canvas, frame, LEFT))
    start = time.perf_counter()
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=QPoint(560, 280))
    QApplication.processEvents()
    return dragging, time.perf_counter() - start


def draw_time(canvas, points, frames):
    return frame_time(lambda _: (canvas.set_plot(plot_of(replace(points))), settle(canvas)), frames)


def peer_times(points):
    """Of the first draw and of a pan."""
    import pyqtgraph as pg

    with shown(pg.PlotWidget) as peer:
        peer.setRange(xRange=SPAN, yRange=SPAN)
        start = time.perf_counter()
        peer.addItem(pg.ScatterPlotItem(points.x, points.y, size=3, pen=None))
        peer.viewport().repaint()
        first = time.perf_counter() - start
        return first, frame_time(
            lambda _: (peer.getViewBox().translateBy(x=0.05), peer.viewport().repaint()), 3
        )


def gestures(canvas, points, rows, target, peer_pan=None):
    peer = ("ScatterPlotItem's pan", peer_pan, 8) if peer_pan else ()
    yield Timing(
        f"Hover, {rows}", frame_time(lambda frame: move(canvas, frame, NO_BUTTON)), target_seconds=target
    )

    def select(chosen, how):
        mask = np.zeros(len(points.x), dtype=bool)
        mask[chosen] = True
        canvas.set_selection(mask)

    canvas.selected.connect(select)
    dragging, release = drag_times(canvas, Tool.LASSO)
    yield Timing(f"Lasso, one frame, {rows}", dragging, target_seconds=target)
    yield Timing(f"Lasso, release until highlighted, {rows}", release, target_seconds=0.1 if peer else None)
    canvas.set_selection(None)
    settle(canvas)
    yield Timing(f"Pan, {rows}", drag_times(canvas, Tool.PAN)[0], *peer, target_seconds=target)
    zooming = frame_time(lambda frame: canvas.zoom(1.05 if frame % 20 < 10 else 1 / 1.05))
    yield Timing(f"Zoom, {rows}", zooming, *peer, target_seconds=target)
    sharp = frame_time(lambda frame: (canvas.set_view(View((-6, 6 + frame / 9), SPAN)), settle(canvas)), 3)
    yield Timing(f"New view until binned again, {rows}", sharp)


def bench_million_points():
    points = cloud(1_000_000)
    peer_first, peer_pan = peer_times(points)
    with shown(Canvas) as canvas:
        drawing = draw_time(canvas, cloud(1_000_000, classes=3), 5)
        yield Timing("New cloud of three classes, 1M points", drawing, target_seconds=0.06)
        drawing = draw_time(canvas, points, 5)
        yield Timing("New cloud, 1M points", drawing, "ScatterPlotItem", peer_first, 20, 0.06)
        opacity = np.tile(np.linspace(0, 0.3, 200), (200, 1))
        sides = (opacity > 0.15).astype(np.int8)

        def refit(frame):
            canvas.set_plot(plot_of(points, 0.8 + frame / 99, (Shading(SPAN, SPAN, (0, 1), sides, opacity),)))

        yield Timing("New line, notes and shading over 1M points", frame_time(refit), target_seconds=0.006)
        yield from gestures(canvas, points, "1M points", 1 / 60, peer_pan)


def bench_ten_million_points():
    points = cloud(10_000_000)
    with shown(Canvas) as canvas:
        yield Timing("New cloud, 10M points", draw_time(canvas, points, 1), note="binned on a thread")
        yield from gestures(canvas, points, "10M points", 1 / 15)


def bench_point_dragging():
    with shown(Canvas) as canvas:
        for count, classes in ((3000, 1), (10_000, 1), (10_000, 3)):
            drawing = draw_time(canvas, cloud(count, classes), 30)
            yield Timing(f"Replace {count:,} points, classes: {classes}", drawing, target_seconds=0.008)


def bench_figure_export():
    plot = plot_of(cloud(1_000_000))
    for form in ("png", "svg", "pdf"):
        size = len(render_figure(plot, form, FigureOptions()))
        seconds = median_time(lambda form=form: render_figure(plot, form, FigureOptions()), 1)
        yield Timing(
            f"Export 1M points as {form.upper()}", seconds, target_seconds=2, note=f"{size / 1e6:.2f} MB"
        )
