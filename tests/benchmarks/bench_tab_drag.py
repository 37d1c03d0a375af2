"""A drag of λ at a million rows, with each of the tabs that follow it open."""

import statistics
import time

import numpy as np
import pandas as pd
from PySide6.QtCore import QCoreApplication, QEventLoop
from PySide6.QtWidgets import QApplication

import linexplorer
from tests.benchmarks.timing import Timing

TABS = ("λ path", "Validation", "Diagnostics", "Compare")


def step_seconds(window, positions):
    """From each move of the slider until its fit is painted."""
    store, slider, times = window.store, window.settings.lam.slider, []
    slider.setSliderDown(True)
    for position in positions:
        start = time.perf_counter()
        slider.setValue(position)
        while store.results.document != store.document:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QCoreApplication.processEvents()
        times.append(time.perf_counter() - start)
    slider.setSliderDown(False)
    window.wait_until_idle()
    return statistics.median(times)


def bench_drag_with_tabs(rows=1_000_000, columns=20):
    application = QApplication.instance() or QApplication([])
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    frame = pd.DataFrame(x, columns=[f"x{place}" for place in range(columns)])
    frame["y"] = x @ random.normal(size=columns) + random.normal(size=rows)
    window = linexplorer.explore(frame, y="y", penalty="l1", lam=1000.0)
    seconds = {}
    for turn, tab in enumerate(("Data", *TABS)):
        window.open_tab(tab)
        window.wait_until_idle()
        seconds[tab] = step_seconds(window, range(100 + turn, 400, 6))
    window.store.history.setClean()
    window.close()
    application.processEvents()
    for tab in TABS:
        work = f"One λ step with the {tab} tab open, {rows:,} × {columns}"
        yield Timing(work, seconds[tab], "The same with the Data tab", seconds["Data"])
