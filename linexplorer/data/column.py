"""One column of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Mask

Kind = Literal["number", "category", "text", "date"]


@dataclass(frozen=True, eq=False)
class Column:
    """Never changed once made, so that caches can key on its identity.

    Numbers are float64, and dates are float64 days since 1970-01-01; a gap is NaN. Categories and text are
    int32 codes into `levels`; a gap is −1. A category's levels are sorted, by value where all are numbers.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    levels: Sequence[str] = ()

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "date")

    @cached_property
    def unusable(self) -> Mask | None:
        """The rows that hold a gap or an infinity, or None where there is none."""
        mask: Mask = ~np.isfinite(self.values) if self.is_numeric else self.values < 0
        return mask if mask.any() else None

    def text(self, row: int) -> str:
        """The cell at full precision: empty for a gap, and ISO 8601 for a date."""
        value = self.values[row]
        if not self.is_numeric:
            return self.levels[value] if value >= 0 else ""
        return date_text(value) if self.kind == "date" else number_text(value)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")


def date_text(days: float) -> str:
    if not np.isfinite(days):
        return ""
    moment = str(np.datetime64(round(days * 86_400_000), "ms"))
    return moment.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")
