"""Histograms along the edges of the main plot."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from linexplorer.analysis.results import Results
from linexplorer.plots.axes import Placed, spread
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import (
    Layer,
    Marginal,
)


def marginals(results: Results, frame: Frame) -> Iterator[Layer]:
    yield from _marginal("x", frame.x, results)
    if results.document.class_ != results.document.y:
        yield from _marginal("y", frame.y, results)


def _marginal(axis: Literal["x", "y"], placed: Placed, results: Results) -> Iterator[Layer]:
    values = placed.positions[results.rows.shown.mask]
    bins = int(np.clip(2 * np.sqrt(len(values)), 8, 80))
    edges = (
        spread(placed.axis, placed.axis.span, bins + 1)
        if placed.codes is None
        else np.arange(len(placed.codes) + 1) - 0.5
    )
    yield Marginal(
        axis, np.asarray(edges, float), np.histogram(values[np.isfinite(values)], edges)[0].astype(float)
    )
