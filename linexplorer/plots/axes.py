"""A column laid along an axis."""

from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.rows import Subset
from linexplorer.analysis.terms import categorical, codes_present
from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.data.column import Column
from linexplorer.plots.plot import Axis, Span

MARGIN = 0.05
JITTER = 0.22


@dataclass(frozen=True, eq=False)
class Placed:
    column: Column
    axis: Axis
    positions: Floats
    """Each row's place on the axis; a category's are jittered about whole numbers."""
    codes: Ints | None = None
    """The category's code at 0, 1, 2 …"""

    def values_at(self, positions: Floats) -> Floats | Ints:
        """What the column would hold at these places."""
        if self.codes is None:
            return positions
        return self.codes.take(np.rint(np.clip(positions, 0, len(self.codes) - 1)).astype(int))


def place(column: Column, shown: Subset, log: bool, cache: Cache, seed: int = 0) -> Placed:
    if column.is_numeric:
        log = log and column.kind == "number"
        span = cache.get(("span", column, shown, log), lambda: span_of(column.values, shown.mask, log))
        axis = Axis(column.name, span, log, dates=column.kind == "date")
        return cache.get(("placed", column, axis), lambda: Placed(column, axis, column.values))
    column = categorical(column, cache)
    present = codes_present(column, _without_gaps(column, shown, cache), cache)
    return cache.get(("placed", column, present, seed), lambda: _place_levels(column, present, seed))


def span_of(values: Floats, mask: Mask | None = None, log: bool = False) -> Span:
    """The range of the values that can be drawn, with a margin."""
    if mask is not None and not mask.all():
        values = values[mask]
    low, high = (values.min(), values.max()) if len(values) else (np.nan, np.nan)
    if not (np.isfinite(low) and np.isfinite(high) and (low > 0 or not log)):
        values = values[np.isfinite(values) & (values > 0 if log else True)]
        if not len(values):
            return (1.0, 10.0) if log else (0.0, 10.0)
        low, high = values.min(), values.max()
    low, high = np.log10([low, high]) if log else (low, high)
    margin = MARGIN * (high - low) or max(1.0, 0.01 * abs(low))
    ends = np.array([low - margin, high + margin])
    ends = 10**ends if log else ends
    return float(ends[0]), float(ends[1])


def spread(axis: Axis, span: Span, count: int) -> Floats:
    """Values that are evenly spaced on screen."""
    return np.geomspace(*span, count, dtype=np.float64) if axis.log else np.linspace(*span, count)


def widened(axis: Axis, span: Span, share: float) -> Span:
    low, high = np.log10(span) if axis.log else span
    ends = np.array([low - share * (high - low), high + share * (high - low)])
    ends = 10 ** np.clip(ends, -300, 300) if axis.log else ends
    return float(ends[0]), float(ends[1])


def jitter(count: int, seed: int = 0) -> Floats:
    """From −1 to 1, and the same for a row each time."""
    return np.random.default_rng(seed).uniform(-1, 1, count)


def _without_gaps(column: Column, shown: Subset, cache: Cache) -> Subset:
    gaps = column.unusable
    return shown if gaps is None else cache.get(("filled", column, shown), lambda: Subset(shown.mask & ~gaps))


def _place_levels(column: Column, present: tuple[int, ...], seed: int) -> Placed:
    places = np.full(len(column.levels) + 1, np.nan)
    places[list(present)] = range(len(present))
    positions = places[column.values] + JITTER * jitter(len(column.values), seed)
    axis = Axis(
        column.name, (-0.6, max(len(present), 1) - 0.4), levels=tuple(column.levels[code] for code in present)
    )
    return Placed(column, axis, positions, np.array(present or (0,)))
