"""Work on the rows a block at a time: it stays in cache, frees the GIL, and can be cancelled."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from contextvars import copy_context
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from linexplorer.arrays import Floats, Mask, Rows
from linexplorer.feedback import Progress, unwatched

T = TypeVar("T")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Past a few threads, memory bandwidth and the GIL are the limit.
_WORKERS = min(_CORES, 4)
_THREAD_NAME = "linexplorer-blocks"
_LEAST_BLOCK_SECONDS = 2e-4
_LEAST_TOTAL_SECONDS = 4e-3


class _OneBlasThread:
    """Keeps BLAS to one thread while anyone is inside, as its own would fight ours for the cores.

    It also suits many small factorisations in a row, for which waking threads costs more than it saves.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._libraries: dict[bool, Any] = {}
        self._limit: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                # SciPy brings a second BLAS, whenever it is first imported.
                both = "scipy.linalg" in sys.modules
                if both not in self._libraries:
                    self._libraries[both] = ThreadpoolController().select(user_api="blas")
                self._limit = self._libraries[both].limit(limits=1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()
_POOL = ThreadPoolExecutor(_WORKERS, _THREAD_NAME)


def map_blocks(
    work: Callable[[slice], T], n_rows: int, block_rows: int, progress: Progress = unwatched
) -> list[T]:
    """`work(block)` for each run of `block_rows` rows, in order.

    Blocks are timed, and the rest go to the shared threads if that will pay, so `work` must be
    safe to run beside itself. `progress` is called on this thread only. No block runs after the return.
    """
    blocks = [slice(start, min(start + block_rows, n_rows)) for start in range(0, n_rows, block_rows)]
    results: list[T] = []
    seconds = 0.0
    with one_blas_thread if len(blocks) > 2 else nullcontext():
        while len(results) < len(blocks):
            progress(len(results) / len(blocks))
            if _threads_pay(seconds, len(blocks) - len(results)):
                _finish_in_threads(work, blocks, results, progress)
                break
            started = time.perf_counter()
            results.append(work(blocks[len(results)]))
            seconds = time.perf_counter() - started
    return results


def _threads_pay(block_seconds: float, blocks_left: int) -> bool:
    return (
        _WORKERS > 1
        and blocks_left > 1
        and block_seconds > _LEAST_BLOCK_SECONDS
        and block_seconds * blocks_left > _LEAST_TOTAL_SECONDS
        and not threading.current_thread().name.startswith(_THREAD_NAME)
    )


def _finish_in_threads(
    work: Callable[[slice], T], blocks: list[slice], results: list[T], progress: Progress
) -> None:
    waiting = deque(blocks[len(results) :])
    running: deque[Future[T]] = deque()
    try:
        while waiting or running:
            # A short queue lets a second caller's blocks in between ours.
            while waiting and len(running) < 2 * _WORKERS:
                # The context carries the caller's np.errstate.
                running.append(_POOL.submit(copy_context().run, work, waiting.popleft()))
            results.append(running.popleft().result())
            progress(len(results) / len(blocks))
    finally:
        wait([future for future in running if not future.cancel()])


def block_rows_for(n_columns: int) -> int:
    """How many rows of this many float columns make a block of a few megabytes."""
    return max(64, min(32_768, 2**19 // max(n_columns, 1)))


def chosen(mask: Mask, block: slice) -> Rows:
    """The rows of a block that the mask keeps: the slice itself where that is all, which avoids a gather."""
    part = mask[block]
    return block if part.all() else np.flatnonzero(part) + (block.start or 0)


def count_rows(rows: Rows, n_rows: int) -> int:
    """How many of a table's `n_rows` rows these are."""
    return len(range(n_rows)[rows]) if isinstance(rows, slice) else len(rows)


def part_of(rows: Rows, n_rows: int, block: slice) -> Rows:
    """The table rows at the positions `block` of `rows`."""
    if not isinstance(rows, slice):
        return rows[block]
    part = range(n_rows)[rows][block]
    return slice(part.start, part.stop if part.stop >= 0 else None, part.step)


def weighted_gram(matrix: Floats, weights: Floats, progress: Progress = unwatched) -> Floats:
    """`matrix.T @ diag(weights) @ matrix`. The weights may have either sign."""
    size = matrix.shape[1]

    def work(rows: slice) -> Floats:
        return (matrix[rows].T * weights[rows]) @ matrix[rows]

    block_rows = max(block_rows_for(4 * size), size)
    return sum(map_blocks(work, len(matrix), block_rows, progress), np.zeros((size, size)))
