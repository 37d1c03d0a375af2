"""Exporting and scoring a million rows."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from linexplorer.analysis.analyse import analyse
from linexplorer.analysis.defaults import document_for
from linexplorer.analysis.predictor import predictor_of
from linexplorer.analysis.project import Project
from linexplorer.analysis.scoring import score
from linexplorer.data.frames import from_frame
from linexplorer.export.exporter import Exporter
from tests.benchmarks.timing import Timing, median_time


def _fitted(n_rows):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(n_rows, 3)).round(4), columns=["a", "b", "c"])
    frame["group"] = random.choice(["north", "south", "east"], n_rows)
    frame["y"] = (frame.a + frame.b + random.normal(size=n_rows)).round(4)
    project = Project((from_frame(frame),), (document_for("y", ["a", "b", "c", "group"], False),))
    return project, analyse(project.dataset, project.document)


def bench_rows():
    with tempfile.TemporaryDirectory() as folder:
        path, (project, results) = Path(folder, "rows.csv"), _fitted(1_000_000)
        seconds = median_time(lambda: Exporter(project, results, ()).rows(path), repeats=3)
        written, start = pd.read_csv(path), time.perf_counter()
        written.to_csv(path, index=False)
        yield Timing(
            "1M rows with their results, as CSV", seconds, "pandas to_csv", time.perf_counter() - start
        )
        project, results = _fitted(20_000)
        seconds = median_time(
            lambda: Exporter(project, results, ()).rows(path.with_suffix(".xlsx")), repeats=1
        )
        yield Timing("20k rows with their results, as xlsx", seconds)


def bench_plots():
    project, results = _fitted(1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        for form in ("png", "svg", "pdf"):
            path = Path(folder, f"plot.{form}")
            seconds = median_time(lambda path=path: Exporter(project, results, ()).plot(path), repeats=3)
            size = f"{path.stat().st_size / 1e6:.2f} MB"
            yield Timing(f"1M points, as {form.upper()}", seconds, target_seconds=2.0, note=size)
        path = Path(folder, "report.html")
        seconds = median_time(lambda: Exporter(project, results, ()).report(path), repeats=1)
        yield Timing("A report on 1M rows", seconds, note=f"{path.stat().st_size / 1e6:.2f} MB")


def bench_scoring():
    project, results = _fitted(1_000_000)
    predictor = predictor_of(project.dataset, results)
    yield Timing("Scoring 1M rows, with intervals", median_time(lambda: score(predictor, project.dataset), 3))
