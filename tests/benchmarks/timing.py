"""What the benchmarks share. Each `bench_*.py` has functions named `bench_*` that yield `Timing`s."""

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


def peak_memory():
    """Of this process so far, in words. Only Linux is asked."""
    status = Path("/proc/self/status")
    if not status.exists():
        return "peak memory not measured"
    return f"peak memory {int(status.read_text().split('VmHWM:')[1].split()[0]) / 1024:,.0f} MB"
