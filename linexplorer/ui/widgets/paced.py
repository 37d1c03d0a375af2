"""The base of views whose work may be too slow to follow a drag."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent

from linexplorer.analysis.cache import Cache
from linexplorer.feedback import Cancelled, Progress, UserError
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.live import LiveWidget
from linexplorer.ui.widgets.text import plain_label
from linexplorer.ui.worker import Job

T = TypeVar("T")

_LIVE_ROWS = 2_000
_LIVE_SECONDS = 0.04
_LULL_SECONDS = 0.15
_NAP_SECONDS = 0.02
_BADGE_MS = 100


@dataclass
class _Pace:
    """All that a job shares with its widget."""

    edited: float = 0.0
    took: float = 0.0


class PacedWidget(LiveWidget):
    """Quick work follows every step. Slow work stands still until the edits pause, under an "Updating" badge."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._pace = _Pace()
        self.badge = plain_label("Updating…", parent=self)
        self.badge.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.badge.setStyleSheet(
            "background: palette(window); border: 1px solid palette(mid); border-radius: 4px; padding: 1px 6px"
        )
        self.badge.hide()
        self._overdue = QTimer(self, interval=_BADGE_MS, singleShot=True)
        self._overdue.timeout.connect(self._show_badge)
        store.project_changed.connect(self._note_edit)

    def say(self, message: str) -> None:
        """Show this in place of what could not be worked out."""
        raise NotImplementedError

    def catch_up(self, title: str, job: Job[T], done: Callable[[T], None], steady: bool = False) -> None:
        """`steady` work does not depend on λ, so a drag does not start it afresh."""
        results, pace = self.store.results, self._pace
        if results.fit is None:
            self.stop()
            self.say(results.failure or "Fitting…")
            return
        large = results.table.n_rows > _LIVE_ROWS
        patient = large or (not steady and pace.took > _LIVE_SECONDS)

        def paced(cache: Cache, progress: Progress) -> T:
            def report(share: float) -> None:
                progress(share)
                while patient and time.monotonic() < pace.edited + _LULL_SECONDS:
                    time.sleep(_NAP_SECONDS)
                    progress(share)

            if not steady:
                report(0.0)
            start = time.monotonic()
            value = job(cache, report)
            pace.took = time.monotonic() - start
            return value

        def deliver(value: T) -> None:
            self._hide_badge()
            done(value)

        if patient and not steady:
            self.store.extras.withdraw(id(self))
        if self.badge.isHidden() and not self._overdue.isActive():
            self._overdue.start()
        self.compute(title, paced, deliver, self._fail)

    def stop(self) -> None:
        self.store.extras.withdraw(id(self))
        self._hide_badge()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._hide_badge()

    def _fail(self, error: Exception) -> None:
        self._hide_badge()
        self.say("Cancelled." if isinstance(error, Cancelled) else str(error))
        if not isinstance(error, UserError):
            self.store.report(error)

    def _note_edit(self) -> None:
        self._pace.edited = time.monotonic()

    def _show_badge(self) -> None:
        self.badge.adjustSize()
        self.badge.move(self.width() - self.badge.width() - 4, self.height() - self.badge.height() - 2)
        self.badge.raise_()
        self.badge.show()

    def _hide_badge(self) -> None:
        self._overdue.stop()
        self.badge.hide()
