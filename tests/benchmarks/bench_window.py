"""Every feature through the real window, with its repaints."""

import math
import random
import statistics
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

import linexplorer
from linexplorer.analysis import edits, table_edits
from linexplorer.data.rowset import RowSet
from linexplorer.plots.plot import Points
from linexplorer.ui.canvas.gestures import Tool
from linexplorer.ui.panels.tabs import TABS
from tests.benchmarks.bench_canvas import peer_times
from tests.benchmarks.inputs import KINDS, predictors_of, table
from tests.benchmarks.timing import Timing, megabytes, peak_memory
from tests.benchmarks.watching import FRAME, drag_lambda, dragged, opened, spin, until_idle, watched

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
STALL = 0.1


def circle(window, buttons, step):
    viewport = window.canvas.viewport()
    place = QPointF(viewport.rect().center()) + QPointF(90 * math.cos(step / 9), 70 * math.sin(step / 9))
    QApplication.sendEvent(
        viewport,
        QMouseEvent(QEvent.Type.MouseMove, place, place, NO_BUTTON, buttons, Qt.KeyboardModifier.NoModifier),
    )


def gestures(window, size, target, peer_pan=None):
    peer = ("a pyqtgraph scatter's pan", peer_pan, 8) if peer_pan else ()
    viewport = window.canvas.viewport()
    drag = dragged(window, partial(circle, window, NO_BUTTON))
    yield Timing(f"Hover, a frame, {size}", drag.frame, target_seconds=target, note=drag.note)
    for name, tool in (("Lasso", Tool.LASSO), ("Pan", Tool.PAN)):
        window.set_tool(tool)
        QTest.mousePress(viewport, LEFT, pos=viewport.rect().center())
        drag = dragged(window, partial(circle, window, LEFT))
        until_idle(window, lambda: QTest.mouseRelease(viewport, LEFT, pos=viewport.rect().center()))
        yield Timing(
            f"{name}, a frame, {size}",
            drag.frame,
            *(peer if name == "Pan" else ()),
            target_seconds=target,
            note=drag.note,
        )
        window.store.clear_selection()
    drag = dragged(window, lambda step: window.canvas.zoom(1.02 if step // 30 % 2 else 1 / 1.02))
    yield Timing(f"Zoom, a frame, {size}", drag.frame, *peer, target_seconds=target, note=drag.note)
    until_idle(window, window.canvas.fit_to_view)


def axis_change(window):
    store = window.store
    changes = (
        partial(store.edit, "X", partial(edits.set_x, table=store.table, name=f"x{place}"))
        for place in range(1, 6)
    )
    return statistics.median(until_idle(window, change).seconds for change in changes)


def bench_million_rows():
    frame = table(1_000_000, predictors=20)
    with opened(frame, x="x0", y="y") as window:
        first_draw, pan = peer_times(Points(frame.x0.to_numpy(), frame.y.to_numpy()))
        yield Timing(
            "Change an axis, until drawn, 1M",
            axis_change(window),
            "a pyqtgraph scatter's first draw",
            first_draw,
            20,
        )
        yield from gestures(window, "1M", FRAME, pan)
    with opened(frame, x=predictors_of(frame), y="y", penalty="l1") as window:
        for title in TABS:
            until_idle(window, partial(window.open_tab, title))
            drag = drag_lambda(window)
            peer = ("a pyqtgraph scatter's pan", pan, 8) if title == "Data" else ()
            yield Timing(
                f"λ step, lasso 1M × 20, {title} tab open",
                max(drag.frame, drag.fit),
                *peer,
                target_seconds=FRAME,
                note=drag.note,
            )
    with opened(frame, x=["x0", "x1"], y="label") as window:
        drag = drag_lambda(window, painted=window.settings.lam.slider)
        yield Timing("λ drag, logistic 1M × 2, a frame", drag.frame, target_seconds=FRAME, note=drag.note)
        yield Timing("λ drag, logistic 1M × 2, a new fit", drag.fit, target_seconds=1 / 30)


def bench_ten_million_rows():
    with opened(table(10_000_000, predictors=6), x="x0", y="y") as window:
        yield Timing("Change an axis, until drawn, 10M", axis_change(window))
        yield from gestures(window, "10M", 1 / 15)
        drag = drag_lambda(window)
        yield Timing("λ step, ridge, 10M", max(drag.frame, drag.fit), target_seconds=1 / 15, note=drag.note)
        until_idle(
            window,
            lambda: window.store.edit("Class", lambda d: edits.set_class(d, window.store.table, "label")),
        )
        drag = drag_lambda(window, painted=window.settings.lam.slider, seconds=3)
        yield Timing("λ drag, logistic 10M × 2, a frame", drag.frame, target_seconds=1 / 15, note=drag.note)
        yield Timing("λ drag, logistic 10M × 2, a new fit", drag.fit, note=peak_memory())


def afternoon(window, frame, thorough):
    """Named actions, in an order in which each makes sense."""
    store, command = window.store, window.commands

    def edit(change, *arguments, **keywords):
        return partial(store.edit, "Edit", lambda document: change(document, *arguments, **keywords))

    yield "all predictors", edit(edits.set_extra, predictors_of(frame))
    yield "select", lambda: store.select(np.arange(0, len(frame), 97))
    yield "flag", command["flag"].trigger
    yield "sort by residual", lambda: window.table.sortByColumn(5, Qt.SortOrder.DescendingOrder)
    yield "lasso", edit(edits.set_fit, penalty="l1", lam=len(frame) / 100)
    yield "best λ", lambda: window.findChild(QAbstractButton, "best").click()
    yield "filter", edit(edits.set_filter, expression="x1 > -1")
    yield "undo", store.history.undo
    for title in list(TABS)[::-1]:
        yield f"{title} tab", partial(window.open_tab, title)
    if thorough:
        yield "clear flags", command["clear_flags"].trigger
        yield "no penalty", edit(edits.set_fit, lam=0.0)
        yield (
            "bands and labels",
            edit(edits.set_display, confidence=True, marginals=True, label="x1", colour="label"),
        )
        yield "influence", edit(edits.set_display, influence=True)
        yield "added-variable plot", edit(edits.set_display, picture="added")
        yield "plain plot", edit(edits.set_display, picture="slice", influence=False, label="")
        for model in ("huber", "bisquare", "lad", "naive-bayes", "least-squares"):
            yield model, edit(edits.set_model, model)
        yield "degree 3", edit(edits.set_fit, degree=3)
        yield "degree 1", edit(edits.set_fit, degree=1)
    yield "ridge", edit(edits.set_fit, penalty="l2", lam=1.0)
    yield (
        "classify",
        lambda: store.edit("Class", lambda document: edits.set_class(document, store.table, "label")),
    )
    if thorough:
        yield "two predictors", edit(edits.set_extra, [])
        for model in ("threshold", "naive-bayes", "knn"):
            yield f"{model} classifier", edit(edits.set_model, model)


def timed_afternoon(rows, kind, thorough):
    frame = table(rows, kind)
    with opened(frame, x="x0", y="y") as window:
        return {name: until_idle(window, action) for name, action in afternoon(window, frame, thorough)}


def bench_every_feature():
    """At three sizes, which shows how the time grows."""
    small, middle, large = (timed_afternoon(rows, "plain", True) for rows in (1_000, 100_000, 1_000_000))
    for name, watch in large.items():
        sizes = (
            f"{small[name].seconds * 1000:.0f} ms at 1,000; {middle[name].seconds * 1000:.0f} ms at 100,000"
        )
        yield Timing(f"{name}, 1M × 8", watch.seconds, note=f"{sizes}; {watch.note}")
    name, worst = max(large.items(), key=lambda pair: pair[1].stall)
    yield Timing(
        "Longest stall of them all", worst.stall, target_seconds=STALL, note=f"{name}; {peak_memory()}"
    )


def bench_untuned_inputs():
    for kind in KINDS[1:]:
        for rows in (1_000, 100_000, 1_000_000):
            watches = timed_afternoon(rows, kind, False)
            slowest, stalled = (
                max(watches, key=lambda name: getattr(watches[name], key)) for key in ("seconds", "stall")
            )
            total = sum(watch.seconds for watch in watches.values())
            note = f"in {stalled}; all {len(watches)} actions take {total:.1f} s"
            note += f", the slowest being {slowest}, {watches[slowest].seconds:.2f} s"
            yield Timing(
                f"Longest stall, {kind}, {rows:,} rows",
                watches[stalled].stall,
                target_seconds=STALL,
                note=note,
            )


def bench_cancel():
    frame = table(1_000_000, "many classes", predictors=20)
    with opened(frame, x=predictors_of(frame), y="y") as window:
        store = window.store
        for name, change in (
            ("least absolute deviations", partial(edits.set_model, model="lad")),
            ("nearest neighbours", partial(edits.set_model, model="knn")),
            ("12-class logistic", partial(edits.set_class, table=store.table, name="label")),
        ):
            worst = 0.0
            for wait in (0.1, 0.3, 0.6):
                store.edit(name, change)
                spin(wait)
                ticket, start = store.fit_lane.ticket, time.perf_counter()
                store.cancel()
                while ticket is not None and store.fit_lane.ticket is ticket:
                    spin(0.001)
                worst = max(worst, time.perf_counter() - start)
                until_idle(window, store.history.undo)
            yield Timing(f"Cancel {name}, 1M × 20, the worst of three", worst, target_seconds=0.2)


def bench_from_python():
    """`explore` on a DataFrame, until the fit is drawn."""
    with opened():
        for name, options in {
            "least squares": {"y": "y"},
            "lasso by cross-validation": {"y": "y", "penalty": "l1", "lam": "cv"},
            "logistic": {"y": "label"},
        }.items():
            seconds = {}
            for rows in (1_000, 100_000, 1_000_000, 10_000_000)[: 4 if name == "least squares" else 3]:
                frame = table(rows)
                with watched() as watch:
                    window = linexplorer.explore(frame, x=predictors_of(frame), **options)
                    window.wait_until_idle()
                window.close()
                seconds[rows] = watch.seconds
            note = "; ".join(f"{rows:,} rows: {value:.2f} s" for rows, value in seconds.items())
            yield Timing(f"explore, {name}, 1M × 8", seconds[1_000_000], note=note)


def bench_an_hour_of_edits():
    """One edit for each second of an hour, on 100,000 rows."""
    frame, pick, memory = table(100_000), random.Random(0), []
    with opened(frame, x="x0", y="y") as window:
        store = window.store
        changes = (
            lambda document: edits.set_x(document, store.table, f"x{pick.randrange(8)}"),
            lambda document: edits.set_extra(document, pick.sample(predictors_of(frame), 3)),
            lambda document: edits.set_fit(
                document, lam=10 ** pick.uniform(0, 5), penalty=pick.choice(["l1", "l2"])
            ),
            lambda document: edits.flag(document, RowSet.of(pick.sample(range(len(frame)), 5))),
            lambda document: edits.set_filter(document, expression=f"x7 > {pick.uniform(-3, 0)}"),
            lambda document: edits.set_class(document, store.table, pick.choice(["", "", "label"])),
            lambda document: table_edits.set_cells(
                document, store.table, pick.randrange(50), {"y": str(pick.random())}
            ),
        )
        with watched() as watch:
            for count in range(1, 3601):
                store.history.undo() if count % 10 == 0 else store.edit("Edit", pick.choice(changes))
                if count % 40 == 0:
                    window.open_tab(pick.choice(list(TABS)))
                window.wait_until_idle()
                memory.append(megabytes("VmRSS"))
    medians = ", ".join(
        f"{statistics.median(memory[start : start + 600]):.0f}" for start in range(0, 3600, 600)
    )
    yield Timing(
        "3,600 edits, each", watch.seconds / 3600, note=f"median MB in each sixth: {medians}; {watch.note}"
    )
