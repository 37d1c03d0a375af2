"""Whole processes: launching the window, and the command line, each beside a script that does the same."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow
import pyarrow.csv

from tests.benchmarks.inputs import KINDS, table
from tests.benchmarks.timing import Timing

ON_FIRST_PAINT = """
import os
def leave_after_paint(widget, is_ready):
    paint = widget.paintEvent
    def painted(self, event):
        paint(self, event)
        if is_ready(self):
            os._exit(0)
    widget.paintEvent = painted
"""
BARE_WINDOW = f"""{ON_FIRST_PAINT}
import PySide6.QtWidgets, pandas, pyarrow, pyqtgraph
leave_after_paint(pyqtgraph.PlotWidget, lambda plot: True)
application = pyqtgraph.mkQApp()
plot = pyqtgraph.PlotWidget()
plot.show()
application.exec()
"""
OUR_WINDOW = f"""{ON_FIRST_PAINT}
import PySide6.QtWidgets
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.cli import main
leave_after_paint(Canvas, lambda canvas: canvas.plot_shown and canvas.plot_shown.notes)
main([])
"""
PANDAS_FIT = """
import sys, pandas
from sklearn.linear_model import LinearRegression
frame = pandas.read_csv(sys.argv[1])
x = frame[sys.argv[2:]]
model = LinearRegression().fit(x, frame.y)
print(model.coef_, model.score(x, frame.y))
"""
FEATURES = {
    "least squares": ["--y", "y"],
    "flagged": ["--y", "y", "--flag", "x0 > 2"],
    "lasso by cross-validation": ["--y", "y", "--penalty", "l1", "--lambda", "cv"],
    "Huber": ["--y", "y", "--model", "huber"],
    "LAD": ["--y", "y", "--model", "lad"],
    "logistic": ["--y", "label"],
    "naive Bayes": ["--y", "label", "--model", "naive-bayes"],
}


def run(*arguments, repeats=1):
    """The median seconds, and the peak memory in MB."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        times.append(time.perf_counter() - start)
        child.returncode = os.waitstatus_to_exitcode(status)
        assert child.returncode == 0, arguments
    return statistics.median(times), usage.ru_maxrss / 1024


def written(folder, rows, kind="plain"):
    """By a process of its own, as a child's peak memory starts from its parent's."""
    path = Path(folder, "table.csv")
    run("-m", __name__, path, rows, kind)
    return path, [
        name for name in path.open().readline().strip().replace('"', "").split(",") if name.startswith("x")
    ]


def fit(path, predictors, options, repeats=1):
    return run("-m", "linexplorer", "fit", path, "--x", *predictors, *options, repeats=repeats)


def bench_launch():
    run("-c", OUR_WINDOW)  # compiles the bytecode
    bare, _ = run("-c", BARE_WINDOW, repeats=7)
    ours, memory = run("-c", OUR_WINDOW, repeats=7)
    yield Timing(
        "Launch to the first fitted plot",
        ours,
        "a bare pyqtgraph window",
        bare,
        1 / 1.3,
        note=f"{memory:.0f} MB",
    )


def bench_command_line():
    sizes, measured = (1_000, 100_000, 1_000_000), {}
    with tempfile.TemporaryDirectory() as folder:
        for rows in sizes:
            path, predictors = written(folder, rows)
            measured[rows] = {name: fit(path, predictors, options) for name, options in FEATURES.items()}
        peer, _ = run("-c", PANDAS_FIT, path, *predictors, repeats=3)
        seconds, memory = fit(path, predictors, ["--y", "y"], repeats=3)
        yield Timing(
            "fit, 1M × 10 CSV", seconds, "pandas and scikit-learn", peer, 2, note=f"{memory:,.0f} MB"
        )
        for name in FEATURES:
            note = "; ".join(
                f"{rows:,} rows: {measured[rows][name][0]:.2f} s, {measured[rows][name][1]:,.0f} MB"
                for rows in sizes
            )
            yield Timing(f"fit, {name}, 1M × 10", measured[sizes[-1]][name][0], note=note)
        larger, more = fit(*written(folder, 10_000_000), ["--y", "y"])
        note = f"{larger / seconds:.1f}× the time and {more / memory:.1f}× the memory of 1M; {more:,.0f} MB"
        yield Timing("fit, 10M × 10 CSV", larger, target_seconds=12 * seconds, note=note)


def bench_untuned_files():
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS[1:]:
            rows = 10_000 if kind == "wide" else 1_000_000
            path, predictors = written(folder, rows, kind)
            seconds, memory = fit(path, predictors, ["--y", "y"])
            logistic, most = fit(path, predictors, ["--y", "label", "--lambda", 1])
            note = f"{memory:,.0f} MB; logistic {logistic:.2f} s, {most:,.0f} MB"
            yield Timing(f"fit, {kind}, {rows:,} rows", seconds, note=note)


if __name__ == "__main__":
    frame = table(int(sys.argv[2]), sys.argv[3])
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame.round(6)), sys.argv[1])
