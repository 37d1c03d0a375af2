"""Dates as people write them, turned into days since 1970-01-01."""

import math
import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

import numpy as np
import pyarrow as pa

from linexplorer.arrays import Floats
from linexplorer.data import cells as cell
from linexplorer.data.cells import Cells
from linexplorer.data.read_options import DateOrder

MILLISECONDS_A_DAY = 86_400_000
_EPOCH = date(1970, 1, 1).toordinal()
_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_TIME = re.compile(
    r"(?:T|,? +(?:at )?)(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT)? ?(?:([-+])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]|年)(\d\d?)(?:\2|月)(\d\d?)日?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)")
_YEAR_MONTH = re.compile(r"(?P<year>(?:1[6-9]|2[01])\d\d)(?:[-/m](?P<month>\d\d)|[- ]?q(?P<quarter>[1-4]))")
_MONTH_YEAR = re.compile(r"(?:(?P<month>\d\d?)/|q(?P<quarter>[1-4])[- ])(?P<year>(?:1[6-9]|2[01])\d\d)")


def parse_date(text: str, order: DateOrder = "ymd") -> float:
    """NaN unless it is a date. `order` settles `03/04/21` and the like. A time with a zone becomes UTC."""
    if len(text) > 60:
        return math.nan
    time = _TIME.search(text) if ":" in text else None
    if not time:
        return _day(text, order)
    hour, minute, second, half, sign, zone_hours, zone_minutes = time.groups("0")
    if int(hour) > 24:
        return math.nan
    hours = int(hour) if half == "0" else int(hour) % 12 + 12 * (half in "pP")
    zone = (int(zone_hours) * 60 + int(zone_minutes)) * (-1 if sign == "-" else 1)
    seconds = (hours * 60 + int(minute) - zone) * 60 + float(second.replace(",", "."))
    return (
        _day(text[: time.start()], order) * MILLISECONDS_A_DAY + round(seconds * 1000)
    ) / MILLISECONDS_A_DAY


def is_date(text: str) -> bool:
    return not (math.isnan(parse_date(text, "dmy")) and math.isnan(parse_date(text, "mdy")))


def parse_dates(cells: Cells, order: DateOrder) -> Floats:
    days = np.empty(len(cells))
    for rows, part in cell.slices(cells):
        try:
            part[:16].cast(pa.timestamp("ms"))  # a cast that fails is slow, so find out on a few
            moments = part.cast(pa.timestamp("ms"))
            days[rows] = np.where(
                cell.filled(part), cell.to_numpy(moments, np.int64) / MILLISECONDS_A_DAY, np.nan
            )
        except pa.ArrowInvalid:
            encoded = part.dictionary_encode()
            distinct = [parse_date(text, order) for text in cell.texts(encoded.dictionary)]
            days[rows] = np.array([*distinct, np.nan])[cell.to_numpy(encoded.indices, np.int32, -1)]
    return days


def fitting_orders(cells: Cells) -> tuple[DateOrder, ...]:
    """The orders under which the most cells are dates, likeliest first. Empty where order plays no part."""
    days: set[str] = set()
    for _, part in cell.slices(cells):
        doubtful = cell.blanked(part, ~cell.matches(part, r"^([A-Za-z]+,? )?\d\d?[-/.] ?\d\d?[-/.]"))
        days.update(_TIME.sub("", text) for text in cell.texts(doubtful.unique().drop_null()))
        if len(days) > 400:  # more than fit two orders, unless they span years of the same few days
            break
    if not days:
        return ()
    orders: tuple[DateOrder, ...] = ("mdy", "dmy", "ymd") if "/" in min(days) else ("dmy", "mdy", "ymd")
    counts = {order: sum(not math.isnan(_day(text, order)) for text in days) for order in orders}
    best = tuple(order for order in orders if counts[order] == max(counts.values()))
    # Nobody writes the month first with dots, and the year seldom comes first where another order fits.
    usual = best[:1] if "." in min(days) else tuple(order for order in best if order != "ymd") or best
    if len(usual) == 1 and "ymd" in best[1:] and _span(days, "ymd") < _span(days, usual[0]):
        return usual[0], "ymd"
    return usual


def are_seasons(texts: Sequence[str]) -> bool:
    """Whether each is a year and the next, as `2009-10` and `2010/11` are, and so not a month."""
    found = [re.fullmatch(r"(\d{4})[-/](\d\d)", text) for text in set(texts)]
    return len(found) > 1 and all(pair and (int(pair[1]) + 1) % 100 == int(pair[2]) for pair in found)


def _span(texts: set[str], order: DateOrder) -> float:
    days = [day for text in texts if not math.isnan(day := _day(text, order))]
    return max(days, default=0) - min(days, default=0)


@lru_cache(1 << 15)
def _day(text: str, order: DateOrder) -> float:
    try:
        year, month, day = _parts(_WEEKDAY.sub("", text.lower()), order)
        century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
        return date(century + int(year), int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return math.nan


def _parts(text: str, order: DateOrder) -> tuple[str, int | str, int | str]:
    """Year, month and day, or ValueError."""
    if found := _YEAR_FIRST.fullmatch(text):
        return found[1], found[3], found[4]
    if found := _YEAR_LAST.fullmatch(text):
        if found[2] == "." and len(found[4]) == 2 and len(text) < 8:
            raise ValueError("a version number")
        parts = dict(zip(order, found.group(1, 3, 4), strict=True))
        return parts["y"], parts["m"], parts["d"]
    if found := _YEAR_MONTH.fullmatch(text) or _MONTH_YEAR.fullmatch(text):
        return found["year"], found["month"] or 3 * int(found["quarter"]) - 2, 1
    words = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th|er)\b| (of|de)\b", "", text))
    (month,) = (_MONTHS.get(word, 0) for word in words if not word.isdigit())
    match [word for word in words if word.isdigit()]:
        case [year] if len(year) == 4:
            return year, month, 1
        case [year] if len(year) == 2 and text.endswith(f"-{year}"):
            return year, month, 1
        case [year, day] if len(year) == 4 and len(day) <= 2:
            return year, month, day
        case [day, year] if len(year) in (2, 4) and len(day) <= 2:
            return year, month, day
    raise ValueError("not a date")
