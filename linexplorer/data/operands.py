"""The values inside an expression, and how they compare.

Each is a Column named as a message should call it. A constant has one row, and broadcasts. Yes and no are
the numbers 1 and 0, and a gap is neither.
"""

import math
import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linexplorer.arrays import Floats, Mask
from linexplorer.data.column import Column, Kind
from linexplorer.data.dates import parse_date
from linexplorer.data.kinds import convert, sort_keys
from linexplorer.data.labels import level_codes, recoded, with_levels
from linexplorer.data.names import suggestion
from linexplorer.feedback import UserError

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, eq=False)
class Truth(Column):
    """A number that is known to be 0, 1 or a gap."""


@dataclass(frozen=True, eq=False)
class Quoted(Column):
    """Text in quotes, which is a label or a date according to what it meets."""


def computed(values: ArrayLike, kind: Kind = "number") -> Column:
    return Column("", kind, np.atleast_1d(np.asarray(values, float)))


def truth(holds: ArrayLike, *sources: Column) -> Truth:
    """A gap wherever a source has one."""
    values = np.asarray(holds, float)
    for source in sources:
        if source.unusable is not None:
            values = np.where(gaps(source), np.nan, values)
    return Truth("", "number", values)


def quoted(text: str) -> Quoted:
    return Quoted(text, "category", np.array([0 if text else -1], np.int32), (text,) if text else ())


def gaps(value: Column) -> Mask:
    return np.isnan(value.values) if value.is_numeric else value.values < 0


def described(value: Column) -> str:
    return f"“{value.name}”" if value.name else f"a computed {value.kind}"


def numbers(value: Column) -> Floats:
    """A category of numbers, such as the digits, still counts as numbers."""
    if value.kind == "date":
        raise UserError(
            f"A number is needed, and {described(value)} is a date. Try year(), or subtract a date."
        )
    return convert(value, "number").values


def days(value: Column) -> Floats:
    if value.kind == "date":
        return value.values
    if isinstance(value, Quoted) and not math.isnan(day := parse_date(value.name)):
        return np.array([day], float)
    raise UserError(f'A date is needed, and {described(value)} is not one. Write a date like "2021-04-30".')


def truths(value: Column) -> Floats:
    if isinstance(value, Truth):
        return value.values
    try:
        values = numbers(value)
        if ((values == 0) | (values == 1) | np.isnan(values)).all():
            return values
    except UserError:
        pass
    raise UserError(f"A yes or no is needed, and {described(value)} is not one. Compare it, as in x > 0.")


def both(left: Floats, right: Floats) -> Floats:
    """No and a gap make no, since the gap could not change that."""
    return np.where((left == 0) | (right == 0), 0.0, left * right)


def either(left: Floats, right: Floats) -> Floats:
    return np.where((left == 1) | (right == 1), 1.0, left + right)


def on_one_scale(left: Column, right: Column) -> tuple[Column, Column]:
    """Both as dates, as numbers, or as codes into the same levels."""
    if "date" in (left.kind, right.kind):
        return computed(days(left), "date"), computed(days(right), "date")
    if left.is_numeric or right.is_numeric:
        return computed(numbers(left)), computed(numbers(right))
    merged = with_levels(left, right.levels)
    codes = recoded(right.values, level_codes(right.levels, merged.levels))
    return merged, Column("", merged.kind, codes, merged.levels)


def compare(symbol: str, left: Column, right: Column) -> Floats:
    is_order = symbol not in ("==", "!=")
    if not is_order:
        _check_level(left, right)
        _check_level(right, left)
    left, right = on_one_scale(left, right)
    keys: list[Any] = [sort_keys(side) if is_order else side.values for side in (left, right)]
    return truth(_COMPARISONS[symbol](*keys), left, right).values


def within(value: Column, options: list[Column]) -> Floats:
    if not value.is_numeric and all(isinstance(option, Quoted) for option in options):
        codes = level_codes([option.name for option in options], value.levels)
        for position in np.flatnonzero(codes < 0):
            _check_level(value, options[position])
        return truth(np.isin(value.values, codes), value).values
    nowhere = truth(np.zeros(1), value).values
    return reduce(either, (compare("==", value, option) for option in options), nowhere)


def _check_level(column: Column, label: Column) -> None:
    """A mistyped label would otherwise match nothing, in silence."""
    if not isinstance(label, Quoted) or isinstance(column, Quoted):
        return
    if not label.name:
        raise UserError("An empty cell equals nothing. Find it with missing().")
    if not column.is_numeric and level_codes(label.levels, column.levels)[0] < 0:
        hint = suggestion(label.name, column.levels[:2000])
        raise UserError(f"There is no “{label.name}” in {described(column)}.{hint}")
