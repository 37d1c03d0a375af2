"""Cutting shapes down to what is in view. Painters lose precision, or hang, far outside their canvas."""

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.plots.marks import Picture, pieces
from linexplorer.plots.scales import Rect

_RESAMPLED = 256


def _all_within(x: Floats, y: Floats, rect: Rect) -> bool:
    return not ((x < rect.left) | (x > rect.right) | (y < rect.top) | (y > rect.bottom)).any()


def thinned(x: Floats, y: Floats, step: float) -> tuple[Floats, Floats]:
    """Without the points that are in the same cell of this size as both their neighbours."""
    if len(x) < 1000:
        return x, y
    column, row = np.rint(x / step), np.rint(y / step)
    moved = (column[1:] != column[:-1]) | (row[1:] != row[:-1])
    kept = np.concatenate([[True], moved[1:] | moved[:-1], [True]])
    return x[kept], y[kept]


def clipped_line(x: Floats, y: Floats, rect: Rect) -> tuple[Floats, Floats]:
    """The parts of a polyline within the rectangle, parted by NaN."""
    if _all_within(x, y, rect):
        return x, y
    finite = np.isfinite(x) & np.isfinite(y)
    first = np.flatnonzero(finite[:-1] & finite[1:])
    ends = np.array([[x[first], y[first]], [x[first + 1], y[first + 1]]])
    for axis, limit, side in _sides(rect):
        outside = side * (ends[:, axis] - limit) > 0
        kept = ~outside.all(axis=0)
        ends, outside, first = ends[:, :, kept], outside[:, kept], first[kept]
        for end in (0, 1):
            cut = np.flatnonzero(outside[end])
            ends[end][:, cut] = _crossing(ends[1 - end][:, cut], ends[end][:, cut], axis, limit)
    joined = np.zeros(len(first), dtype=bool)
    joined[1:] = (first[1:] == first[:-1] + 1) & (ends[0, :, 1:] == ends[1, :, :-1]).all(axis=0)
    # Each segment is a gap, its start and its end; only the end, where it carries on from the last.
    corners = np.stack([np.full_like(ends[0], np.nan), ends[0], ends[1]], axis=2)
    line = corners[:, np.column_stack([~joined, ~joined, np.ones_like(joined)])]
    return line[0, 1:], line[1, 1:]


def clipped_polygons(x: Floats, y: Floats, rect: Rect) -> tuple[Floats, Floats]:
    """Sutherland and Hodgman's method, on all the polygons at once."""
    if _all_within(x, y, rect):
        return x, y
    starts, stops = pieces(x, y)
    owner = np.repeat(np.arange(len(starts)), stops - starts)
    corners = np.array([x, y])[:, np.isfinite(x) & np.isfinite(y)]
    for axis, limit, side in _sides(rect):
        firsts = np.flatnonzero(np.diff(owner, prepend=-1))
        following = np.arange(1, len(owner) + 1)
        following[np.flatnonzero(np.diff(owner, append=-1))] = firsts
        inside = side * (corners[axis] - limit) <= 0
        crosses = inside != inside[following]
        crossings = np.zeros_like(corners)
        crossings[:, crosses] = _crossing(corners[:, crosses], corners[:, following[crosses]], axis, limit)
        kept = np.column_stack([inside, crosses])
        corners, owner = np.stack([corners, crossings], axis=2)[:, kept], np.repeat(owner, kept.sum(axis=1))
    parted = np.insert(corners, np.flatnonzero(np.diff(owner)) + 1, np.nan, axis=1)
    return parted[0], parted[1]


def _sides(rect: Rect) -> list[tuple[int, float, int]]:
    """The coordinate, its limit, and the direction that is outside."""
    return [(0, rect.left, -1), (0, rect.right, 1), (1, rect.top, -1), (1, rect.bottom, 1)]


def _crossing(a: Floats, b: Floats, axis: int, limit: float) -> Floats:
    """Measured from the nearer end, as the other may be so far away that it has no pixel's precision."""
    swap = np.abs(a[axis] - limit) > np.abs(b[axis] - limit)
    near, far = np.where(swap, b, a), np.where(swap, a, b)
    crossing: Floats = near + (far - near) * ((limit - near[axis]) / (far[axis] - near[axis]))
    crossing[axis] = limit
    return crossing


def clipped_picture(picture: Picture, rect: Rect) -> list[Picture]:
    """None if it is out of view, and only the part in view if it is hugely magnified."""
    whole = picture.rect
    seen = Rect(*map(max, whole[:2], rect[:2]), *map(min, whole[2:], rect[2:]))
    if not (np.isfinite(whole).all() and seen.width > 0 and seen.height > 0 and picture.pixels.size):
        return []
    if whole.width < 8 * rect.width and whole.height < 8 * rect.height:
        return [picture]
    centres = (np.arange(_RESAMPLED) + 0.5) / _RESAMPLED
    height, width = picture.pixels.shape
    rows = ((seen.top - whole.top + centres * seen.height) / whole.height * height).astype(np.intp)
    columns = ((seen.left - whole.left + centres * seen.width) / whole.width * width).astype(np.intp)
    return [Picture(picture.pixels.take(rows, 0, mode="clip").take(columns, 1, mode="clip"), seen, True)]
