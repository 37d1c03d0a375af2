"""A column in a few figures."""

from dataclasses import dataclass, replace

import numpy as np

from linexplorer.data.column import Column, Kind
from linexplorer.data.kinds import few_values


@dataclass(frozen=True)
class Summary:
    """A figure that does not apply is None. For dates, figures are in days since 1970-01-01."""

    name: str
    kind: Kind
    count: int
    """Values that are not missing. An infinity counts, but the figures below leave it out."""
    missing: int
    mean: float | None = None
    sd: float | None = None
    """With divisor N − 1."""
    min: float | None = None
    median: float | None = None
    max: float | None = None
    sum: float | None = None
    distinct: int | None = None
    """For numbers and dates, only where there are few."""
    commonest: str | None = None


def summarise(column: Column) -> Summary:
    values = column.values
    usable = values if column.unusable is None else values[~column.unusable]
    missing = int(np.isnan(values).sum()) if column.is_numeric else len(values) - len(usable)
    counted = Summary(column.name, column.kind, len(values) - missing, missing)
    if not len(usable):
        return counted
    if not column.is_numeric:
        counts = np.bincount(usable)
        return replace(
            counted, distinct=int(np.count_nonzero(counts)), commonest=column.levels[int(counts.argmax())]
        )
    with np.errstate(over="ignore", invalid="ignore"):
        return replace(
            counted,
            mean=float(usable.mean()),
            sd=float(usable.std(ddof=1)) if len(usable) > 1 else None,
            min=float(usable.min()),
            median=float(np.median(usable)),
            max=float(usable.max()),
            sum=float(usable.sum()) if column.kind == "number" else None,
            distinct=few_values(column),
        )
