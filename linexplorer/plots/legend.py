"""The legend. It stands outside the frame, so it never covers a point."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from linexplorer.plots.markers import is_hollow
from linexplorer.plots.marks import Dots, Font, Look, Mark, Stroke, Text, box
from linexplorer.plots.plot import Area, Curve, Layer, Points, PointStyle, Rule
from linexplorer.plots.scales import Rect
from linexplorer.plots.typesetting import elided

Entry = PointStyle | Curve | Area | Rule

_GAP = 16.0
_LINE_SWATCH = 24.0
_SWATCH = 12.0
_SWATCH_GAP = 5.0


def legend_entries(layers: Iterable[Layer]) -> list[Entry]:
    """Whatever has a label, once for each label and colour."""
    found: dict[object, Entry] = {}
    for layer in layers:
        if isinstance(layer, Points | Curve | Area | Rule):
            for entry in layer.styles if isinstance(layer, Points) else (layer,):
                if entry.label:
                    found.setdefault((entry.label, entry.colour), entry)
    return list(found.values())


@dataclass(frozen=True)
class Legend:
    """Entries at places counted from its top left corner. Without an entry, the text stands alone."""

    items: tuple[tuple[float, float, Entry | None, str], ...] = ()
    width: float = 0.0
    height: float = 0.0

    def marks(self, left: float, top: float, look: Look) -> list[Mark]:
        font = _font(look)
        marks: list[Mark] = []
        for across, down, entry, text in self.items:
            x, y = left + across, top + down + font.line / 2
            if entry:
                marks.append(_swatch(entry, x, y, look))
                x += _indent(entry, look)
            marks.append(Text(x, y, text, font, look.theme.ink if entry else look.theme.muted))
        return marks


def legend_in_rows(entries: list[Entry], width: float, most_rows: int, look: Look) -> Legend | None:
    """None if they don't all fit."""
    font = _font(look)
    items = []
    x, row, widest = 0.0, 0, 0.0
    for entry in entries:
        text = elided(entry.label, width - _indent(entry, look), font, look)
        needed = _indent(entry, look) + look.width_of(text, font)
        if x and x + needed > width:
            x, row = 0.0, row + 1
        if row >= most_rows:
            return None
        items.append((x, row * font.line, entry, text))
        widest = max(widest, x + needed)
        x += needed + _GAP * look.scale
    return Legend(tuple(items), widest, (row + 1) * font.line if items else 0.0)


def legend_in_columns(entries: list[Entry], width: float, height: float, look: Look) -> Legend:
    """As many as fit, and a count of the rest."""
    font, gap = _font(look), _GAP * look.scale / 2
    most_rows = max(1, int(height / font.line))
    columns = max(1, min(math.ceil(len(entries) / most_rows), int(width / (8 * font.size))))
    rows = min(most_rows, math.ceil(len(entries) / columns))
    shown: list[Entry | None] = [*entries]
    if len(entries) > rows * columns:
        shown = [*entries[: rows * columns - 1], None]
    items = []
    x = 0.0
    for first in range(0, len(shown), rows):
        widest = 0.0
        for row, entry in enumerate(shown[first : first + rows]):
            indent = _indent(entry, look) if entry else 0.0
            label = entry.label if entry else f"and {len(entries) - len(shown) + 1:,} more"
            text = elided(label, (width + gap) / columns - gap - indent, font, look)
            items.append((x, row * font.line, entry, text))
            widest = max(widest, indent + look.width_of(text, font))
        x += widest + gap
    return Legend(tuple(items), x - gap, rows * font.line)


def _font(look: Look) -> Font:
    return look.font(0.92)


def _indent(entry: Entry, look: Look) -> float:
    return ((_LINE_SWATCH if isinstance(entry, Curve | Rule) else _SWATCH) + _SWATCH_GAP) * look.scale


def _swatch(entry: Entry, x: float, y: float, look: Look) -> Mark:
    colour, half = look.theme.colour(entry.colour), _SWATCH * look.scale / 2
    if isinstance(entry, PointStyle):
        hollow = is_hollow(entry.marker, entry.hollow)
        return Dots(np.array([x + half]), np.array([y]), entry.marker, 8.5 * look.scale, colour, hollow)
    if isinstance(entry, Area):
        return box(Rect(x, y - half, x + 2 * half, y + half), colour, max(entry.opacity, 0.14))
    ends = np.array([x, x + _LINE_SWATCH * look.scale])
    opacity = max(entry.opacity, 0.4) if isinstance(entry, Curve) else 1.0
    return Stroke(
        ends, np.array([y, y]), colour, look.line_width(min(entry.width, 2.25)), entry.dash, opacity
    )
