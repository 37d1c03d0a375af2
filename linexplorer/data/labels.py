"""Columns of labels: categories and text."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linexplorer.arrays import Ints
from linexplorer.data import cells as cell
from linexplorer.data import fingerprints
from linexplorer.data.cells import Cells
from linexplorer.data.column import Column, Kind
from linexplorer.data.numbers import is_number, parse_numbers

_MOST_IN_A_TUPLE = 10_000


class PackedLevels(Sequence[str]):
    """Many levels, left in Arrow's memory: as Python strings, a million take five times the room."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells

    def __len__(self) -> int:
        return len(self.cells)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: Any) -> str | Sequence[str]:
        return (
            cell.texts(self.cells[index]) if isinstance(index, slice) else str(self.cells[int(index)].as_py())
        )

    def __iter__(self) -> Iterator[str]:
        for _, part in cell.slices(self.cells):
            yield from cell.texts(part)


def level_cells(levels: Sequence[str]) -> Cells:
    return levels.cells if isinstance(levels, PackedLevels) else cell.cells_of(levels)


def level_codes(levels: Sequence[str], among: Sequence[str]) -> Ints:
    """Where each of `levels` is in `among`, or −1."""
    if len(levels) < len(among) // 100:  # hash the short list, not the long one
        found = level_codes(among, levels)
        positions = np.flatnonzero(found >= 0)
        by_label = {among[position]: position for position in positions.tolist()}
        return np.array([by_label.get(level, -1) for level in levels], np.int32)
    return cell.to_numpy(pc.index_in(level_cells(levels), value_set=level_cells(among)), np.int32, -1)


def recoded(codes: Ints, new_codes: Ints) -> Ints:
    """Each code looked up in `new_codes`. A gap stays one."""
    return np.append(new_codes, -1).astype(np.int32)[codes]


def label_column(name: str, cells: Cells, kind: Kind | None = None) -> Column:
    """With no kind given, labels that repeat make a category."""
    is_varied = (
        len(cells) > 10 * _MOST_IN_A_TUPLE
        and len(cells[:_MOST_IN_A_TUPLE].unique()) > 0.99 * _MOST_IN_A_TUPLE
    )
    codes, levels = _encoded_keys(cells) if is_varied else _encoded(cells)
    count, distinct = len(cells) - cells.null_count, len(levels)
    repeats = 0 < distinct <= max(2, min(count - 1, 30), min(count // 2, 1000))
    return from_codes(name, kind or ("category" if repeats else "text"), codes, levels)


def _encoded(cells: Cells) -> tuple[Ints, Cells]:
    encoded = cells.dictionary_encode()
    return cell.to_numpy(encoded.indices, np.int32, -1), encoded.dictionary


def _encoded_keys(cells: Cells) -> tuple[Ints, Cells]:
    """The same, but only cells that share a hash enter Arrow's table, which takes 100 bytes a label."""
    is_new = cell.filled(cells)
    ordered = fingerprints.of_cells(cells.drop_null() if cells.null_count else cells)
    ordered.sort()
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    del ordered
    if len(shared) > len(cells) // 4:
        return _encoded(cells)
    rows = firsts = np.empty(0, np.int64)
    if len(shared):
        hashes = fingerprints.of_cells(cells)
        rows = np.flatnonzero(is_new & (shared.take(shared.searchsorted(hashes), mode="clip") == hashes))
        groups = _encoded(cell.taken(cells, rows))[0]
        firsts = rows[np.unique(groups, return_index=True)[1]][groups]
        is_new[rows] = rows == firsts
    codes = np.cumsum(is_new, dtype=np.int32) - 1
    codes[rows] = codes[firsts]
    codes[~cell.filled(cells)] = -1
    return codes, cells if is_new.all() else cell.taken(cells, np.flatnonzero(is_new))


def from_codes(name: str, kind: Kind, codes: Ints, levels: Cells) -> Column:
    """`levels` are distinct, in any order."""
    if kind == "category":
        order = natural_order(levels)
        codes, levels = recoded(codes, np.argsort(order)), cell.taken(levels, order)
    packed = PackedLevels(levels)
    return Column(name, kind, codes, packed if len(packed) > _MOST_IN_A_TUPLE else tuple(packed))


def with_levels(column: Column, labels: Sequence[str]) -> Column:
    """The same cells, with each of these labels among the levels."""
    distinct = [label for label in dict.fromkeys(labels) if label]
    new = [
        label for label, code in zip(distinct, level_codes(distinct, column.levels), strict=True) if code < 0
    ]
    if not new:
        return column
    levels = pa.concat_arrays([level_cells(column.levels), cell.cells_of(new)])
    return from_codes(column.name, column.kind, column.values, levels)


def natural_order(levels: Cells) -> Ints:
    """By value where all are numbers, and otherwise by character."""
    order = cell.to_numpy(pc.array_sort_indices(levels), np.int64)
    if all(map(is_number, cell.spread(levels, 8))):
        values = parse_numbers(levels, ".")[order]
        if not np.isnan(values).any():
            return order[np.argsort(values, kind="stable")]
    return order
