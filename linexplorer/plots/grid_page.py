"""Where the plots of a grid go: in frames of one size that line up, under one title and one legend."""

import math
from dataclasses import dataclass, replace
from itertools import accumulate

from linexplorer.plots.legend import legend_entries, legend_in_columns, legend_in_rows
from linexplorer.plots.marks import Look, Mark, Text
from linexplorer.plots.page import Margins, Placing, lay_out
from linexplorer.plots.plot import Grid
from linexplorer.plots.scales import Rect
from linexplorer.plots.typesetting import elided


@dataclass(frozen=True, eq=False)
class GridPage:
    cells: list[tuple[Rect, Placing]]
    cell_look: Look
    marks: list[Mark]


def lay_out_grid(grid: Grid, rect: Rect, look: Look) -> GridPage:
    inner = rect.grown(-6 * look.scale)
    marks: list[Mark] = []
    if grid.title:
        font = look.font(1.05, bold=True)
        title = elided(grid.title, inner.width, font, look)
        marks.append(
            Text(inner.left + 4 * look.scale, inner.top + font.line / 2, title, font, look.theme.ink)
        )
        inner = inner._replace(top=inner.top + font.line)
    if not grid.plots:
        return GridPage([], look, marks)

    # One legend serves all the plots, unless a label means different things in different ones.
    entries = legend_entries(layer for plot in grid.plots for layer in plot.layers)
    shared = len(entries) == max(len(legend_entries(plot.layers)) for plot in grid.plots)
    if entries and shared:
        if legend := legend_in_rows(entries, inner.width, 1, look):
            marks += legend.marks(inner.right - legend.width, inner.top, look)
            inner = inner._replace(top=inner.top + legend.height)
        else:
            legend = legend_in_columns(entries, inner.width * 0.25, inner.height, look)
            marks += legend.marks(inner.right - legend.width, inner.top, look)
            inner = inner._replace(right=inner.right - legend.width - 8 * look.scale)

    columns = max(1, min(grid.columns, len(grid.plots)))
    rows = math.ceil(len(grid.plots) / columns)
    even = Rect(0, 0, inner.width / columns, inner.height / rows)
    room = min(even.width / 220, even.height / 150) / look.scale
    look = replace(look, scale=look.scale * min(1.0, max(0.8, room)))
    # Lines in only the cells at the grid's edge, which have the axes, would look like a fault.
    lined = all(plot.x.visible and plot.y.visible for plot in grid.plots)
    placing = Placing(legend=not shared, grid_lines=lined, in_grid=True)
    needs = [lay_out(plot, None, even, look, placing).margins for plot in grid.plots]
    across = [_widest(needs[column::columns]) for column in range(columns)]
    down = [_widest(needs[row * columns : (row + 1) * columns]) for row in range(rows)]
    beside, between = [need.left + need.right for need in across], [need.top + need.bottom for need in down]
    width, height = (inner.width - sum(beside)) / columns, (inner.height - sum(between)) / rows
    if shape := _image_shape(grid):
        width, height = min(width, height * shape), min(height, width / shape)
    xs = _edges(inner.left, inner.right, width, beside)
    ys = _edges(inner.top, inner.bottom, height, between)
    cells = []
    for place in range(len(grid.plots)):
        row, column = divmod(place, columns)
        least = Margins(across[column].left, down[row].top, across[column].right, down[row].bottom)
        cells.append((Rect(xs[column], ys[row], xs[column + 1], ys[row + 1]), replace(placing, least=least)))
    return GridPage(cells, look, marks)


def _widest(needs: list[Margins]) -> Margins:
    return Margins(*map(max, zip(*needs, strict=True)))


def _image_shape(grid: Grid) -> float:
    """Width over height, if the plots are images, which are packed close rather than padded out. Else 0."""
    if any(plot.x.visible or plot.y.visible or not plot.equal_scales for plot in grid.plots):
        return 0.0
    first = grid.plots[0]
    width, height = (abs(axis.span[1] - axis.span[0]) for axis in (first.x, first.y))
    return width / height if height else 0.0


def _edges(start: float, end: float, frame: float, margins: list[float]) -> list[int]:
    """Of cells that are equal but for their margins, centred between the limits."""
    sizes = [margin + math.floor(frame) if frame > 4 else (end - start) / len(margins) for margin in margins]
    return [round(edge) for edge in accumulate(sizes, initial=(start + end - sum(sizes)) // 2)]
