"""A column at a glance: its summary and its histogram."""

from dataclasses import dataclass, replace

import numpy as np

from linexplorer.analysis.formatting import counted, readable, readable_cell
from linexplorer.arrays import Floats, Mask
from linexplorer.data.column import Column
from linexplorer.data.summary import Summary, summarise

MOST_BARS = 40


@dataclass(frozen=True, eq=False)
class Overview:
    summary: Summary
    edges: Floats
    counts: Floats
    labels: tuple[str, ...] = ()
    """Of the bars at 0, 1, 2 …, for a column of labels. Of many, only the commonest have bars."""

    @property
    def usable(self) -> int:
        """Rows that hold neither a gap nor an infinity."""
        return int(self.counts.sum()) if self.summary.kind in ("number", "date") else self.summary.count

    def value_text(self, value: float) -> str:
        summary = self.summary
        if summary.kind == "number":
            if abs(value) < 1e3:
                return readable(value)
            value = np.rint(value)
        return readable_cell(
            Column(summary.name, summary.kind, np.array([value])), 0
        )  # a year is not grouped

    @property
    def text(self) -> str:
        summary = self.summary
        if summary.commonest is not None:
            return f"{counted(summary.distinct or 0, 'label')}, most often {summary.commonest}"
        if summary.min is None or summary.max is None or summary.mean is None:
            return "no values"
        span = f"{self.value_text(summary.min)} to {self.value_text(summary.max)}"
        return span if summary.kind == "date" else f"{span}, mean {self.value_text(summary.mean)}"


def overview_of(column: Column, rows: Mask) -> Overview:
    if not rows.all():
        column = replace(column, values=column.values[rows])
    summary = summarise(column)
    values = column.values if column.unusable is None else column.values[~column.unusable]
    if not len(values):
        return Overview(summary, np.zeros(1), np.zeros(0))
    if summary.min is not None and summary.max is not None:
        edges = _edges(values, summary.min, summary.max)
        return Overview(summary, edges, np.histogram(values, edges)[0].astype(float))
    counts = np.bincount(values)
    codes = np.flatnonzero(counts)
    if len(codes) > MOST_BARS:
        codes = codes[np.argsort(-counts[codes], kind="stable")[:MOST_BARS]]
    labels = tuple(column.levels[code] for code in codes.tolist())
    return Overview(
        summary, np.arange(-0.5, len(codes), dtype=np.float64), counts[codes].astype(float), labels
    )


def _edges(values: Floats, low: float, high: float) -> Floats:
    bars = int(np.clip(1.5 * np.sqrt(len(values)), 5, MOST_BARS))
    head = values[:10_000]
    if (head == np.floor(head)).all() and max(-low, high) < 1e15:
        # Each bar spans as many whole numbers as the next, or the bars would alternate in height.
        width = np.ceil((high - low + 1) / (MOST_BARS if high - low < MOST_BARS else bars))
        return np.asarray(low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1), float)
    if low == high:
        return np.array([low - 0.5 - abs(low) * 1e-9, high + 0.5 + abs(high) * 1e-9])
    shares = np.linspace(0, 1, bars + 1)
    return np.maximum.accumulate(low * (1 - shares) + high * shares)
