"""The distinct points among the fitted rows, and the search for those nearest to others."""

from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from linexplorer.arrays import Floats, Ints
from linexplorer.engine.blocks import block_rows_for, map_blocks
from linexplorer.feedback import Progress, UserError

MOST_TREE_TERMS = 8
MOST_SCANNED_POINTS = 50_000
"""With more terms than a tree can use, every pair of points is compared."""
SCAN_CELLS = 1 << 20


class NeighbourIndex:
    """Equal rows are merged, so that ties do not depend on the rows' order or slow the tree."""

    def __init__(self, rows: Floats, progress: Progress) -> None:
        """`rows` has shape (terms, rows)."""
        keys = np.zeros(rows.shape[1])
        for term, mix in zip(rows, np.random.default_rng(0).uniform(1, 2, len(rows)), strict=True):
            progress(0.0)
            keys += term * mix
        order = np.argsort(keys)
        new = np.arange(len(order)) == 0
        for term in rows:
            progress(0.0)
            ordered = term[order]
            new[1:] |= ordered[1:] != ordered[:-1]
        self.point_of_row: Ints = np.empty(len(order), dtype=np.intp)
        self.point_of_row[order] = np.cumsum(new) - 1
        firsts = order[new]
        if len(rows) > MOST_TREE_TERMS and len(firsts) > MOST_SCANNED_POINTS:
            raise UserError(
                f"Finding neighbours among {len(firsts):,} rows by {len(rows):,} terms would take too long. "
                f"Use at most {MOST_TREE_TERMS} terms, or filter to {MOST_SCANNED_POINTS:,} rows."
            )
        parts = map_blocks(
            lambda block: rows[:, firsts[block]].T, len(firsts), block_rows_for(len(rows)), progress
        )
        self.points: Floats = np.ascontiguousarray(np.concatenate(parts))
        self._half_squares = np.einsum("ij,ij->i", self.points, self.points) / 2
        self._tree = _tree(self.points, progress) if len(rows) <= MOST_TREE_TERMS else None

    def block_rows(self, count: int) -> int:
        """How many queries for `count` neighbours take a few tens of milliseconds."""
        if self._tree is None:
            return max(SCAN_CELLS // len(self.points), 16)
        return max(2**17 // (count * self.points.shape[1] ** 2), 16)

    def nearest(self, queries: Floats, count: int) -> Ints:
        """For finite queries (rows, terms), the `count` nearest points in order, or all there are."""
        count = min(count, len(self.points))
        if self._tree is not None:
            return np.asarray(self._tree.query(queries, count)[1]).reshape(len(queries), count)
        distances = self._half_squares - queries @ self.points.T
        near = np.argpartition(distances, count - 1, axis=1)[:, :count]
        order = np.argsort(np.take_along_axis(distances, near, axis=1), axis=1, kind="stable")
        return np.take_along_axis(near, order, axis=1)


def _tree(points: Floats, progress: Progress) -> Any:
    """Building cannot be interrupted, so it gets a thread that a cancelled caller can walk away from."""
    from scipy.spatial import KDTree

    builder = ThreadPoolExecutor(1)
    building = builder.submit(KDTree, points, leafsize=32, balanced_tree=False)
    builder.shutdown(wait=False)
    while not wait([building], timeout=0.05).done:
        progress(1.0)
    return building.result()
