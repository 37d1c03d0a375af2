"""What the main plot's axes cover."""

from dataclasses import replace

import numpy as np

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.results import Results
from linexplorer.plots.axes import Placed, place, span_of
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import (
    View,
)
from linexplorer.plots.probability_curve import probability_axis


def frame_of(results: Results, cache: Cache, view: View | None = None) -> Frame:
    document, shown = results.document, results.rows.shown
    x = place(results.table[document.x], shown, document.display.log_x, cache)
    if document.class_ == document.y:
        y = probability_axis(results, cache)
    else:
        y = place(results.table[document.y], shown, document.display.log_y, cache, seed=1)
    if document.display.extents or document.display.geometry:
        across, up = _landmarks(results, x, y)
        x, y = _reaching(x, across, shown.count > 0, cache), _reaching(y, up, shown.count > 0, cache)
    return Frame(x, y, view or View(x.axis.span, y.axis.span))


def _landmarks(results: Results, x: Placed, y: Placed) -> tuple[list[float], list[float]]:
    """What each axis must cover besides the rows."""
    from linexplorer.analysis.geometry import boundary_of

    document = results.document
    extents = {name: ends for name, *ends in document.display.extents}
    across, up = extents.get(document.x, []), extents.get(document.y, []) * (document.y != document.class_)
    if document.display.geometry and (boundary := boundary_of(results)) and boundary.exists:
        # As λ flattens a fit, its boundary runs off without limit, and the view must not follow.
        reach = np.abs([x.axis.span, y.axis.span]).max() * (100 if document.guess else 1)
        nearest = boundary.nearest_to((0, 0)).clip(-reach, reach)
        return [*across, 0.0, nearest[0]], [*up, 0.0, nearest[1]]
    return across, up


def _reaching(placed: Placed, landmarks: list[float], has_rows: bool, cache: Cache) -> Placed:
    axis = placed.axis
    if not landmarks or placed.codes is not None or axis.log:
        return placed
    ends = [*span_of(np.array(landmarks, float)), *(axis.span if has_rows else ())]
    axis = replace(axis, span=(min(ends), max(ends)))
    return cache.get(("placed", placed.column, axis), lambda: replace(placed, axis=axis))
