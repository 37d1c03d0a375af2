"""How the selection shows: a few points are ringed; many are recoloured, and the rest fade."""

from dataclasses import replace

import numpy as np

from linexplorer.arrays import Mask
from linexplorer.plots.markers import diameter_among
from linexplorer.plots.marks import Dots, Mark, Picture
from linexplorer.plots.plot import Points, PointStyle
from linexplorer.plots.raster import MOST_MARKERS, RARE_DIAMETER

MOST_RINGED = 60
_MOST_GATHERED = 500_000
"""Copying out more points would hold up the window, so the rest are masked instead."""
_FADED = 0.45


def highlighted(points: Points, selection: Mask) -> Points | None:
    """The selected points, as a layer to lay over the cloud. `selection` is a mask over table rows."""
    if points.rows is None or not len(selection):
        return None
    if isinstance(points.rows, str):
        if len(selection) == len(points.x) and np.count_nonzero(selection) > _MOST_GATHERED:
            drawn = selection if points.style_of is None else selection & (points.style_of >= 0)
            return Points(points.x, points.y, (PointStyle("accent"),), drawn.view(np.int8) - np.int8(1))
        chosen = np.flatnonzero(selection[: len(points.x)])
    else:
        chosen = np.flatnonzero(selection.take(points.rows, mode="clip"))
        rows = points.rows.take(chosen)
        chosen = chosen[(rows >= 0) & (rows < len(selection))]
    if points.style_of is not None:
        chosen = chosen[points.style_of.take(chosen) >= 0]
    if not len(chosen):
        return None
    under, own = diameter_among(len(points.x)), diameter_among(len(chosen))
    if len(chosen) <= MOST_RINGED:
        style = PointStyle("accent", "ring", size=(max(under, RARE_DIAMETER) + 9) / own)
    else:
        style = PointStyle("accent", size=(under + 1) / own if len(chosen) <= MOST_MARKERS else 1.0)
    return Points(points.x.take(chosen), points.y.take(chosen), (style,))


def faded(marks: list[Mark]) -> list[Mark]:
    """So that the selection differs in lightness, and not in hue alone."""
    return [
        replace(mark, opacity=mark.opacity * _FADED) if isinstance(mark, Dots | Picture) else mark  # type: ignore[arg-type]
        for mark in marks
    ]
