"""Python's cycle collector, kept to the UI thread: on a worker it could destroy a Qt object, and crash."""

import gc

from PySide6.QtCore import QCoreApplication, QTimer

_INTERVAL_MS = 500
_NAME = "linexplorer collector"


def collect_on_ui_thread() -> None:
    """From now until the application ends."""
    application = QCoreApplication.instance()
    assert application is not None
    if application.findChild(QTimer, _NAME) is None:
        gc.disable()
        timer = QTimer(application, interval=_INTERVAL_MS)
        timer.setObjectName(_NAME)
        timer.timeout.connect(_collect)
        timer.start()


def _collect() -> None:
    due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[1] and due[2] else int(due[1]))
