"""Columns that are the pixels of an image, known by their names."""

import math
import re
from collections.abc import Sequence

_BY_PLACE = re.compile(r"(?:pixel|px)[_ .]?(\d+)[_ .x](\d+)|(\d+)x(\d+)", re.IGNORECASE)
_BY_COUNT = re.compile(r"(?:pixel|px)[_ .]?(\d+)", re.IGNORECASE)


def pixel_places(names: Sequence[str]) -> dict[str, tuple[int, int]]:
    """The (row, column) from 0 of each name such as pixel_3_4, 4x5 or, counted along a square, pixel29."""
    places = {
        name: (int(match[1] or match[3]), int(match[2] or match[4]))
        for name in names
        if (match := _BY_PLACE.fullmatch(name))
    }
    if places:
        top, left = (min(place[axis] for place in places.values()) for axis in (0, 1))
        return {name: (row - top, column - left) for name, (row, column) in places.items()}
    counts = {name: int(match[1]) for name in names if (match := _BY_COUNT.fullmatch(name))}
    first = min(counts.values(), default=0)
    side = math.isqrt(max(counts.values(), default=0) - first) + 1
    return {name: divmod(count - first, side) for name, count in counts.items()}
