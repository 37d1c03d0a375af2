"""Prompt cancellation of work that is made of long library calls."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from linexplorer.feedback import Cancelled, Progress, unwatched

Result = TypeVar("Result")
_REPORT_SECONDS = 0.04


def watched(work: Callable[[Progress], Result], progress: Progress) -> Result:
    """Runs `work` on another thread while this one reports. Cancelled work ends at its own next report."""
    if progress is unwatched:
        return work(progress)
    done, abandoned = 0.0, False

    def report(share: float) -> None:
        nonlocal done
        if abandoned:
            raise Cancelled
        done = max(done, share)

    progress(0.0)
    pool = ThreadPoolExecutor(1, "reader")
    try:
        future = pool.submit(work, report)
        while wait([future], _REPORT_SECONDS).not_done:
            progress(done)
        result = future.result()
    finally:
        abandoned = True
        pool.shutdown(wait=False)
    progress(1.0)
    return result
