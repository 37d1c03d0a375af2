"""What the benchmarks share. Each `bench_*.py` has functions named `bench_*` that yield `Timing`s."""

import math
import statistics
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target_ratio: float | None = None
    """How many times faster than the peer we mean to be."""
    target_seconds: float | None = None
    note: str = ""


def median_time(work, repeats=5):
    """The median seconds of `work()`, after one call that is not counted."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def megabytes(figure):
    """A figure of this process from Linux's /proc, such as VmRSS; NaN on another system."""
    status = Path("/proc/self/status")
    return int(status.read_text().split(f"{figure}:")[1].split()[0]) / 1024 if status.exists() else math.nan


def peak_memory():
    return f"peak memory {megabytes('VmHWM'):,.0f} MB"
