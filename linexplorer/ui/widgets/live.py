"""The base of every view of the store."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from linexplorer.ui.store import Store
from linexplorer.ui.worker import Job

T = TypeVar("T")


class LiveWidget(QWidget):
    """Calls `refresh` when the state has changed and the widget is visible: hidden, it computes nothing."""

    follows_document = False
    """Controls follow `store.document` at once, and sit out a drag of λ. The rest follow `store.results`."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._state: object = None
        self._basis: object = None
        store.results_changed.connect(self._changed)
        if self.follows_document:
            store.project_changed.connect(self._changed)

    def refresh(self) -> None:
        raise NotImplementedError

    def update_now(self) -> None:
        self._state = None
        self._changed()

    def compute(
        self,
        title: str,
        job: Job[T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
        """Run a job on the extras lane, in place of this widget's last.

        While only λ and its kin move, a running job finishes and is shown, so that a drag sees updates.
        """
        results = self.store.results
        basis = (results.fit and results.fit.solver, results.document.search, results.document.display)
        interrupt, self._basis = basis != self._basis, basis
        self.store.extras.submit(id(self), title, job, done, failed or self.store.report, interrupt)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._changed()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.store.extras.withdraw(id(self))
        self._state = None

    def _changed(self) -> None:
        store = self.store
        if not self.isVisible() or (self.follows_document and not store.table_is_current):
            return
        state: object = store.results
        if self.follows_document:
            document, fit = store.document, store.results.fit
            fits = (replace(document.fit, lam=float(document.fit.lam > 0)), *document.fits[1:])
            state = (
                replace(document, fits=fits),
                store.table,
                store.results.rows,
                fit and (fit.solver, fit.inference is None),
            )
        if state != self._state:
            self._state = state
            self.refresh()
