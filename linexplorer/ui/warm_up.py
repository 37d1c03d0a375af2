"""Slow imports that the first plot can do without, made on a worker before anything waits for them."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import QTimer

from linexplorer.ui.store import Store

_AFTER_FIRST_PAINT_MS = 60


def warm_up(store: Store) -> None:
    def load(module: str, then: Callable[[object], None]) -> None:
        store.errands.submit(module, "", lambda *_: import_module(module), then, store.report)

    def start() -> None:
        store.results_changed.disconnect(timer.start)
        load("qtawesome", lambda _: store.theme_changed.emit())  # which paints the icons
        load("scipy.special", lambda _: None)

    timer = QTimer(store, singleShot=True, interval=_AFTER_FIRST_PAINT_MS)
    timer.timeout.connect(start)
    store.results_changed.connect(timer.start)
