"""What the window is doing, and what went wrong."""

import time

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QStatusBar, QToolButton

from linexplorer.analysis.formatting import counted
from linexplorer.ui.store import Store
from linexplorer.ui.widgets.properties import having
from linexplorer.ui.widgets.text import plain_label

_QUIET_SECONDS = 0.25
"""Work that is over sooner shows no progress, which would only flicker."""


class StatusBar(QStatusBar):
    def __init__(self, store: Store) -> None:
        super().__init__()
        having(self, sizeGripEnabled=False)
        self.store = store
        self.rows, self.work = plain_label(), plain_label()
        self.progress = having(
            QProgressBar(),
            maximum=1000,
            textVisible=False,
            maximumWidth=160,
            maximumHeight=12,
            accessibleName="Progress",
        )
        self.cancel = having(
            QToolButton(), text="Cancel", objectName="cancel", accessibleName="Cancel", autoRaise=True
        )
        self.cancel.clicked.connect(store.cancel)
        self.setFixedHeight(self.cancel.sizeHint().height() + 4)
        self.rows.setContentsMargins(6, 0, 0, 0)
        self.addWidget(self.rows)
        for widget in (self.work, self.progress, self.cancel):
            self.addPermanentWidget(widget)
            widget.hide()
        self._counted: object = None
        self._poll = QTimer(self, interval=80)
        self._poll.timeout.connect(self._show_progress)
        for lane in store.lanes:
            lane.busy_changed.connect(self._watch)
        store.results_changed.connect(self._count_rows)
        store.selection_changed.connect(self._show_rows)
        store.informed.connect(lambda text: self.showMessage(text, 8000))
        self._count_rows()

    def _watch(self) -> None:
        if self.store.is_idle:
            self._show_progress()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        lane = self.store.busy_lane
        ticket = lane.ticket if lane else None
        if ticket and time.monotonic() - ticket.started < _QUIET_SECONDS and self.work.isHidden():
            ticket = None
        for widget in (self.work, self.progress, self.cancel):
            widget.setVisible(ticket is not None)
        if ticket:
            self.work.setText(f"{ticket.title}…")
            self.progress.setValue(round(1000 * ticket.share))
        elif self.store.is_idle:
            self._poll.stop()

    def _count_rows(self) -> None:
        results = self.store.results
        if self._counted != (state := (results.rows, len(results.notices))):
            self._counted = state
            self._show_rows()

    def _show_rows(self) -> None:
        results, selection = self.store.results, self.store.selection
        total = results.table.n_rows - len(results.table.deleted)
        counts = {"filtered out": total - results.rows.shown.count, "flagged": results.rows.flagged.count}
        parts = [counted(total, "row"), *(f"{count:,} {state}" for state, count in counts.items() if count)]
        if results.notices:  # as the panel may be closed, or behind another on a small screen
            parts.append(f"{counted(len(results.notices), 'notice')} in Results")
        if selection is not None:
            parts.append(f"{np.count_nonzero(selection):,} selected (F flags them)")
        self.rows.setText("   ·   ".join(parts))


class MessageBar(QFrame):
    """A refusal, above the plot. It goes with the next change that succeeds."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        having(self, objectName="message")
        self.setStyleSheet("#message { background: rgba(213, 94, 0, 48); border-left: 3px solid #d55e00; }")
        self.label = plain_label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = having(QToolButton(), text="✕", autoRaise=True, accessibleName="Dismiss")
        dismiss.clicked.connect(self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 3, 4, 3)
        layout.addWidget(self.label, 1)
        layout.addWidget(dismiss)
        self.hide()
        store.complained.connect(self.complain)
        store.project_changed.connect(self.hide)

    def complain(self, text: str) -> None:
        self.label.setText(text[:600])
        self.show()
