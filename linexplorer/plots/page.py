"""Where the frame, axes, title, notes and legend of one plot go."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from linexplorer.plots.legend import Legend, legend_entries, legend_in_columns, legend_in_rows
from linexplorer.plots.marks import Fill, Font, Look, Mark, Text, box, boxes
from linexplorer.plots.plot import Plot, View
from linexplorer.plots.scales import Rect, Scale, Scales
from linexplorer.plots.ticks import Tick, ticks
from linexplorer.plots.typesetting import elided, wrapped

_TICK_GAP = 6.0
_LOW = 260.0
"""A plot lower than this has its title and notes on one line."""
_NARROW = 300.0
"""Beside a plot narrower than this, a legend's names would be cut short."""


class Margins(NamedTuple):
    left: float = 0.0
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0


@dataclass(frozen=True)
class Placing:
    """What a plot's surroundings ask of it."""

    least: Margins = field(default_factory=Margins)
    """Keeps frames in line with their neighbours', or still from one moment to the next."""
    legend: bool = True
    grid_lines: bool = True
    in_grid: bool = False


@dataclass(frozen=True, eq=False)
class Page:
    frame: Scales
    margins: Margins
    under: list[Mark]
    """Drawn before the layers."""
    over: list[Mark]


def within_reason(look: Look, width: float, height: float) -> Look:
    """No bigger than leaves room for the data, and for the heading in full."""
    return replace(look, scale=min(look.scale, max(1.0, min(width / 340, height / (_LOW + 1)))))


def lay_out(plot: Plot, view: View | None, rect: Rect, look: Look, placing: Placing) -> Page:
    view = view or View(plot.x.span, plot.y.span)
    bare = not (plot.x.visible or plot.y.visible)
    low = rect.height < _LOW * look.scale
    pad = look.scale * (3 if placing.in_grid else 6 if low else 10)
    inner = rect.grown(-pad)
    tick_font, label_font = look.font(0.85 if low else 0.92), look.font(0.92 if low else 1.0)
    lines = _heading(plot, inner, low, look)
    top = inner.top + sum(font.line for _, font, _ in lines)
    bottom = inner.bottom
    if plot.x.visible:
        bottom -= tick_font.line + 2 * look.scale + (label_font.line if plot.x.label else 0)
    right = inner.right - (0 if placing.in_grid or bare else 6 * look.scale)

    entries = legend_entries(plot.layers) if placing.legend else []
    is_narrow = inner.width < _NARROW * look.scale
    rows = 3 if is_narrow else 1 if low else 3 if look.scale > 1 else 2
    legend = legend_in_rows(entries, right - inner.left, rows, look)
    beside = legend is None
    if legend is None:
        legend = legend_in_columns(entries, inner.width * (0.42 if low else 0.36), inner.bottom - top, look)
        right = inner.right - legend.width - 18 * look.scale
    elif not _shares_last_line(legend, lines, right - inner.left, look):
        top += legend.height
    if top > inner.top:
        top += look.scale * (2 if low else 6)
    elif plot.y.visible and not placing.in_grid:
        top += tick_font.size / 3

    least = placing.least
    top, bottom = max(top, rect.top + least.top), min(bottom, rect.bottom - least.bottom)
    area = Rect(max(inner.left, rect.left + least.left), top, min(right, rect.right - least.right), bottom)
    y_ticks: list[Tick] = []
    frame = _frame(plot, view, area)
    # With equal scales the y axis depends on the frame's width, which depends on that axis's labels.
    for _ in range((1 + plot.equal_scales) * plot.y.visible):
        y_ticks = ticks(plot.y, frame.y, tick_font, look, level_room=inner.width * 0.3)
        left = inner.left + max((look.width_of(tick.label, tick_font) for tick in y_ticks), default=0)
        left += _TICK_GAP * look.scale + (label_font.line + 3 * look.scale if plot.y.label else 0)
        area = area._replace(left=max(area.left, left))
        frame = _frame(plot, view, area)
    x_ticks = ticks(plot.x, frame.x, tick_font, look) if plot.x.visible else []

    area = frame.rect
    room = inner._replace(right=inner.right - legend.width - 6 * look.scale) if beside else inner
    under, over = _axes(plot, frame, x_ticks, y_ticks, room, (tick_font, label_font), look)
    if not placing.grid_lines:
        under = []
    if placing.in_grid and not (bare and plot.equal_scales):
        over.insert(0, _border(area, look))
    y = inner.top
    for text, font, colour in lines:
        x = inner.left
        if placing.in_grid or (bare and not entries):
            x = _centred(area.left + area.width / 2, look.width_of(text, font), inner.left, inner.right)
            x -= look.width_of(text, font) / 2
        over.append(Text(x, y + font.line / 2, text, font, colour))
        y += font.line
    if beside:
        over += legend.marks(inner.right - legend.width, min(area.top, inner.bottom - legend.height), look)
    else:
        over += legend.marks(
            right - legend.width, area.top - legend.height - look.scale * (2 if low else 6), look
        )
    over += _message(plot.message, area, look)
    margins = Margins(
        area.left - rect.left, area.top - rect.top, rect.right - area.right, rect.bottom - area.bottom
    )
    return Page(frame, margins, under, over)


def _frame(plot: Plot, view: View, area: Rect) -> Scales:
    """On whole pixels, so that a binned cloud is drawn without resampling."""
    left, top = math.ceil(area.left), math.ceil(area.top)
    right, bottom = max(math.floor(area.right), left + 4), max(math.floor(area.bottom), top + 4)
    frame = Scales(Scale.of(view.x, plot.x.log, left, right), Scale.of(view.y, plot.y.log, bottom, top))
    return frame.with_equal_scales() if plot.equal_scales else frame


def _heading(plot: Plot, inner: Rect, low: bool, look: Look) -> list[tuple[str, Font, str]]:
    theme = look.theme
    if low:
        parts = [(plot.title, look.font(0.92, bold=True), theme.ink, 1)]
        parts.append(("   ·   ".join(filter(None, plot.notes)), look.font(0.92), theme.ink, 1))
    else:
        parts = [(plot.title, look.font(1.15, bold=True), theme.ink, 2)]
        stressed = look.font(1.05) if plot.title else look.font(1.15, bold=True)
        parts += [(note, stressed, theme.ink, 2) for note in plot.notes[:1]]
        # Enlarged for a hall, the scores must carry as far as the equation does.
        scores = (look.font(1.12), theme.ink) if look.scale > 1 else (look.font(), theme.muted)
        parts += [(note, *scores, 2) for note in plot.notes[1:2]]
        parts += [(note, look.font(), theme.muted, 2) for note in plot.notes[2:]]
    parts = [part for part in parts if part[0]]
    room = inner.height * 0.36
    spare = room - sum(font.line for _, font, _, _ in parts)
    lines = []
    for text, font, colour, most in parts:
        broken = wrapped(text, inner.width, most if spare >= font.line else 1, font, look)
        spare -= (len(broken) - 1) * font.line
        lines += [(line, font, colour) for line in broken]
    while len(lines) > 1 and sum(font.line for _, font, _ in lines) > room:
        (text, font, colour), (dropped, _, _) = lines[-2:]
        lines[-2:] = [(elided(f"{text}   ·   {dropped}", inner.width, font, look), font, colour)]
    return lines


def _shares_last_line(legend: Legend, lines: list[tuple[str, Font, str]], width: float, look: Look) -> bool:
    if not lines or legend.height > look.font().line:
        return False
    text, font, _ = lines[-1]
    return look.width_of(text, font) + 2 * font.size + legend.width <= width


def _centred(at: float, size: float, low: float, high: float) -> float:
    """The middle, as near to `at` as keeps something of this size between the limits."""
    return max(min(at, high - size / 2), low + size / 2)


def _hair(look: Look) -> float:
    """Thin boxes on whole device pixels stay sharp, where antialiased lines would blur."""
    return max(1, round(look.line_width(0.7) * look.density)) / look.density


def _border(area: Rect, look: Look) -> Fill:
    left, top, right, bottom = area.grown(_hair(look))
    sides = [
        (left, top, right, area.top),
        (left, area.bottom, right, bottom),
        (left, area.top, area.left, area.bottom),
        (area.right, area.top, right, area.bottom),
    ]
    return Fill(*boxes(*np.array(sides).T), look.theme.muted, 0.3)


def _axes(
    plot: Plot,
    frame: Scales,
    x_ticks: list[Tick],
    y_ticks: list[Tick],
    inner: Rect,
    fonts: tuple[Font, Font],
    look: Look,
) -> tuple[list[Mark], list[Mark]]:
    """The grid, and the axes' lines, ticks and labels."""
    theme, area = look.theme, frame.rect
    tick_font, label_font = fonts
    hair = _hair(look)
    xs = np.floor(frame.x.pixels(np.array([tick.value for tick in x_ticks])) * look.density) / look.density
    ys = np.floor(frame.y.pixels(np.array([tick.value for tick in y_ticks])) * look.density) / look.density

    def uprights(top: float, bottom: float, colour: str) -> Fill:
        return Fill(*boxes(xs, np.full(len(xs), top), xs + hair, np.full(len(xs), bottom)), colour)

    def flats(left: float, right: float, colour: str) -> Fill:
        return Fill(*boxes(np.full(len(ys), left), ys, np.full(len(ys), right), ys + hair), colour)

    under: list[Mark] = []
    over: list[Mark] = []
    length = round(3 * look.scale) + hair
    if plot.x.visible:
        under += [] if plot.x.levels else [uprights(area.top, area.bottom, theme.grid)]
        over.append(box(Rect(area.left - hair, area.bottom, area.right, area.bottom + hair), theme.muted))
        over.append(uprights(area.bottom, area.bottom + length, theme.muted))
        y = area.bottom + 3 * look.scale + tick_font.line / 2
        for x, tick in zip(xs, x_ticks, strict=True):
            width = look.width_of(tick.label, tick_font)
            middle = _centred(x, width, inner.left - 2 * look.scale, inner.right + 2 * look.scale)
            if abs(middle - x) < 0.75 * tick_font.size or len(xs) < 3 or plot.x.levels:
                over.append(Text(middle, y, tick.label, tick_font, theme.muted, "center"))
        left = inner.left + (label_font.line if plot.y.visible else 0)
        label = elided(plot.x.label, inner.right - left, label_font, look)
        x = _centred(area.left + area.width / 2, look.width_of(label, label_font), left, inner.right)
        y += (tick_font.line + label_font.line) / 2 - look.scale
        over.append(Text(x, y, label, label_font, theme.ink, "center"))
    if plot.y.visible:
        under += [] if plot.y.levels else [flats(area.left, area.right, theme.grid)]
        over.append(box(Rect(area.left - hair, area.top, area.left, area.bottom + hair), theme.muted))
        over.append(flats(area.left - length, area.left, theme.muted))
        for y, tick in zip(ys, y_ticks, strict=True):
            middle = _centred(y, tick_font.size, inner.top, inner.bottom)
            over.append(
                Text(area.left - _TICK_GAP * look.scale, middle, tick.label, tick_font, theme.muted, "right")
            )
        label = elided(plot.y.label, inner.bottom - area.top, label_font, look)
        y = _centred(area.top + area.height / 2, look.width_of(label, label_font), area.top, inner.bottom)
        over.append(Text(inner.left + label_font.line / 2, y, label, label_font, theme.ink, "center", True))
    return under, over


def _message(message: str, area: Rect, look: Look) -> list[Mark]:
    if not message:
        return []
    font = look.font(1.08)
    width = min(area.width * 0.9, 36 * font.size)
    lines = wrapped(message, width, max(1, int(area.height / font.line)), font, look)
    x, top = area.left + area.width / 2, area.top + (area.height - len(lines) * font.line) / 2
    half = max(look.width_of(line, font) for line in lines) / 2
    backing = Rect(x - half, top, x + half, top + len(lines) * font.line).grown(font.size / 2)
    texts = [
        Text(x, top + (row + 0.5) * font.line, line, font, look.theme.muted, "center")
        for row, line in enumerate(lines)
    ]
    return [box(backing, look.theme.background, 0.85), *texts]
