"""A grid of values, as people write one: 0.1, 1, 10 or 1/8 … 8 or 1, 3, 9 … 100."""

import math
import re

from linexplorer.analysis.terms import MOST_DEGREE
from linexplorer.analysis.tuning_edits import Over
from linexplorer.feedback import UserError
from linexplorer.ui.widgets.number_slider import typed_number

MOST_VALUES = 500
_ELLIPSIS = re.compile(r"…|\.{2,}|\bto\b")


def grid_text(grid: tuple[float, ...]) -> str:
    return ", ".join(f"{value:g}" for value in grid)


def typed_grid(text: str, over: Over) -> tuple[float, ...]:
    """An ellipsis goes on as the two values before it do; after one value, by doubling or, if whole, by ones."""
    whole = over in ("k", "degree")
    first, *runs = (
        [_value(word, over) for word in re.findall(r"[^\s,;]+", part)] for part in _ELLIPSIS.split(text)
    )
    values = first
    for run in runs:
        if not values or not run:
            raise UserError("An ellipsis needs a value on each side, as in 1/8 … 8.")
        values += [*_between(values[-2:], run[0], whole), *run]
    if len(values) > MOST_VALUES:
        raise UserError(f"A grid may have {MOST_VALUES} values.")
    if values and not any(values):
        raise UserError("A grid needs some λ above 0.")
    return tuple(sorted(set(values)))


def _value(word: str, over: Over) -> float:
    value = typed_number(word)
    if over in ("k", "degree"):
        most = MOST_DEGREE if over == "degree" else 10**9
        if not (1 <= value <= most and value == round(value)):
            raise UserError(f"A grid of {over} holds whole numbers from 1 to {most:,}, not “{word}”.")
    elif not (value == 0 or 1e-100 <= value <= 1e100):
        raise UserError(f"A grid of λ holds numbers from 0 up, such as 0.1, 1, 10 or 1/8 … 8, not “{word}”.")
    return value


def _between(before: list[float], end: float, whole: bool) -> list[float]:
    if not whole:
        before = [value for value in before if value]
        if not before or not end:
            raise UserError("λ goes on by multiplying, so an ellipsis cannot start or end at 0.")
    *earlier, start, stop = (value if whole else math.log2(value) for value in (*before, end))
    step = start - earlier[0] if earlier else math.copysign(1, stop - start)
    if step * (stop - start) <= 0:
        raise UserError(f"The values before the ellipsis do not lead to {end:g}.")
    count = min(math.ceil((stop - start) / step - 1e-6), MOST_VALUES + 1)
    places = (start + step * taken for taken in range(1, count))
    return [place if whole else float(f"{2**place:.12g}") for place in places]
