"""What a regression leaves unexplained, and which rows pull on a fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.judged import Judged, On, judge
from linexplorer.analysis.results import Results
from linexplorer.analysis.row_values import fitted
from linexplorer.analysis.row_values import residuals as residuals_of
from linexplorer.arrays import Floats
from linexplorer.engine.influence import Influence, influence
from linexplorer.feedback import Progress, UserError, portion
from linexplorer.plots.axes import place, span_of, widened
from linexplorer.plots.marks import boxes
from linexplorer.plots.plot import Area, Axis, Curve, Dash, Labels, Layer, Plot, Rule
from linexplorer.plots.projections import rows_plot

_TREND_BINS = 12
_NAMED_ROWS = 3


def residuals(results: Results, cache: Cache, progress: Progress, on: On, against: str = "") -> Plot:
    """Against the fitted values, or a column."""
    fit, n_rows = results.fits[0], results.table.n_rows
    judged = judge(results, fit, on, cache, progress)
    x, y = (judged.over_table(values, n_rows) for values in (judged.scores, judged.actual - judged.scores))
    if on == "training" and results.rows.flagged.count:
        flagged = np.flatnonzero(results.rows.flagged.mask & results.rows.training.mask)
        x[flagged], y[flagged] = fitted(fit, flagged, progress), residuals_of(fit, flagged, progress)
    placed = place(results.table[against], results.rows.shown, False, cache) if against else None
    x = x if placed is None else placed.positions
    plot = rows_plot(results, cache, (f"Fitted {fit.target.name}", x), ("Residual", y))
    trend = () if placed and placed.axis.levels else _trend(x[judged.rows], y[judged.rows])
    plot = plot if placed is None else replace(plot, x=placed.axis)
    return _titled(plot, "Residuals", judged, Rule("y", 0.0, "ink"), *trend)


def histogram(results: Results, cache: Cache, progress: Progress, on: On) -> Plot:
    judged = judge(results, results.fits[0], on, cache, progress)
    values = judged.actual - judged.scores
    values = values[np.isfinite(values)]
    span, bins = span_of(values), int(np.clip(1.5 * np.sqrt(len(values)), 6, 60))
    counts, edges = np.histogram(values, np.linspace(*span, bins + 1))
    layers: list[Layer] = [Area(*boxes(edges[:-1], counts * 1.0, edges[1:], np.zeros(bins)), "point", 0.7)]
    top = float(counts.max())
    if len(values) and (deviation := values.std()):
        x = np.linspace(*span, 200)
        bell = np.exp(-0.5 * ((x - values.mean()) / deviation) ** 2) / (deviation * np.sqrt(2 * np.pi))
        layers.append(Curve(x, bell * len(values) * (edges[1] - edges[0]), width=1.8, label="Normal"))
    return _titled(Plot(Axis("Residual", span), Axis("Rows", (0.0, 1.1 * top))), "Histogram", judged, *layers)


def normal_quantiles(results: Results, cache: Cache, progress: Progress, on: On) -> Plot:
    from scipy.special import ndtri

    judged, y = _standardised(results, on, cache, progress)
    known = np.flatnonzero(np.isfinite(y))
    x = np.full(len(y), np.nan)
    ordered = known[np.argsort(y[known])]
    progress(1.0)
    x[ordered] = ndtri((np.arange(len(known)) + 0.5) / len(known))
    plot = rows_plot(results, cache, ("Normal quantile", x), ("Std. residual", y))
    if len(known) < 2:
        return _titled(plot, "Normal Q-Q", judged)
    # Through the quartiles, which the tails cannot move.
    low, high = np.interp(np.array([0.25, 0.75]) * (len(known) - 1), np.arange(len(known)), y[ordered])
    ends = np.array(widened(plot.x, plot.x.span, 2))
    line = Curve(ends, (low + high) / 2 + ends * (high - low) / (2 * ndtri(0.75)), width=1.5, dash="dashed")
    return _titled(plot, "Normal Q-Q", judged, line)


def scale_location(results: Results, cache: Cache, progress: Progress, on: On) -> Plot:
    judged, standardised = _standardised(results, on, cache, progress)
    x, y = judged.over_table(judged.scores, len(standardised)), np.sqrt(np.abs(standardised))
    plot = rows_plot(results, cache, (f"Fitted {results.fits[0].target.name}", x), ("√|std. residual|", y))
    return _titled(plot, "Scale-location", judged, *_trend(x, y))


def leverage(results: Results, cache: Cache, progress: Progress) -> Plot:
    found = _influence(results, cache, progress)
    if found is None:
        raise UserError("Leverage is not defined where the classes separate. A small λ mends that.")
    x, y, cooks = found.leverage, found.standardised, np.nan_to_num(found.cooks)
    plot = rows_plot(results, cache, ("Leverage", x), ("Std. residual", y))
    hat, size = np.geomspace(plot.x.span[1] / 1000, min(2 * plot.x.span[1], 1.0), 120), np.nansum(x)
    contours = []
    levels: tuple[tuple[float, str, Dash], ...] = (
        (4 / results.fits[0].rows.count, "Cook's 4/N", "dotted"),
        (0.5, "0.5", "dashed"),
        (1.0, "1", "solid"),
    )
    for level, label, dash in levels:
        height = np.sqrt(level * size * (1 - hat) / hat)
        both = np.concatenate([hat, [np.nan], hat]), np.concatenate([height, [np.nan], -height])
        contours.append(Curve(*both, "fit", 1.3, dash, label=label))
    named = np.argpartition(-cooks, min(_NAMED_ROWS, len(cooks) - 1))[:_NAMED_ROWS]
    named = named[np.argsort(-cooks[named])]
    labels = Labels(x[named], y[named], tuple(f"Row {row + 1:,}" for row in named))
    return replace(plot, title="Leverage", layers=(Rule("y", 0.0), *plot.layers, *contours, labels))


def _influence(results: Results, cache: Cache, progress: Progress) -> Influence | None:
    fit = results.fits[0]
    return cache.get(
        ("influence", fit.solution), lambda: influence(fit.solver, fit.solution, progress=progress)
    )


def _standardised(results: Results, on: On, cache: Cache, progress: Progress) -> tuple[Judged, Floats]:
    """Each table row's residual over its standard error. Only a row in the fit has leverage to allow for."""
    judged = judge(results, results.fits[0], on, cache, portion(progress, 0, 2))
    if on == "training" and (found := _influence(results, cache, portion(progress, 1, 2))):
        return judged, found.standardised
    values = (judged.actual - judged.scores) * (1.0 if judged.weights is None else np.sqrt(judged.weights))
    return judged, judged.over_table(values / (np.sqrt(np.mean(values**2)) or 1.0), results.table.n_rows)


def _trend(x: Floats, y: Floats) -> Iterator[Curve]:
    """Through the means of runs of x that hold about equally many rows."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if (bins := min(_TREND_BINS, len(x) // 30)) >= 3:
        edges = np.quantile(x[:: max(1, len(x) // 20_000)], np.arange(1, bins) / bins)
        runs = np.searchsorted(edges, x)
        counts = np.bincount(runs)
        across, up = (np.bincount(runs, values)[counts > 0] / counts[counts > 0] for values in (x, y))
        yield Curve(across, up, width=1.8)


def _titled(plot: Plot, title: str, judged: Judged, *in_front: Layer) -> Plot:
    return replace(plot, title=f"{title}, {judged.caption}", layers=(*plot.layers, *in_front))
