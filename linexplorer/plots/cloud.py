"""How rows look in any plot of them: coloured by class or group, hollow when held out, crossed when flagged."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.results import Results
from linexplorer.analysis.rows import RowStates
from linexplorer.analysis.terms import categorical
from linexplorer.arrays import Floats, Ints
from linexplorer.data.column import Column, date_text
from linexplorer.data.kinds import few_values
from linexplorer.plots.plot import CLASS_MARKERS, Marker, Points, PointStyle

MOST_COLOURS = 30
_BANDS = 5
FLAGGED = PointStyle("flag", "cross", "Flagged", size=1.5)


@dataclass(frozen=True, eq=False)
class Look:
    styles: tuple[PointStyle, ...]
    style_of: Ints | None

    def points(self, x: Floats, y: Floats, opacity: Floats | None = None) -> Points:
        """`x` and `y` have a value for every row of the table."""
        return Points(x, y, self.styles, self.style_of, opacity, rows="all")


def look_of(results: Results, cache: Cache) -> Look:
    document = results.document
    name = document.class_ or document.display.colour
    column = results.table[name] if name else None
    if column is not None and (document.class_ or few_values(column, MOST_COLOURS) is not None):
        column = categorical(column, cache)
    return cache.get(("look", results.rows, column), lambda: _look(results.rows, column))


def level_style(code: int, label: str) -> PointStyle:
    return PointStyle(code, CLASS_MARKERS[code % len(CLASS_MARKERS)], label)


def _look(rows: RowStates, column: Column | None) -> Look:
    shown = rows.shown.mask
    if column is None and rows.sets is None and not rows.flagged.count and rows.shown.count == len(shown):
        return Look((PointStyle(),), None)
    styles, style_of = (
        ([PointStyle()], np.zeros(len(shown), np.int16)) if column is None else _groups(column, rows)
    )
    if rows.sets is not None:
        plain = len(styles)
        for name, mask, size in (("Validation", rows.sets.validation, 1.0), ("Test", rows.sets.test, 1.35)):
            if mask.any():
                style_of[mask] += len(styles)
                own = styles[:plain]
                marker: Marker = "diamond" if name == "Test" else "square"
                if column is None:
                    own = [PointStyle("ink" if name == "Test" else "muted", marker)]
                styles += [replace(style, hollow=True, size=size, label="") for style in own]
                key = styles.pop() if column is None else PointStyle("muted", marker, hollow=True, size=size)
                styles.append(replace(key, label=f"{name} set"))
    if rows.flagged.count:
        style_of[rows.flagged.mask] = len(styles)
        styles.append(FLAGGED)
    style_of[~shown] = -1
    return Look(tuple(styles), style_of)


def _groups(column: Column, rows: RowStates) -> tuple[list[PointStyle], Ints]:
    """Style 0 is for gaps and, where there are too many levels to tell apart, for the rarer ones."""
    codes, levels = _banded(column) if column.is_numeric else (column.values, column.levels)
    counts = np.bincount(codes[rows.shown.mask] + 1, minlength=len(levels) + 1)
    commonest = np.argsort(-counts[1:], kind="stable")[:MOST_COLOURS]
    named = np.sort(commonest[counts[1:][commonest] > 0])
    others = counts[1:].sum() > counts[1:][named].sum()
    styles = [
        PointStyle(
            "muted", label="Other" if others else f"{column.name} missing" if counts[0] else "", size=0.8
        )
    ]
    prefix = f"{column.name} = " if len(named) <= 3 and all(len(levels[code]) < 4 for code in named) else ""
    styles += [level_style(int(code), prefix + levels[code]) for code in named]
    places = np.zeros(len(levels) + 1, np.int16)
    places[named] = range(1, len(named) + 1)
    return styles, places[codes]


def _banded(column: Column) -> tuple[Ints, list[str]]:
    """A measurement, cut into bands of about equal counts."""
    finite = np.isfinite(column.values)
    edges = np.unique(np.quantile(column.values[finite], np.linspace(0, 1, _BANDS + 1), method="nearest"))
    ends = [date_text(edge) if column.kind == "date" else readable(edge) for edge in edges]
    codes = np.where(finite, np.searchsorted(edges[1:-1], column.values, side="right"), -1)
    return codes, [f"{low} to {high}" for low, high in pairwise(ends)] or ends
