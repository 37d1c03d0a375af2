"""The plots on screen, taken as they are shown, and put on the clipboard."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QGuiApplication, QImage
from shiboken6 import isValid

from linexplorer.export.figure import POINTS_PER_INCH, FigureOptions, render_figure
from linexplorer.plots.marks import FONT_SIZE
from linexplorer.plots.plot import Figure, Grid, Plot, View
from linexplorer.ui.canvas.canvas import Canvas
from linexplorer.ui.canvas.figure_view import FigureView
from linexplorer.ui.store import Store

Shown = Canvas | FigureView
_SCREEN_DPI = 96
_MOST_COPIED_PIXELS = 5e6
"""The clipboard takes its image on the UI thread."""


def when_drawn(store: Store, widget: Shown, then: Callable[[Figure, View | None], None]) -> None:
    """Calls back with what the widget shows, once that is the current fit."""

    def take(_: object) -> None:
        if not isValid(widget):
            return
        if isinstance(widget, Canvas):
            if widget.plot_shown:
                then(widget.plot_shown, widget.view())
        elif isinstance(figure := widget.figure_shown, Grid):
            then(replace(figure, plots=tuple(map(_as_zoomed, figure.plots, widget.canvases))), None)
        elif figure:
            then(figure, widget.canvases[0].view())

    def after_extras(_: object) -> None:
        # The lane works in order, so this follows any figure that is being drawn.
        store.extras.submit(object(), "", lambda *_: None, take, store.report)

    store.when_current(take if isinstance(widget, Canvas) else after_extras)


def copy_as_shown(store: Store, widget: Shown) -> None:
    """At the widget's size, twice as fine, and on white."""
    width, height = (max(1.0, side / _SCREEN_DPI) for side in (widget.width(), widget.height()))
    options = FigureOptions(width, height, 2 * _SCREEN_DPI, FONT_SIZE * POINTS_PER_INCH / _SCREEN_DPI)
    when_drawn(store, widget, lambda figure, view: copy_figure(store, figure, view, options))


def copy_figure(store: Store, figure: Figure, view: View | None, options: FigureOptions) -> None:
    finest = int(math.sqrt(_MOST_COPIED_PIXELS / max(options.width * options.height, 1.0)))
    options = replace(options, dpi=min(options.dpi, finest))

    def put(png: bytes) -> None:
        image = QImage.fromData(png)
        QGuiApplication.clipboard().setImage(image)
        store.informed.emit(f"Copied the plot, {image.width():,} × {image.height():,} pixels")

    store.run_task("Copying the plot", lambda _: render_figure(figure, "png", options, view), put)


def _as_zoomed(plot: Plot, canvas: Canvas) -> Plot:
    if not canvas.is_zoomed:
        return plot
    view = canvas.view()
    return replace(plot, x=replace(plot.x, span=view.x), y=replace(plot.y, span=view.y))
