"""64-bit hashes of cells and of rows. Sorting these takes far less time and room than a hash table of text."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats
from linexplorer.data import cells as cell
from linexplorer.data.cells import Cells

Hashes = NDArray[np.uint64]
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def of_cells(cells: Cells) -> Hashes:
    """Meaningless for an empty cell."""
    hashes = np.empty(len(cells), np.uint64)
    for rows, part in cell.slices(cells):
        text, left = cell.joined_bytes(part) + bytes(8), cell.lengths(part)
        words = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))  # one starting at every byte
        state, starts, active = _mixed(left.astype(np.uint64)), np.cumsum(left) - left, np.arange(len(part))
        while len(active):
            state[active] = _mixed(state[active] + (words[starts] & _FIRST_BYTES[np.minimum(left, 8)]))
            starts, left = starts + 8, left - 8
            if not (more := left > 0).all():
                active, starts, left = active[more], starts[more], left[more]
        hashes[rows] = state
    return hashes


def of_rows(columns: Iterable[Floats], n_rows: int) -> Hashes:
    state = np.zeros(n_rows, np.uint64)
    for values in columns:
        for start in range(0, n_rows, 1 << 16):
            part, sums = values[start : start + (1 << 16)], state[start : start + (1 << 16)]
            sums += np.where(np.isnan(part), np.nan, part + 0.0).view(np.uint64)  # one NaN, one zero
            _mixed(sums)
    return state


def _mixed(state: Hashes) -> Hashes:
    """In place."""
    for _ in range(2):
        state ^= state >> np.uint64(32)
        state *= np.uint64(0x9E3779B97F4A7C15)
    return state
