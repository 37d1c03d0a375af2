"""Work off the UI thread."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from linexplorer.analysis.cache import Cache
from linexplorer.feedback import Cancelled, Progress

T = TypeVar("T")
Job = Callable[[Cache, Progress], T]
"""Runs on a worker, so it must hold no Qt object: only frozen state."""
_HEARTBEAT_MS = 10
_STARVED_SECONDS = 0.04
_GIVE_WAY_SECONDS = 0.015


@dataclass
class Ticket:
    """All that a running job and the UI thread share."""

    title: str
    started: float = 0.0
    share: float = 0.0
    cancelled: bool = False
    heartbeat: float = 0.0
    """When the UI thread was last seen in its event loop."""

    def report(self, share: float) -> None:
        if time.monotonic() - self.heartbeat > _STARVED_SECONDS:
            # A loop of small numpy calls takes the GIL back before the window can get it.
            time.sleep(_GIVE_WAY_SECONDS)
            self.heartbeat = time.monotonic()
        if self.cancelled:
            raise Cancelled
        self.share = share


@dataclass
class _Request:
    client: object
    job: Job[Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    ticket: Ticket


class Lane(QObject):
    """One thread and its cache. Each client has at most one request waiting, which a newer one replaces."""

    busy_changed = Signal()
    _finished = Signal(object)

    def __init__(self, name: str, parent: QObject, remembered_requests: int = 2) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(1, f"linexplorer-{name}")
        self._remembered_requests = remembered_requests
        self._cache = Cache(remembered_requests)
        self._waiting: dict[object, _Request] = {}
        self._running: _Request | None = None
        self._closed = False
        self._pulse = QTimer(self, interval=_HEARTBEAT_MS)
        self._pulse.timeout.connect(self._beat)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def ticket(self) -> Ticket | None:
        """The running job's, or None when the lane is idle."""
        return self._running.ticket if self._running else None

    def submit(
        self,
        client: object,
        title: str,
        job: Job[T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
        interrupt: bool = True,
    ) -> None:
        """Without `interrupt`, the client's running job finishes and is delivered first, as a drag needs.

        `failed` also gets `Cancelled` if the user cancels, but nothing when a request is replaced.
        """
        if self._closed:
            return
        if interrupt:
            self.withdraw(client)
        self._waiting[client] = _Request(client, job, done, failed, Ticket(title))
        if self._running is None:
            self._start_next()
            self.busy_changed.emit()

    def withdraw(self, client: object) -> None:
        self._waiting.pop(client, None)
        if self._running and self._running.client == client:
            self._running.ticket.cancelled = True

    def cancel(self) -> None:
        """Stop everything, and tell each client."""
        running = [self._running] if self._running and not self._running.ticket.cancelled else []
        for client, request in {
            request.client: request for request in (*running, *self._waiting.values())
        }.items():
            self.withdraw(client)
            request.failed(Cancelled())

    def forget(self) -> None:
        self._cache = Cache(self._remembered_requests)

    def shut_down(self) -> None:
        self._closed = True
        self._waiting.clear()
        if self._running:
            self._running.ticket.cancelled = True
        self._executor.shutdown()
        self._running = None
        self.forget()

    def _start_next(self) -> None:
        self._running = request = self._waiting.pop(next(iter(self._waiting))) if self._waiting else None
        if request:
            request.ticket.started = request.ticket.heartbeat = time.monotonic()
            if not self._pulse.isActive():
                self._pulse.start()
            future = self._executor.submit(_run, request.job, self._cache, request.ticket)
            future.add_done_callback(self._finished.emit)

    def _beat(self) -> None:
        if self._running:
            self._running.ticket.heartbeat = time.monotonic()
        else:
            self._pulse.stop()

    def _deliver(self, future: "Future[Any]") -> None:
        request = self._running
        if request is None:
            return
        self._start_next()
        self.busy_changed.emit()
        if request.ticket.cancelled:
            return
        try:
            value = future.result()
        except Exception as error:
            request.failed(error)
        else:
            request.done(value)


def _run(job: Job[T], cache: Cache, ticket: Ticket) -> T:
    try:
        value = job(cache, ticket.report)
    except Exception:
        cache.abandon_request()
        raise
    cache.end_request()
    return value
