"""The geometry of a boundary: its normal, its positive side, and the perpendiculars to it."""

import math
from collections.abc import Iterator

import numpy as np

from linexplorer.analysis.document import Point
from linexplorer.analysis.formatting import readable
from linexplorer.analysis.geometry import Boundary, probe_of, rounded
from linexplorer.analysis.results import Results
from linexplorer.arrays import Floats
from linexplorer.plots.frame import Frame
from linexplorer.plots.plot import Area, Colour, Curve, Handle, Labels, Layer, Points, PointStyle, Rule

PROBE = "probe"
_SHORTEST_ARROW, _LONGEST_ARROW = 0.025, 0.6
"""As shares of the view. Beyond them, a unit normal could not be seen."""


def geometry_layers(boundary: Boundary, results: Results, frame: Frame, positive: Colour) -> Iterator[Layer]:
    yield Rule("x", 0.0, dash="solid")
    yield Rule("y", 0.0, dash="solid")
    if not boundary.exists:
        return
    opacity = 0.08 if results.document.display.shading else 0.2
    yield Area(*_x_and_y(_positive_side(boundary, frame)), positive, opacity, "Positive side")
    sizes = np.array([np.ptp(frame.view.x), np.ptp(frame.view.y)])
    origin = (0.0, 0.0)
    nearest = boundary.nearest_to(origin)
    for point in measured_points(results):
        foot = boundary.nearest_to(point)
        yield Curve(*_x_and_y([np.array(point), foot]), "ink", 1.5, "dashed")
        if results.document.display.equal_scales and (distance := boundary.distance(point)):
            yield _right_angle(foot, math.copysign(0.03 * sizes.min(), distance) * boundary.normal)
    yield Points(nearest[:1], nearest[1:], (PointStyle("ink", "diamond", "Nearest the origin", 0.8),))
    if not results.document.display.hide_probe:
        yield from _probe(boundary, probe_of(results))
    distance_words = f"|b|/‖w‖ = {rounded(abs(boundary.distance(origin)))}"
    yield Labels(
        nearest[:1] / 2, nearest[1:] / 2, (distance_words,), anchor="left" if nearest[0] <= 0 else "right"
    )
    yield from _arrows(boundary, nearest, sizes, with_w=results.document.display.equal_scales)


def measured_points(results: Results) -> list[Point]:
    """Those from which a perpendicular is drawn."""
    return [(0.0, 0.0), *([] if results.document.display.hide_probe else [probe_of(results)])]


def _probe(boundary: Boundary, probe: Point) -> Iterator[Layer]:
    yield Handle(PROBE, *probe, "ink")
    words = f" Δ = {rounded(boundary.distance(probe))}"
    if not math.isnan(chance := boundary.probability(probe)):
        words += f", P = {chance:.3f}"
    yield Labels(np.array(probe[:1]), np.array(probe[1:]), (words,))


def _arrows(boundary: Boundary, nearest: Floats, sizes: Floats, with_w: bool) -> Iterator[Layer]:
    """The unit normal and, a little along the boundary, w itself: each where it is of a size to be seen."""
    normal = boundary.normal
    share = math.hypot(*normal / sizes)
    is_unit = _SHORTEST_ARROW <= share <= _LONGEST_ARROW
    if with_w and is_unit and _SHORTEST_ARROW <= share * boundary.length <= _LONGEST_ARROW:
        along = np.array([-normal[1], normal[0]]) * 0.17 * sizes.min()
        # On the side away from the distance's label.
        start = nearest + (along if (along[0] > 0) == (nearest[0] > 0) else -along)
        tip = start + boundary.w
        yield Curve(*_x_and_y([start, tip]), 2, 2.5, arrow=True)
        yield Labels(tip[:1], tip[1:], ("w",), 2, "left" if nearest[0] > 0 else "right")
    tip = nearest + normal * (1 if is_unit else 0.12 / share)
    label = "Unit normal w/‖w‖" if is_unit else "Direction of w"
    yield Curve(*_x_and_y([nearest, tip]), "flag", 2.5, label=label, arrow=True)


def geometry_notes(boundary: Boundary | None, results: Results) -> Iterator[str]:
    if boundary is None:
        if not results.document.display.hide_fit:
            yield "Geometry needs one straight boundary between two classes"
    elif not boundary.exists:
        yield "With w = 0 there is no boundary"
    else:
        x, y = (readable(float(f"{value:.4g}")) for value in boundary.nearest_to((0, 0)))
        yield f"‖w‖ = {rounded(boundary.length)}   Nearest the origin: ({x}, {y})"
        if not results.document.display.equal_scales:
            yield "The scales differ, so right angles won't look right. Press E for equal scales."


def _positive_side(boundary: Boundary, frame: Frame) -> list[Floats]:
    (left, right), (bottom, top) = frame.x_span(1.0), frame.y_span(1.0)
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    outline = []
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        first, last = boundary.score(start), boundary.score(end)
        if first >= 0:
            outline.append(np.array(start))
        if (first >= 0) != (last >= 0):
            outline.append(start + first / (first - last) * np.subtract(end, start))
    return outline


def _x_and_y(points: list[Floats]) -> tuple[Floats, Floats]:
    x, y = np.reshape(points, (-1, 2)).T
    return x, y


def _right_angle(foot: Floats, out: Floats) -> Curve:
    along = np.array([-out[1], out[0]])
    return Curve(*_x_and_y([foot + out, foot + out + along, foot + along]), "ink", 1.0)
