"""Finding a table's rows again after its file has changed."""

import numpy as np

from linexplorer.arrays import Floats, Ints
from linexplorer.data import fingerprints
from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.kinds import as_category, looks_like_id
from linexplorer.data.labels import level_cells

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
    return _hashed(old), _hashed(new)


def _hashed(labels: Column) -> Floats:
    """With its top two bits clear, a hash is the bits of a finite float."""
    hashes = fingerprints.of_cells(level_cells(labels.levels)) >> np.uint64(2)
    values: Floats = np.append(hashes.view(np.float64), np.nan)[labels.values]
    return values


def _counts_rows(values: Floats) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_unique(values: Floats) -> bool:
    return not np.isnan(values).any() and all(
        (part[1:] != part[:-1]).all() for part in map(np.sort, (values[:100], values))
    )


def _by_content(pairs: list[Pair]) -> Ints:
    (old_order, before), (new_order, after) = (
        _sorted_rows([pair[side] for pair in pairs]) for side in (0, 1)
    )
    occurrence = np.arange(len(before)) - np.searchsorted(before, before)
    place = np.searchsorted(after, before) + occurrence
    present = (place < len(after)) & (after.take(place, mode="clip") == before)
    found = np.full(len(before), -1)
    found[old_order[present]] = new_order[place[present]]
    return found


def _sorted_rows(columns: list[Floats]) -> tuple[Ints, fingerprints.Hashes]:
    hashes = fingerprints.of_rows(columns, len(columns[0]))
    ordered = np.sort(hashes)
    has_ties = (ordered[1:] == ordered[:-1]).any()  # only ties need the stable sort, which is far slower
    return np.argsort(hashes, kind="stable" if has_ties else "quicksort"), ordered
