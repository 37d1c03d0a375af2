"""Figures of the table's columns."""

from dataclasses import replace

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import counted, readable
from linexplorer.analysis.overview import Overview, overview_of
from linexplorer.analysis.relations import ranked_columns
from linexplorer.analysis.results import Results
from linexplorer.arrays import Floats
from linexplorer.data.expression import evaluate
from linexplorer.data.shaping import Formula
from linexplorer.feedback import Progress, UserError
from linexplorer.plots.axes import place, span_of
from linexplorer.plots.catalogue import Entry
from linexplorer.plots.cloud import look_of
from linexplorer.plots.plot import Area, Axis, Colour, Grid, Plot

MATRIX_SIZE = 5


def histogram(overview: Overview, colour: Colour = "point", notes: tuple[str, ...] = ()) -> Plot:
    name, edges, counts = overview.summary.name, overview.edges, overview.counts
    if not len(counts):
        return Plot(Axis(visible=False), Axis(visible=False), message=f"“{name}” has no values to draw.")
    across = Axis(name, span_of(edges), dates=overview.summary.kind == "date", levels=overview.labels)
    up = Axis("Rows", (0.0, 1.08 * counts.max()))
    return Plot(across, up, (_bars(edges, counts, colour),), notes=notes, subject=name)


def formula_histogram(results: Results, formula: Formula, usable_before: int | None = None) -> Plot:
    """What a column would look like. `usable_before` counts the values of the one that it transforms."""
    shown = results.rows.shown
    overview = overview_of(evaluate(formula.expression, results.table, formula.name), shown.mask)
    lost = (shown.count if usable_before is None else usable_before) - overview.usable
    note = f"{counted(lost, 'row')} would have no usable value" if lost else overview.text
    return histogram(overview, "accent", (note,))


def matrix_columns(results: Results, cache: Cache, progress: Progress) -> list[str]:
    """The columns most related to the target, then the target, unless it is a class and so colours the points."""
    variables = results.document.variables()
    last = [] if variables.classify or not variables.target else [variables.target]
    ranked = list(ranked_columns(results, cache, progress))
    ranked.sort(key=lambda name: not results.table[name].is_numeric)
    return [*ranked[: MATRIX_SIZE - len(last)], *last]


def scatter_matrix(results: Results, cache: Cache, progress: Progress) -> Grid:
    """Each cell's axes carry the names of its two columns, whether they are shown or not."""
    names, shown, look = matrix_columns(results, cache, progress), results.rows.shown, look_of(results, cache)
    if len(names) < 2:
        raise UserError("A scatter matrix needs two columns that vary.")

    def draw() -> Grid:
        placed = [place(results.table[name], shown, False, cache, seed) for seed, name in enumerate(names)]
        plots = []
        for row, up in enumerate(placed):
            progress(row / len(placed))
            for column, across in enumerate(placed):
                x, y = (
                    replace(across.axis, visible=row == len(placed) - 1),
                    replace(up.axis, visible=not column),
                )
                if row != column:
                    plots.append(Plot(x, y, (look.points(across.positions, up.positions),)))
                    continue
                overview = overview_of(up.column, shown.mask)
                low, high = up.axis.span
                heights = 0.9 * (high - low) * overview.counts / overview.counts.max(initial=1)
                plots.append(Plot(x, y, (_bars(overview.edges, low + heights, "muted", low),)))
        return Grid(tuple(plots), len(names))

    return cache.get(("matrix", tuple(names), results.table, look), draw)


def _relations(results: Results, cache: Cache, progress: Progress) -> Plot:
    ranked = list(ranked_columns(results, cache, progress).items())[:20][::-1]
    if not ranked:
        raise UserError("No column varies with the target.")
    bars = _bars(
        np.arange(-0.5, len(ranked), dtype=np.float64),
        np.array([abs(found.value) for _, found in ranked]),
        "point",
    )
    labels = tuple(f"{name}  ({found.symbol} = {readable(found.value, 2)})" for name, found in ranked)
    return Plot(
        Axis(f"Relation to {results.document.variables().target}"),
        Axis(span=(-0.6, len(ranked) - 0.4), levels=labels),
        (replace(bars, x=bars.y, y=bars.x),),
    )


def _bars(edges: Floats, tops: Floats, colour: Colour, base: float = 0.0) -> Area:
    gap = 0.04 * np.diff(edges)
    left, right, floor, end = edges[:-1] + gap, edges[1:] - gap, np.full(len(tops), base), tops * np.nan
    x, y = np.column_stack([left, left, right, right, end]), np.column_stack([floor, tops, tops, floor, end])
    return Area(x.ravel(), y.ravel(), colour, 0.75)


def _has_columns(results: Results) -> bool:
    return len(results.table.columns) > 1 and bool(results.document.variables().target)


FIGURES = (
    Entry("scatter-matrix", "Scatter matrix", _has_columns, scatter_matrix, in_report=False),
    Entry("relations", "Columns by their relation to the target", _has_columns, _relations, in_report=False),
)
