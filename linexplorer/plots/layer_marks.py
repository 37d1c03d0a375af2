"""Each kind of layer as marks."""

import math
from dataclasses import replace

import numpy as np

from linexplorer.arrays import Floats
from linexplorer.plots.clipping import clipped_line, clipped_picture, clipped_polygons, thinned
from linexplorer.plots.density import packed
from linexplorer.plots.marks import Dots, Fill, Look, Mark, Picture, Stroke, Text, boxes
from linexplorer.plots.plot import (
    Area,
    Curve,
    Handle,
    Labels,
    Layer,
    Marginal,
    Points,
    Rule,
    Shading,
    Squares,
)
from linexplorer.plots.raster import cloud_marks
from linexplorer.plots.scales import Rect, Scale, Scales
from linexplorer.plots.theme import channels
from linexplorer.plots.typesetting import elided

HANDLE_DIAMETER = 15.0
_CASED = ("fit", "alternate", "accent", "ink")
"""Lines in these colours get an edge in the background's, to stand clear of a dense cloud."""
_MOST_CASED_CORNERS = 2000
_MOST_LABELS = 1000
_FAR = 1e30


def layer_marks(layer: Layer, frame: Scales, look: Look, tallest: float = 0.0) -> list[Mark]:
    """`tallest` is the count that fills the room for a Marginal; see `tallest_count`."""
    match layer:
        case Points():
            return cloud_marks(layer, frame, look)
        case Curve():
            return _curve(layer, frame, look)
        case Area():
            x, y = clipped_polygons(
                _bounded(frame.x, layer.x), _bounded(frame.y, layer.y), frame.rect.grown(2)
            )
            return [Fill(x, y, look.theme.colour(layer.colour), layer.opacity)]
        case Squares():
            return _squares(layer, frame, look)
        case Shading():
            return _shading(layer, frame, look)
        case Labels():
            return _labels(layer, frame, look)
        case Rule():
            return _rule(layer, frame, look)
        case Handle():
            return _knob(frame.x.pixel(layer.x), frame.y.pixel(layer.y), layer, HANDLE_DIAMETER, frame, look)
        case Marginal():
            return _marginal(layer, frame, look, tallest)


def tallest_count(layer: Layer, layers: tuple[Layer, ...]) -> float:
    """Marginals on one axis share a scale, so that classes can be compared. 0 for any other layer."""
    if not isinstance(layer, Marginal):
        return 0.0
    peers = [other for other in layers if isinstance(other, Marginal) and other.axis == layer.axis]
    return max(float(np.max(peer.counts, initial=0)) for peer in (layer, *peers))


def carried(marks: list[Mark], old: Scales, new: Scales) -> list[Mark]:
    """A cloud's marks moved to another frame, to stand in until it has been binned again."""
    moved: list[Mark] = []
    for mark in marks:
        if isinstance(mark, Dots):
            x, y = old.x.carry(mark.x, new.x), old.y.carry(mark.y, new.y)
            near = new.rect.grown(4 * mark.diameter)
            moved.append(replace(mark, x=x.clip(near.left, near.right), y=y.clip(near.top, near.bottom)))
        elif isinstance(mark, Picture):
            left, right = old.x.carry(np.array(mark.rect[::2]), new.x)
            top, bottom = old.y.carry(np.array(mark.rect[1::2]), new.y)
            moved += clipped_picture(Picture(mark.pixels, Rect(left, top, right, bottom), False), new.rect)
    return moved


def _bounded(scale: Scale, values: Floats) -> Floats:
    """Pixels for a filled shape: a bar that starts at zero runs off the end of a log axis."""
    return scale.pixels(np.maximum(values, 1e-308) if scale.log else values).clip(-_FAR, _FAR)


def _curve(curve: Curve, frame: Scales, look: Look) -> list[Mark]:
    width, colour = look.line_width(curve.width), look.theme.colour(curve.colour)
    x, y = frame.x.pixels(curve.x), frame.y.pixels(curve.y)
    head: list[Mark] = []
    if curve.arrow and len(x) > 1 and frame.rect.grown(100).holds(x[-1], y[-1]):
        tip, step = complex(x[-1], y[-1]), complex(x[-1] - x[-2], y[-1] - y[-2])
        if 0 < abs(step) < math.inf:
            along = step / abs(step) * min(3 * width + 6 * look.scale, max(abs(step), 3 * width))
            corners = tip - along * np.array([0, 1 + 0.42j, 1 - 0.42j])
            head = [Fill(corners.real, corners.imag, colour, curve.opacity)]
            # The line stops inside the head, or its square end would blunt the tip.
            x[-1], y[-1] = (tip - 0.9 * along).real, (tip - 0.9 * along).imag
    x, y = clipped_line(*thinned(x, y, 0.5 / look.density), frame.rect.grown(width + 2))
    line = Stroke(x, y, colour, width, curve.dash, curve.opacity)
    # The edge of a dashed line would wash out any line that runs beside it.
    is_bold = curve.width >= 1.5 and curve.opacity == 1 and curve.dash == "solid"
    if curve.colour in _CASED and is_bold and len(x) < _MOST_CASED_CORNERS:
        return [
            Stroke(x, y, look.theme.background, width + 2 * math.sqrt(look.scale), opacity=0.7),
            line,
            *head,
        ]
    return [line, *head]


def _squares(squares: Squares, frame: Scales, look: Look) -> list[Mark]:
    x, y, base = _bounded(frame.x, squares.x), _bounded(frame.y, squares.y), _bounded(frame.y, squares.base)
    far, gaps = x + (y - base) * (1 if squares.rising else -1), np.full(len(x), np.nan)
    near = frame.rect.grown(4 * look.scale)
    across = np.column_stack([x, x, far, far, x, gaps]).ravel().clip(near.left, near.right)
    down = np.column_stack([base, y, y, base, base, gaps]).ravel().clip(near.top, near.bottom)
    colour = look.theme.colour(squares.colour)
    outline = [Stroke(across, down, colour, look.line_width(1.0), opacity=0.6)] if squares.outlined else []
    return [Fill(across, down, colour, 0.16), *outline]


def _shading(shading: Shading, frame: Scales, look: Look) -> list[Mark]:
    if not shading.colours:
        return []
    colours = np.array([channels(look.theme.colour(colour)) for colour in shading.colours])
    red, green, blue = colours.T[:, :, None]
    table = packed(red, green, blue, np.tile(np.linspace(0, 1, 256), (len(colours), 1)))
    levels = np.fmin(np.fmax(shading.opacity * 255 + 0.5, 0), 255).astype(np.intp)
    # A cell without a colour falls below the table, and is clipped to its first entry, which is clear.
    pixels = table.take(levels + 256 * shading.colour_of.astype(np.intp, copy=False), mode="clip")
    left, right = frame.x.pixels(np.array(shading.x, dtype=np.float64))
    bottom, top = frame.y.pixels(np.array(shading.y, dtype=np.float64))
    pixels = pixels[:: -1 if top < bottom else 1, :: 1 if left < right else -1]
    rect = Rect(min(left, right), min(top, bottom), max(left, right), max(top, bottom))
    return list(clipped_picture(Picture(np.ascontiguousarray(pixels), rect, shading.smooth), frame.rect))


def _labels(labels: Labels, frame: Scales, look: Look) -> list[Mark]:
    font, area, gap = look.font(0.92), frame.rect, 7 * look.scale
    xs, ys = frame.x.pixels(labels.x), frame.y.pixels(labels.y)
    near = area.grown(0.5)
    in_view = np.flatnonzero((xs >= near.left) & (xs <= near.right) & (ys >= near.top) & (ys <= near.bottom))
    across = {"left": 1, "right": -1}.get(labels.anchor, 0)
    down = {"top": 1, "bottom": -1}.get(labels.anchor, 0)
    backed = labels.anchor != "centre" and labels.colour != "background"
    taken = np.empty((0, 4))
    texts: list[Mark] = []
    for place in in_view[:_MOST_LABELS]:
        text = elided(labels.texts[place], area.width * 0.6, font, look)
        half_width, half_height = look.width_of(text, font) / 2 + look.scale, font.size * 0.6
        # The other side of the point is tried where the text would leave the frame, or cover another.
        sides = [
            (xs[place] + side * across * (gap + half_width), ys[place] + side * down * (gap + half_height))
            for side in (1, -1)
        ]
        for x, y in sorted(sides, key=lambda at: not area.holds(at[0] + across * half_width, at[1])):
            x = min(max(x, area.left + half_width), area.right - half_width)
            y = min(max(y, area.top + half_height), area.bottom - half_height)
            rect = Rect(x - half_width, y - half_height, x + half_width, y + half_height)
            if text and not (labels.avoid_overlap and _overlaps(rect, taken)):
                taken = np.vstack([taken, rect])
                texts.append(Text(x, y, text, font, look.theme.colour(labels.colour), "center"))
                break
    return [Fill(*boxes(*taken.T), look.theme.background, 0.8), *texts] if backed else texts


def _overlaps(rect: Rect, others: Floats) -> bool:
    return bool(((others[:, :2] < rect[2:]) & (others[:, 2:] > rect[:2])).all(axis=1).any())


def _rule(rule: Rule, frame: Scales, look: Look) -> list[Mark]:
    area, inset = frame.rect, 9 * look.scale
    if rule.axis == "x":
        at = frame.x.pixel(rule.at)
        x, y, knob = [at, at], [area.top, area.bottom], (at, area.top + inset)
    else:
        at = frame.y.pixel(rule.at)
        x, y, knob = [area.left, area.right], [at, at], (area.right - inset, at)
    if not area.grown(0.5).holds(x[0], y[0]):
        return []
    line = Stroke(
        np.array(x), np.array(y), look.theme.colour(rule.colour), look.line_width(rule.width), rule.dash
    )
    return [line, *(_knob(*knob, rule, 0.8 * HANDLE_DIAMETER, frame, look) if rule.handle else [])]


def _knob(x: float, y: float, owner: Handle | Rule, diameter: float, frame: Scales, look: Look) -> list[Mark]:
    diameter *= look.scale
    if not frame.rect.grown(diameter).holds(x, y):
        return []
    colour, background = look.theme.colour(owner.colour), look.theme.background
    return [
        Dots(np.array([x]), np.array([y]), "circle", diameter * share, fill)
        for share, fill in ((1.2, background), (1.0, colour), (0.4, background))
    ]


def _marginal(marginal: Marginal, frame: Scales, look: Look, tallest: float) -> list[Mark]:
    area = frame.rect
    tallest = tallest or float(np.max(marginal.counts, initial=0)) or 1.0
    heights = marginal.counts / tallest * 0.14 * min(area.width, area.height)
    if marginal.axis == "x":
        edges = _bounded(frame.x, marginal.edges).clip(area.left, area.right)
        x, y = boxes(edges[:-1], area.bottom - heights, edges[1:], np.full(len(heights), area.bottom))
    else:
        edges = _bounded(frame.y, marginal.edges).clip(area.top, area.bottom)
        x, y = boxes(np.full(len(heights), area.left), edges[1:], area.left + heights, edges[:-1])
    return [Fill(x, y, look.theme.colour(marginal.colour), 0.35)]
