"""A seeded user who does anything in any order, on awkward data.

LINEXPLORER_WALK=SEEDSxSTEPS, such as 40x400, makes the walk longer than it is in CI.
"""

import gc
import os
import random
import threading
import weakref

import msgspec
import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QDockWidget,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QWidget,
)
from pytest import approx

import linexplorer
from linexplorer.analysis.analyse import analyse
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.store import CANCELLED
from tests.ui.driving import LEFT, PLAIN

SEEDS, STEPS = map(int, os.environ.get("LINEXPLORER_WALK", "4x120").split("x"))
TYPED = (
    "",
    "0",
    "3",
    "-1",
    "0.25",
    "1e9",
    "nan",
    "x > 0",
    "log(size)",
    "group == 'a'",
    "row < 4",
    "x >",
    "=1+1",
    "<b>",
)
SLOW = ("mnist", "digits", "lesson")
"""Their own tests open these, and they would take most of the walk's time."""


def awkward_table(seed):
    numbers = np.random.default_rng(seed)
    rows = int(numbers.choice([3, 12, 60, 300]))
    x = numbers.normal(size=rows)
    gappy = np.where(numbers.random(rows) < 0.2, np.nan, numbers.normal(size=rows))
    gappy[0] = np.inf
    return pd.DataFrame(
        {
            "id": range(rows),
            "x": x,
            "twin": 2 * x + 1,
            "size": numbers.lognormal(10, 3, rows),
            "a<b & $c$": gappy,
            "constant": 7.0,
            "empty": np.nan,
            "stamp": 1.7e12 + 1e3 * np.arange(rows),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(numbers.integers(0, 900, rows), "D"),
            "group": numbers.choice(["a", "b", "=1+1", "", "rare"], rows, p=[0.45, 0.3, 0.15, 0.08, 0.02]),
            "apart": (x > 0).astype(int),
            "coin": numbers.integers(0, 2, rows),
            "note": [f"note {row}" for row in range(rows)],
            "y": 3 * x + numbers.standard_t(2, rows),
        }
    )


class Walker:
    def __init__(self, seed, folder, monkeypatch):
        self.random, self.folder, self.seed = random.Random(seed), folder, seed
        self.source = folder / "source.csv"
        awkward_table(seed).to_csv(self.source, index=False)
        self.trail = []
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self.path_to_write)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", self.path_to_read)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
        monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
        self.window = linexplorer.explore(self.source)
        # A blocking dialog or menu runs an event loop of its own, in which only a timer can answer it.
        self.answerer = QTimer(interval=10)
        self.answerer.timeout.connect(self.answer)

    def path_to_write(self, parent, title, name, kinds):
        kind = self.random.choice(kinds.split(";;"))
        return str(self.folder / f"out{len(self.trail)}"), kind

    def path_to_read(self, *_):
        return str(self.random.choice([self.source, *sorted(self.folder.glob("out*"))])), ""

    def answer(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            actions = [action for action in menu.actions() if action.isEnabled() and not action.menu()]
            menu.close()
            if actions:
                self.random.choice(actions).trigger()
        elif dialog := QApplication.activeModalWidget():
            self.poke(dialog)
            if isinstance(dialog, QDialog) and dialog.isVisible() and self.random.random() < 0.25:
                dialog.reject()

    def step(self):
        kind = self.random.random()
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        self.answerer.start()
        if dialogs and kind < 0.7:
            self.poke(dialogs[0]) if kind < 0.55 else dialogs[0].reject()
        elif kind < 0.3:
            self.command()
        elif kind < 0.38:
            self.window.commands[self.random.choice(["undo", "undo", "redo"])].trigger()
        elif kind < 0.39:
            self.trail.append("change the source")
            awkward_table(self.seed).sample(frac=0.9, random_state=len(self.trail)).to_csv(
                self.source, index=False
            )
        else:
            self.poke(self.window)
        QApplication.processEvents()
        while QApplication.activeModalWidget() or isinstance(QApplication.activePopupWidget(), QMenu):
            self.answer()
            self.window.wait_until_idle()
        self.answerer.stop()

    def command(self):
        actions = [action for name, action in self.window.commands.actions.items() if name != "quit"]
        action = self.random.choice([action for action in actions if action.isEnabled()])
        while menu := action.menu():
            menu.aboutToShow.emit()
            offered = [item for item in menu.actions() if item.isEnabled() and not item.isSeparator()]
            if not offered:
                return
            action = self.random.choice(offered)
        if not any(word in action.objectName() for word in SLOW):
            self.trail.append(f"command {action.objectName()}")
            action.trigger()

    def poke(self, root):
        kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractItemView, Canvas)
        widgets = [
            widget
            for widget in root.findChildren(QWidget)
            if isinstance(widget, kinds) and widget.isVisible() and widget.isEnabled()
            and not isinstance(widget.parent(), QDockWidget | QComboBox)
            and not widget.inherits("QToolBarExtension")
            and not (widget.inherits("QToolButton") and widget.defaultAction())
        ]  # fmt: skip
        if not widgets:
            return
        widget = self.random.choice(
            [*widgets, *(box for box in widgets if isinstance(box, QComboBox | Canvas))]
        )
        self.trail.append(f"{type(widget).__name__} {widget.objectName() or widget.accessibleName()}")
        if isinstance(widget, QComboBox):
            widget.setCurrentIndex(self.random.randrange(max(1, widget.count())))
            self.trail[-1] += f" → {widget.currentText()}"
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QSlider):
            for _ in range(3):
                widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClick(widget, Qt.Key.Key_Delete)
            QTest.keyClicks(widget, text := self.random.choice(TYPED))
            QTest.keyClick(widget, Qt.Key.Key_Return)
            self.trail[-1] += f" → {text}"
        else:
            self.gesture(widget.viewport())

    def gesture(self, surface):
        def somewhere():
            return QPoint(
                self.random.randrange(max(1, surface.width())),
                self.random.randrange(max(1, surface.height())),
            )

        place = somewhere()
        QTest.mouseMove(surface, place)
        QTest.mousePress(surface, LEFT, PLAIN, place)
        for _ in range(self.random.choice([0, 0, 3])):
            QTest.mouseMove(surface, place := somewhere())
        QTest.mouseRelease(surface, LEFT, PLAIN, place)

    def check(self):
        """The window agrees with a fresh fit of its document."""
        window, store = self.window, self.window.store
        window.wait_until_idle()
        shown = store.results
        assert shown.document == store.document
        assert window.canvas.plot_shown is store.picture.plot
        if shown.failure == CANCELLED:
            return
        fresh = analyse(store.project.dataset, store.document)
        assert (shown.failure, len(shown.fits)) == (fresh.failure, len(fresh.fits))
        for ours, theirs in zip(shown.fits, fresh.fits, strict=True):
            assert ours.rows.count == theirs.rows.count
            for name in ours.metrics.keys() & {"rmse", "log_loss"}:
                scale = np.abs(ours.target.values[ours.rows.mask]).max()
                assert ours.metrics[name] == approx(theirs.metrics[name], rel=1e-4, abs=1e-6 * scale)
        if shown.fit and window.results_panel.scores.isVisible():
            assert window.results_panel.scores.texts()[0][1] == f"{shown.fit.rows.count:,}"
        if window.table.isVisible():
            order = window.table.model().order
            assert np.array_equal(np.sort(order), np.flatnonzero(fresh.rows.shown.mask))


def our_threads():
    """The engine's pool of block workers lasts as long as the process."""
    return {thread for thread in threading.enumerate() if "blocks" not in thread.name}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_order_of_actions(seed, qtbot, tmp_path, monkeypatch):
    threads, windows = our_threads(), set(QApplication.topLevelWidgets())
    walker = Walker(seed, tmp_path, monkeypatch)
    window = walker.window
    try:
        with qtbot.captureExceptions() as exceptions:
            for _ in range(STEPS):
                walker.step()
                if walker.random.random() < 0.5:
                    walker.check()
                if exceptions:
                    raise exceptions[0][1]
    finally:
        print(*walker.trail[-15:], msgspec.json.encode(window.store.document).decode(), sep="\n")
        window.wait_until_idle()
        window.store.refit()  # so that it closes in the middle of a fit
        window.store.history.setClean()
        window.close()
    assert not window.isVisible()
    window.deleteLater()
    store = weakref.ref(window.store)
    del walker.window, window
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    QApplication.processEvents()
    gc.collect()
    assert our_threads() <= threads
    assert set(QApplication.topLevelWidgets()) <= windows
    assert store() is None
