"""Round values along an axis, with labels that differ from each other and do not touch."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from linexplorer.plots.marks import Font, Look
from linexplorer.plots.plot import Axis
from linexplorer.plots.scales import Scale
from linexplorer.plots.typesetting import elided

_EPOCH = datetime(1970, 1, 1)
_DAY = 86_400
_CALENDAR = (-354_000, 2_900_000)
"""The days of the years with four digits."""
_SECOND_STEPS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
_DAY_STEPS = (1, 2, 7, 14)
_MONTH_STEPS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)))


class Tick(NamedTuple):
    value: float
    label: str


def ticks(axis: Axis, scale: Scale, font: Font, look: Look, level_room: float | None = None) -> list[Tick]:
    """`level_room` marks a vertical axis, and is the most width that a level's name may take beside it."""
    low, high = sorted(scale.span)
    if axis.levels:
        return _level_ticks(axis.levels, scale, font, look, level_room)
    vertical = level_room is not None
    spacing = font.size * (3.6 if vertical else 6.0)
    most = max(5.0, min(scale.length / spacing, 2.2 * math.sqrt(scale.length / spacing) + 2))
    if axis.dates and not scale.log and _CALENDAR[0] < low < high < _CALENDAR[1] and (high - low) * _DAY > 3:
        choices = _date_ticks(low, high, most)
    elif scale.log and high > 8 * low:
        choices = _log_ticks(low, high, most)
    else:
        choices = _linear_ticks(low, high, most)
    crowded: list[Tick] = []
    for candidates in choices:
        choice = [tick for tick in candidates if axis.ticked[0] <= tick.value <= axis.ticked[1]]
        if not choice and crowded:
            break
        places = [scale.pixel(tick.value) for tick in choice]
        sizes = [font.line if vertical else look.width_of(tick.label, font) + font.size for tick in choice]
        neighbours = pairwise(zip(places, sizes, strict=True))
        if choice and all(abs(b - a) >= (first + second) / 2 for (a, first), (b, second) in neighbours):
            return choice
        crowded = choice
    return crowded[len(crowded) // 2 :][:1]


def _multiples(low: float, high: float, step: float) -> range:
    return range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)


def _label(digits: int, power: int, scientific: bool) -> str:
    """Of digits × 10^power, by integer arithmetic, so that no rounding error shows."""
    sign, text = "−" if digits < 0 else "", str(abs(digits))
    if digits == 0:
        return "0"
    if scientific:
        mantissa = f"{text[0]}.{text[1:]}".rstrip("0").rstrip(".")
        return f"{sign}{mantissa}e{power + len(text) - 1}".replace("-", "−")
    if power >= 0:
        return f"{sign}{abs(digits) * 10**power:,}"
    whole, fraction = divmod(abs(digits), 10**-power)
    return f"{sign}{whole:,}.{fraction:0{-power}}"


def _linear_ticks(low: float, high: float, most: float) -> Iterator[list[Tick]]:
    finest = (high - low) / most
    size = max(abs(low), abs(high))
    first = math.floor(math.log10(finest))
    for power in range(first, first + 3):
        scientific = size < 1e-4 or size >= 1e15 or power >= 8
        for digit in (1, 2, 5):
            step = digit * 10.0**power
            if step >= finest or len(_multiples(low, high, step)) <= 3:
                yield [
                    Tick(float(f"{count * digit}e{power}"), _label(count * digit, power, scientific))
                    for count in _multiples(low, high, step)
                ]


def _log_ticks(low: float, high: float, most: float) -> Iterator[list[Tick]]:
    first, last = math.log10(low), math.log10(high)
    scientific = low < 1e-5 or high > 1e8
    patterns: list[tuple[tuple[int, ...], int]] = [((1, 2, 5), 1), ((1, 3), 1)]
    patterns += [((1,), stride) for stride in (1, 2, 3, 5, 10, 20, 50, 100, 200)]
    for digits, stride in patterns:
        if (last - first) * len(digits) / stride <= most * 1.3:
            powers = [count * stride for count in _multiples(first - 1, last, stride)]
            yield [
                Tick(value, _label(digit, power, scientific))
                for power in powers
                for digit in digits
                if low * (1 - 1e-9) <= (value := float(f"{digit}e{power}")) <= high * (1 + 1e-9)
            ]


def _date_ticks(low: float, high: float, most: float) -> Iterator[list[Tick]]:
    finest = (high - low) / most
    for seconds in (step for step in _SECOND_STEPS if step >= finest * _DAY):
        counts = _multiples(low * _DAY, high * _DAY, seconds)
        clock = "%H:%M" if seconds >= 60 else "%H:%M:%S"
        moments = [_EPOCH + timedelta(seconds=count * seconds) for count in counts]
        # The date is given once for each day.
        yield [
            _date_tick(
                moment, clock if place and moment.day == moments[place - 1].day else f"%Y-%m-%d {clock}"
            )
            for place, moment in enumerate(moments)
        ]
    for days in (step for step in _DAY_STEPS if step >= finest):
        yield [_date_tick(_EPOCH + timedelta(n * days), "%Y-%m-%d") for n in _multiples(low, high, days)]
    start, end = _EPOCH + timedelta(low), _EPOCH + timedelta(high)
    for months in (step for step in _MONTH_STEPS if step * 30.5 >= finest):
        counts = _multiples(start.year * 12 + start.month - 1, end.year * 12 + end.month - 1, months)
        firsts = [datetime(count * months // 12, count * months % 12 + 1, 1) for count in counts]
        yield [_date_tick(first, "%Y" if months >= 12 else "%b %Y") for first in firsts if first >= start]


def _date_tick(moment: datetime, pattern: str) -> Tick:
    return Tick((moment - _EPOCH) / timedelta(1), moment.strftime(pattern))


def _level_ticks(
    levels: tuple[str, ...], scale: Scale, font: Font, look: Look, level_room: float | None
) -> list[Tick]:
    low, high = sorted(scale.span)
    shown = _multiples(max(low, 0), min(high, len(levels) - 1), 1)
    slot = scale.length / (high - low)
    if not shown:
        return []
    if level_room is None:
        longest = max((levels[place] for place in shown), key=len)
        needed = min(look.width_of(longest, font), 3 * font.size) + font.size / 2
    else:
        needed = font.size * 1.05
    stride = math.ceil(min(needed / slot, len(levels)))
    room = level_room or min(slot * stride, scale.length) - font.size / 2
    return [
        Tick(place, _shortened(levels[place], room, font, look)) for place in shown if place % stride == 0
    ]


def _shortened(name: str, room: float, font: Font, look: Look) -> str:
    """A number at the end is kept, since it is what tells noise12 from noise13."""
    stem = name.rstrip("0123456789")
    number = name[len(stem) :]
    if not stem or len(number) > 3 or look.width_of(f"…{number}", font) > room:
        return elided(name, room, font, look)
    return elided(stem, room - look.width_of(number, font), font, look) + number
