"""A plot or a grid as a PNG, SVG or PDF file that looks as it does on screen."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from linexplorer.feedback import UserError
from linexplorer.plots.grid_page import lay_out_grid
from linexplorer.plots.layer_marks import layer_marks, tallest_count
from linexplorer.plots.marks import FONT_SIZE, Look, Mark
from linexplorer.plots.page import Placing, lay_out
from linexplorer.plots.plot import Axis, Figure, Grid, Plot, View
from linexplorer.plots.scales import Rect
from linexplorer.plots.theme import DARK, LIGHT

Form = Literal["png", "svg", "pdf"]
Background = Literal["white", "dark", "transparent"]
Sheet = list[tuple[list[Mark], Rect | None]]
"""Marks from the back to the front, in groups that may each be clipped to a rectangle."""

POINTS_PER_INCH = 72
_MOST_PIXELS = 100e6
_MOST_VECTOR_DPI = 300
"""For the clouds inside a vector file, to keep it small."""
_LEAST_VECTOR_DPI = 100
_MOST_VECTOR_BYTES = 2e6


@dataclass(frozen=True)
class FigureOptions:
    width: float = 7.0
    """In inches."""
    height: float = 4.5
    dpi: int = 200
    font_size: float = 10
    """In points. Markers and lines grow with it."""
    title: str | None = None
    """None keeps the figure's own, as it does for the axes' labels."""
    x_label: str | None = None
    y_label: str | None = None
    background: Background = "white"


def render_figure(figure: Figure, form: Form, options: FigureOptions, view: View | None = None) -> bytes:
    """`view` is the part of a single plot to show."""
    check_options(form, options)
    figure = _relabelled(figure, options)
    if form == "png":
        return _rendered(figure, form, options, view, options.dpi)
    dpi = min(options.dpi, _MOST_VECTOR_DPI)
    content = _rendered(figure, form, options, view, dpi)
    if len(content) > _MOST_VECTOR_BYTES and dpi > _LEAST_VECTOR_DPI:
        # A cloud that fills the frame with noise does not compress, so it gets fewer pixels.
        dpi = max(_LEAST_VECTOR_DPI, int(0.9 * dpi * math.sqrt(_MOST_VECTOR_BYTES / len(content))))
        return _rendered(figure, form, options, view, dpi)
    return content


def _rendered(figure: Figure, form: Form, options: FigureOptions, view: View | None, dpi: int) -> bytes:
    # matplotlib takes a third of a second to import.
    from linexplorer.export.figure_artists import drawing, written

    theme = DARK if options.background == "dark" else LIGHT
    rect = Rect(0, 0, options.width * POINTS_PER_INCH, options.height * POINTS_PER_INCH)
    with drawing() as fonts:
        look = Look(theme, options.font_size / FONT_SIZE, dpi / POINTS_PER_INCH, fonts.width_of)
        if isinstance(figure, Grid):
            page = lay_out_grid(figure, rect, look)
            sheet: Sheet = [(page.marks, None)]
            for plot, (cell, placing) in zip(figure.plots, page.cells, strict=True):
                sheet += _sheet(plot, None, cell, page.cell_look, placing)
        else:
            sheet = _sheet(figure, view, rect, look, Placing())
        paper = None if options.background == "transparent" else theme.background
        return written(sheet, rect, form, dpi, paper, fonts)


def check_options(form: str, options: FigureOptions) -> None:
    if form not in ("png", "svg", "pdf"):
        raise UserError(f"A figure can be PNG, SVG or PDF, but not “{form}”.")
    if options.background not in ("white", "dark", "transparent"):
        raise UserError(f"The background can be white, dark or transparent, but not “{options.background}”.")
    if not (0.5 <= options.width <= 100 and 0.5 <= options.height <= 100):
        raise UserError("A figure's width and height must be between 0.5 and 100 inches (1.3 and 254 cm).")
    if not 10 <= options.dpi <= 2400:
        raise UserError("The resolution must be between 10 and 2,400 dots per inch.")
    if not 2 <= options.font_size <= 200:
        raise UserError("The font size must be between 2 and 200 points.")
    if options.font_size * 6 > min(options.width, options.height) * POINTS_PER_INCH:
        raise UserError("The text leaves no room for the plot. Choose a smaller font or a larger figure.")
    across, down = (round(side * options.dpi) for side in (options.width, options.height))
    if form == "png" and (across * down > _MOST_PIXELS or max(across, down) >= 1 << 15):
        raise UserError(f"{across:,} × {down:,} pixels is too large. Lower the size or the resolution.")


def _relabelled(figure: Figure, options: FigureOptions) -> Figure:
    def axis(old: Axis, label: str | None) -> Axis:
        return old if label is None else replace(old, label=label)

    if options.title is not None:
        figure = replace(figure, title=options.title)
    if isinstance(figure, Grid):
        return figure
    return replace(figure, x=axis(figure.x, options.x_label), y=axis(figure.y, options.y_label))


def _sheet(plot: Plot, view: View | None, rect: Rect, look: Look, placing: Placing) -> Sheet:
    page = lay_out(plot, view, rect, look, placing)
    marks = list(page.under)
    for layer in plot.layers:
        marks += layer_marks(layer, page.frame, look, tallest_count(layer, plot.layers))
    return [(marks, page.frame.rect), (page.over, None)]
