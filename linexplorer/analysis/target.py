"""The column that a fit predicts, as the engine takes it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.formatting import listed
from linexplorer.analysis.rows import Subset
from linexplorer.analysis.spec import FitSpec
from linexplorer.analysis.terms import categorical, codes_present
from linexplorer.data.column import Column
from linexplorer.data.kinds import few_values
from linexplorer.feedback import UserError

MOST_CLASSES = 100
_MOST_FRACTIONAL_CLASSES = 30
REST = -1


@dataclass(frozen=True, eq=False)
class Target:
    column: Column
    """A category, for a classifier."""
    values: NDArray[Any]
    """Numbers, or each row's place in `classes`: −1 for a gap, or a class that the fit has not seen."""
    classes: tuple[str, ...] = ()
    """Of two, the positive one is last."""
    codes: tuple[int, ...] = ()
    """Each class's code in the column, or `REST` for all but the positive class."""

    @property
    def name(self) -> str:
        return self.column.name


def target_for(column: Column, classify: bool, rows: Subset, spec: FitSpec, cache: Cache) -> Target:
    if not classify:
        if not column.is_numeric:
            raise UserError(f"{spec.kind.title} needs numbers to predict, and “{column.name}” holds labels.")
        return cache.get(("target", column), lambda: Target(column, column.values))
    if column.kind == "number" and cache.get(("measured", column), lambda: _is_measured(column)):
        raise UserError(
            f"“{column.name}” holds measurements, not classes. Fit a regression, or make classes with a formula."
        )
    column = categorical(column, cache)
    codes = _class_codes(column, codes_present(column, rows, cache), spec)
    return cache.get(("classes", column, codes), lambda: _classes(column, codes))


def _is_measured(column: Column) -> bool:
    return few_values(column, _MOST_FRACTIONAL_CLASSES) is None and bool(
        (np.nan_to_num(column.values) % 1).any()
    )


def _class_codes(column: Column, present: tuple[int, ...], spec: FitSpec) -> tuple[int, ...]:
    if len(present) > MOST_CLASSES:
        raise UserError(
            f"“{column.name}” has {len(present):,} distinct values, and at most {MOST_CLASSES} classes are allowed."
        )
    labels = [column.levels[code] for code in present]
    if len(present) < 2:
        raise UserError(
            f"“{column.name}” has only one class among the fitted rows, {listed(labels)}. Two are needed."
        )
    if spec.positive:
        if spec.positive not in labels:
            raise UserError(f"“{column.name}” has no class “{spec.positive}” here. It has {listed(labels)}.")
        positive = present[labels.index(spec.positive)]
        others = [code for code in present if code != positive]
        return (others[0] if len(others) == 1 else REST, positive)
    if spec.kind.binary_only and len(present) > 2:
        raise UserError(
            f"{spec.kind.title} needs two classes, and “{column.name}” has {len(present)}. "
            "Choose a positive class, to fit it against the rest."
        )
    return present


def _classes(column: Column, codes: tuple[int, ...]) -> Target:
    places = np.full(len(column.levels) + 1, 0 if REST in codes else -1, np.int32)
    places[list(codes)] = range(len(codes))
    places[-1] = -1  # which a gap's code reads
    labels = tuple(
        f"not {column.levels[codes[-1]]}" if code == REST else column.levels[code] for code in codes
    )
    return Target(column, places[column.values], labels, codes)
