"""The functions that an expression may call. There are no others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from linexplorer.arrays import Floats, Mask
from linexplorer.data.column import Column
from linexplorer.data.dates import MILLISECONDS_A_DAY
from linexplorer.data.operands import computed, days, gaps, numbers, on_one_scale, truth, truths
from linexplorer.feedback import UserError


@dataclass(frozen=True)
class Function:
    usage: str
    meaning: str
    apply: Callable[..., Column]
    """Takes the mask of rows that are not deleted, then the arguments."""
    least: int = 1
    most: int = 1


def _each(function: Callable[[Floats], Any]) -> Callable[..., Column]:
    return lambda live, x: computed(function(numbers(x)))


def _overall(
    statistic: Callable[[Floats], Any], least: int = 1, of_dates: bool = True
) -> Callable[..., Column]:
    def apply(live: Mask, x: Column) -> Column:
        is_date = of_dates and x.kind == "date"
        values = np.broadcast_to(x.values if is_date else numbers(x), live.shape)
        usable = values[live & np.isfinite(values)]
        return computed(
            statistic(usable) if len(usable) >= least else np.nan, "date" if is_date else "number"
        )

    return apply


_mean = _overall(np.mean)
_sd = _overall(lambda values: values.std(ddof=1), least=2, of_dates=False)


def _standardise(live: Mask, x: Column) -> Column:
    return computed((numbers(x) - _mean(live, x).values) / _sd(live, x).values)


def _extreme(pick: np.ufunc) -> Callable[..., Column]:
    def of_two(left: Column, right: Column) -> Column:
        if "date" in (left.kind, right.kind):
            return computed(pick(days(left), days(right)), "date")
        return computed(pick(numbers(left), numbers(right)))

    return lambda live, *xs: reduce(of_two, xs) if len(xs) > 1 else _overall(pick.reduce)(live, *xs)


def _whole_number(value: Column | None, default: int, role: str) -> int:
    if value is None:
        return default
    values = numbers(value)
    if len(values) != 1 or not float(values[0]).is_integer():
        raise UserError(f"The number of {role} must be one whole number.")
    return int(values[0])


def _round(live: Mask, x: Column, digits: Column | None = None) -> Column:
    values = numbers(x)
    rounded = np.round(values, max(-308, min(_whole_number(digits, 0, "digits"), 308)))
    return computed(np.where(np.isfinite(rounded), rounded, values))


def _where(live: Mask, test: Column, yes: Column, no: Column) -> Column:
    holds = truths(test)
    yes, no = on_one_scale(yes, no)
    gap = np.nan if yes.is_numeric else -1
    values = np.where(np.isnan(holds), gap, np.where(holds == 1, yes.values, no.values))
    return Column("", yes.kind, values.astype(yes.values.dtype), yes.levels)


def _lag(live: Mask, x: Column, steps: Column | None = None) -> Column:
    rows = np.flatnonzero(live)
    shift = max(-len(rows), min(_whole_number(steps, 1, "rows to lag by"), len(rows)))
    earlier, later = rows[: len(rows) - abs(shift)], rows[abs(shift) :]
    source, target = (earlier, later) if shift >= 0 else (later, earlier)
    values = np.full(len(live), np.nan if x.is_numeric else -1, x.values.dtype)
    values[target] = np.broadcast_to(x.values, live.shape)[source]
    return Column("", x.kind, values, x.levels)


def _date_part(unit: str, within: str = "", first: int = 1, then: Any = np.asarray) -> Callable[..., Column]:
    """Counts whole `unit`s from the start of the enclosing `within`, or from 1970."""

    def apply(live: Mask, x: Column) -> Column:
        values = days(x)
        known = np.isfinite(values)
        moments = np.rint(np.where(known, values, 0) * MILLISECONDS_A_DAY).astype("datetime64[ms]")
        units = moments.astype(f"datetime64[{unit}]")
        counted = units - moments.astype(f"datetime64[{within}]") if within else units
        return computed(np.where(known, then(counted.astype(np.int64) + first), np.nan))

    return apply


_TABLE = (
    Function("log(x)", "natural logarithm", _each(np.log)),
    Function("log10(x)", "logarithm to base 10", _each(np.log10)),
    Function("log2(x)", "logarithm to base 2", _each(np.log2)),
    Function("log1p(x)", "natural logarithm of 1 + x", _each(np.log1p)),
    Function("exp(x)", "e to the power x", _each(np.exp)),
    Function("sqrt(x)", "square root", _each(np.sqrt)),
    Function("abs(x)", "absolute value", _each(np.abs)),
    Function("sin(x)", "sine of x radians", _each(np.sin)),
    Function("cos(x)", "cosine of x radians", _each(np.cos)),
    Function("floor(x)", "the whole number at or below x", _each(np.floor)),
    Function("ceil(x)", "the whole number at or above x", _each(np.ceil)),
    Function("round(x, digits)", "x rounded, halves to even; digits may be left out", _round, most=2),
    Function("min(x, …)", "the least in each row, or of one whole column", _extreme(np.minimum), most=1000),
    Function(
        "max(x, …)", "the greatest in each row, or of one whole column", _extreme(np.maximum), most=1000
    ),
    Function("where(test, a, b)", "a where the test holds, and b where it does not", _where, least=3, most=3),
    Function("lag(x, rows)", "x from that many rows earlier; 1 if left out", _lag, most=2),
    Function("missing(x)", "whether x is a gap", lambda live, x: truth(gaps(x))),
    Function("mean(x)", "mean of the whole column", _mean),
    Function("sd(x)", "standard deviation of the whole column, with divisor N − 1", _sd),
    Function("median(x)", "median of the whole column", _overall(np.median)),
    Function("sum(x)", "sum of the whole column", _overall(np.sum, of_dates=False)),
    Function("standardise(x)", "(x − mean(x)) / sd(x)", _standardise),
    Function("year(date)", "the year", _date_part("Y", first=1970)),
    Function("quarter(date)", "1 to 4", _date_part("M", "Y", 3, lambda months: months // 3)),
    Function("month(date)", "1 to 12", _date_part("M", "Y")),
    Function("day(date)", "day of the month", _date_part("D", "M")),
    Function("dayofyear(date)", "1 to 366", _date_part("D", "Y")),
    Function(
        "weekday(date)", "1 for Monday to 7 for Sunday", _date_part("D", "", 3, lambda day: day % 7 + 1)
    ),
    Function("hour(date)", "0 to 23", _date_part("h", "D", 0)),
    Function("minute(date)", "0 to 59", _date_part("m", "h", 0)),
)
BY_NAME = {function.usage.partition("(")[0]: function for function in _TABLE}
