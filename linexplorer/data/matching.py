"""Finding a table's rows again after its file has changed."""

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats, Ints
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import as_category, looks_like_id
from linexplorer.data.labels import level_codes

Pair = tuple[Floats, Floats]
"""One column in the old table and in the new, with equal cells as equal numbers."""


def match_rows(old: Dataset, new: Dataset, rows: Ints) -> Ints:
    """Where each of these rows of `old` is in `new`, or −1. Identical rows are paired in their order."""
    shared = [column for column in old.columns if column.name in new]
    found = np.full(old.n_rows + 1, -1)
    if shared and len(rows) and old.n_rows and new.n_rows:
        found[:-1] = _match(shared, new)
    return found[np.minimum(rows, old.n_rows)]


def _match(shared: list[Column], new: Dataset) -> Ints:
    pairs = {column: _comparable(column, new[column.name]) for column in shared}
    # A column that merely counts the rows is renumbered when one is removed, so content outranks it.
    counters = [
        column for column in shared if looks_like_id(column) and all(map(_counts_rows, pairs[column]))
    ]
    for column in shared:
        is_key = column not in counters and (column.kind != "number" or looks_like_id(column))
        if (
            is_key
            and all(map(_is_unique, pairs[column]))
            and ((found := _by_content([pairs[column]])) >= 0).any()
        ):
            return found
    found = _by_content(
        [pairs[column] for column in shared if column not in counters] or list(pairs.values())
    )
    matched = np.flatnonzero(found >= 0)
    if counters and (found[matched] == matched).all():
        by_number = _by_content([pairs[counters[0]]])
        return np.where((found < 0) & ~np.isin(by_number, found), by_number, found)
    return found


def _comparable(old: Column, new: Column) -> Pair:
    if old.is_numeric and new.is_numeric:
        return old.values, new.values
    old, new = (as_category(column) if column.is_numeric else column for column in (old, new))
    codes = level_codes(old.levels, new.levels).astype(float)
    lost = codes < 0
    codes[lost] = -1 - np.arange(lost.sum())
    return np.append(codes, np.nan)[old.values], np.where(new.values < 0, np.nan, new.values)


def _counts_rows(values: Floats) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_unique(values: Floats) -> bool:
    return not np.isnan(values).any() and all(
        len(np.unique(part)) == len(part) for part in (values[:100], values)
    )


def _by_content(pairs: list[Pair]) -> Ints:
    before, after = (_fingerprints([pair[side] for pair in pairs]) for side in (0, 1))
    old_order, new_order = np.argsort(before, kind="stable"), np.argsort(after, kind="stable")
    before, after = before[old_order], after[new_order]
    occurrence = np.arange(len(before)) - np.searchsorted(before, before)
    place = np.searchsorted(after, before) + occurrence
    present = (place < len(after)) & (after.take(place, mode="clip") == before)
    found = np.full(len(before), -1)
    found[old_order[present]] = new_order[place[present]]
    return found


def _fingerprints(columns: list[Floats]) -> NDArray[np.uint64]:
    """A 64-bit hash of each row."""
    state = np.zeros(len(columns[0]), np.uint64)
    for values in columns:
        state += np.where(np.isnan(values), np.nan, values + 0.0).view(np.uint64)  # one NaN, one zero
        for _ in range(2):
            state ^= state >> np.uint64(32)
            state *= np.uint64(0x9E3779B97F4A7C15)
    return state
