"""Reading files, beside pandas."""

import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from linexplorer.data.reader import read_table
from linexplorer.feedback import Cancelled
from tests.benchmarks.timing import Timing, median_time

ROWS = 1_000_000
PEAK_MEMORY = """
import pathlib, re, sys
from linexplorer.data.reader import read_table
def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
read_table(pathlib.Path(sys.argv[1]))
before = peak()
read_table(pathlib.Path(sys.argv[2]))
print(peak() - before)
"""


def write_table(path, n_rows, n_columns, keyed=False):
    values = np.random.default_rng(0).normal(100, 30, (n_columns, n_rows)).round(4)
    keys = {"key": [f"customer-{row:09}" for row in range(n_rows)]} if keyed else {}
    pyarrow.csv.write_csv(pa.table(keys | {f"x{index}": column for index, column in enumerate(values)}), path)
    return path


def longest_stall(path):
    """The longest that a thread which wakes every millisecond is kept waiting."""
    reader = threading.Thread(target=read_table, args=[path])
    reader.start()
    longest = 0.0
    while reader.is_alive():
        start = time.perf_counter()
        time.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
    return longest


def time_to_cancel(path, after):
    asked = time.perf_counter() + after

    def progress(share):
        if time.perf_counter() > asked:
            raise Cancelled

    try:
        read_table(path, progress=progress)
    except Cancelled:
        late = time.perf_counter() - asked
        time.sleep(0.5)  # lets the abandoned read end before the next is timed
        return late
    return 0.0


def memory_note(small, path, n_cells):
    if sys.platform != "linux":
        return ""
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, small, path]))
    return f"peak memory {peak / max(path.stat().st_size, 8 * n_cells):.1f}× the data, target 3×"


def bench_reading():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = write_table(folder / "small.csv", 100, 10)
        clean = write_table(folder / "clean.csv", ROWS, 10)
        continental = folder / "continental.csv"
        continental.write_bytes(clean.read_bytes().translate(bytes.maketrans(b",.", b";,")))
        wide = write_table(folder / "wide.csv", 1000, 5000)
        keyed = write_table(folder / "keyed.csv", ROWS, 3, keyed=True)

        for work, path, peer_options, ratio, n_cells in [
            ("Read a clean 1M × 10 CSV", clean, {}, 1 / 1.5, 10 * ROWS),
            (
                "Read it with semicolons and decimal commas",
                continental,
                {"sep": ";", "decimal": ","},
                1 / 3,
                10 * ROWS,
            ),
            ("Read a 1,000 × 5,000 CSV", wide, {}, None, 5_000_000),
            ("Read a 1M × 4 CSV with a unique text column", keyed, {}, None, 4 * ROWS),
        ]:
            seconds = median_time(partial(read_table, path), 3)
            peer_seconds = median_time(partial(pd.read_csv, path, **peer_options), 3)
            note = memory_note(small, path, n_cells)
            yield Timing(work, seconds, "pandas.read_csv", peer_seconds, ratio, note=note)
        yield Timing(
            "Longest stall of another thread while reading", longest_stall(clean), target_seconds=0.05
        )
        slowest = max(time_to_cancel(clean, after) for after in (0.02, 0.2, 0.4))
        yield Timing("Cancel a read", slowest, target_seconds=0.2)
