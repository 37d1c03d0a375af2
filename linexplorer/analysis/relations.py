"""How closely each column goes with the target, on one scale from 0 to 1 whatever their kinds."""

import math
from dataclasses import dataclass

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.defaults import usable_columns
from linexplorer.analysis.results import Results
from linexplorer.analysis.terms import MOST_LEVELS, categorical
from linexplorer.arrays import Floats, Ints, Mask
from linexplorer.data.column import Column
from linexplorer.feedback import Progress, unwatched

MEANINGS = {
    "r": "Pearson's correlation with the target, which measures a straight-line relation.",
    "η": "The correlation ratio: the root of the share of variance between groups, adjusted for their number.",
    "V": "Cramér's V between the two sets of labels, corrected for their number.",
}


@dataclass(frozen=True)
class Relation:
    symbol: str
    value: float
    """Only r has a sign."""


def ranked_columns(results: Results, cache: Cache, progress: Progress = unwatched) -> dict[str, Relation]:
    """Strongest first, over the rows of the main fit. IDs, free text and constants are left out."""
    table, rows, variables = results.table, results.rows.kept, results.document.variables()

    def rank() -> dict[str, Relation]:
        target = table[variables.target]
        target = categorical(target, cache) if variables.classify else target
        columns = [column for column in usable_columns(table) if column.name != target.name]
        found = {}
        for place, column in enumerate(columns):
            progress(place / len(columns))
            if strength := relation(column, target, rows.mask):
                found[column.name] = strength
        return dict(sorted(found.items(), key=lambda entry: -abs(entry[1].value)))

    return (
        cache.get(("relations", table, rows, variables.target, variables.classify), rank)
        if variables.target
        else {}
    )


def relation(first: Column, second: Column, rows: Mask) -> Relation | None:
    """Over the rows where both have a value. None where it is undefined."""
    if max(len(first.levels), len(second.levels)) > MOST_LEVELS:
        return None
    for gaps in (first.unusable, second.unusable):
        rows = rows if gaps is None else rows & ~gaps
    if second.is_numeric:
        first, second = second, first
    a, b = (first.values, second.values) if rows.all() else (first.values[rows], second.values[rows])
    if len(a) < 3 or a.min() == a.max() or b.min() == b.max():
        return None
    with np.errstate(all="ignore"):
        if second.is_numeric:
            found = Relation("r", float(np.clip(_unit(a) @ _unit(b), -1, 1)))
        else:
            found = Relation("η", _ratio(a, b)) if first.is_numeric else Relation("V", _cramer(a, b))
    return found if math.isfinite(found.value) else None


def _unit(values: Floats) -> Floats:
    centred: Floats = values - values.mean()
    centred /= max(centred.max(), -centred.min())  # so that the squares neither overflow nor vanish
    centred /= np.sqrt(centred @ centred)
    return centred


def _ratio(values: Floats, codes: Ints) -> float:
    counts, sums = np.bincount(codes), np.bincount(codes, _unit(values))
    between = (sums[counts > 0] ** 2 / counts[counts > 0]).sum()
    spare = len(values) - np.count_nonzero(counts)
    return float(np.sqrt(np.clip(1 - (1 - between) * (len(values) - 1) / spare, 0, 1))) if spare else math.nan


def _cramer(first: Ints, second: Ints) -> float:
    """With Bergsma's correction."""
    width, n_rows = int(second.max()) + 1, len(first)
    table = np.bincount(first * width + second, minlength=(int(first.max()) + 1) * width).reshape(-1, width)
    table = table[table.any(axis=1)][:, table.any(axis=0)].astype(float)
    down, across = (size - 1 for size in table.shape)
    phi_squared = (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum() - 1
    most = min(size - size**2 / (n_rows - 1) for size in (down, across))
    return float(np.sqrt(np.clip((phi_squared - down * across / (n_rows - 1)) / most, 0, 1)))
