"""The longest stall of the window's event loop while a very long or very wide table is used."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pyarrow as pa
from pyarrow import csv
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from linexplorer.analysis.sources import open_source
from linexplorer.ui.application import create_application, show_window
from tests.benchmarks.timing import Timing
from tests.benchmarks.watching import spin, watched

TARGET_SECONDS = 0.1
SCATTERED_ROWS = 100_000


@contextmanager
def window_and_folder():
    """With settings and recovery files of its own."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, XDG_DATA_HOME=folder):
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        application = QApplication.instance() or create_application()
        window = show_window(open_source("sample:stackloss"))
        window.wait_until_idle()
        try:
            yield window, Path(folder)
        finally:
            window.store.history.setClean()
            window.close()
            application.processEvents()


def stall(window, work, *steps):
    """From the first step until the last has settled."""
    with watched() as watch:
        for step in steps:
            step()
            window.wait_until_idle()
            while window.session.recovery.lane.ticket:
                spin(0.001)
    return Timing(work, watch.stall, target_seconds=TARGET_SECONDS, note=f"done in {watch.seconds:.2f} s")


def stalls(n_rows, n_columns):
    random = np.random.default_rng(0)
    size = f"Longest stall, {n_rows:,} × {n_columns:,}"
    with window_and_folder() as (window, folder):
        store, table, session = window.store, window.table, window.session
        columns = {f"c{place}": random.normal(size=n_rows).round(4) for place in range(n_columns)}
        csv.write_csv(pa.table(columns), folder / "table.csv")
        del columns
        scattered = random.choice(n_rows, min(SCATTERED_ROWS, n_rows // 2), replace=False)

        def scroll(bar):
            return [
                lambda share=share: bar.setValue(int(share * bar.maximum())) for share in (0.3, 0.9, 1, 0)
            ]

        def sort(place):
            return lambda: table.horizontalHeader().setSortIndicator(place, Qt.SortOrder.DescendingOrder)

        yield stall(window, f"{size}: opening", lambda: session.open(str(folder / "table.csv")))
        bars = (table.verticalScrollBar(), table.horizontalScrollBar())
        yield stall(window, f"{size}: scrolling", *scroll(bars[0]), *scroll(bars[1]))
        yield stall(window, f"{size}: sorting by a column, then by residual", sort(2), sort(5))
        yield stall(
            window, f"{size}: select all", window.commands["select_all"].trigger, store.clear_selection
        )
        yield stall(window, f"{size}: scattered selection", lambda: store.select(scattered))
        yield stall(window, f"{size}: hiding that selection", window.commands["hide_rows"].trigger)
        yield stall(window, f"{size}: keeping unsaved work", session.recovery.keep)
        yield stall(window, f"{size}: saving", lambda: session.save_to(folder / "table.linex"))
        yield stall(window, f"{size}: the Columns tab", lambda: window.open_tab("Columns"))
        yield stall(window, f"{size}: opening the project", lambda: session.open(str(folder / "table.linex")))


def bench_ten_million_rows():
    yield from stalls(10_000_000, 3)


def bench_five_thousand_columns():
    yield from stalls(1000, 5000)
