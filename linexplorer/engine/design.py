"""Terms, described by the columns they multiply, and expanded a block of rows at a time."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats, Rows


class Factor(NamedTuple):
    source: int
    level: int | None = None
    """None for the source's own values; otherwise 1 where the source holds this code, and 0 elsewhere."""


Term = tuple[Factor, ...]
"""A product: x² repeats a factor, and an interaction joins two sources."""


@dataclass(frozen=True, eq=False)
class Design:
    sources: tuple[NDArray[Any], ...]
    """At least one. Each has every row of the table: float64 values, or integer codes of a category."""
    terms: tuple[Term, ...]

    @classmethod
    def from_matrix(cls, matrix: Floats) -> "Design":
        sources = tuple(np.asfortranarray(matrix, dtype=np.float64).T)
        return cls(sources, tuple((Factor(index),) for index in range(len(sources))))

    @property
    def n_rows(self) -> int:
        return len(self.sources[0])

    def block(self, rows: Rows = slice(None)) -> Floats:
        """The terms at these rows, as a new column-major array of shape (rows, terms)."""
        sources = [source[rows] for source in self.sources]
        block = np.empty((len(sources[0]), len(self.terms)), order="F")
        for column, term in zip(block.T, self.terms, strict=True):
            first, *others = (sources[at] if level is None else sources[at] == level for at, level in term)
            column[:] = first
            for other in others:
                column *= other
        return block
