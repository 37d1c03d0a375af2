"""What a canvas shows: one plot, laid out for a size and a view, as marks ready to paint."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QPainter, QPixmap

from linexplorer.plots.layer_marks import layer_marks
from linexplorer.plots.marks import Look, Mark
from linexplorer.plots.page import Margins, Page, Placing, lay_out, within_reason
from linexplorer.plots.plot import Axis, Handle, Layer, Plot, Points, Rule, View
from linexplorer.plots.scales import Rect, Scales
from linexplorer.plots.theme import LIGHT, Theme
from linexplorer.ui.canvas import picking
from linexplorer.ui.canvas.highlight import MOST_RINGED, faded, highlighted
from linexplorer.ui.canvas.layer_cache import LayerCache
from linexplorer.ui.canvas.painting import paint, qt_rect, screen_look

_BLANK = Plot(Axis(visible=False), Axis(visible=False))
_REACH = 9.0


@dataclass(frozen=True)
class Setting:
    """All that the page depends on."""

    plot: Plot | None = None
    view: View | None = None
    theme: Theme = LIGHT
    scale: float = 1.0
    size: tuple[int, int] = (640, 480)
    density: float = 1.0
    placing: Placing = field(default_factory=Placing)


def topic(plot: Plot | None) -> object:
    """While this stays the same, one plot follows on from the last."""
    return plot and (plot.subject, *((axis.label, axis.log, axis.dates) for axis in (plot.x, plot.y)))


class Stage:
    """Works nothing out until it is asked, so several changes between two frames cost as much as one."""

    def __init__(self) -> None:
        self.setting = Setting()
        self.cache = LayerCache()
        self._selection: NDArray[np.bool_] | None = None
        self._highlights: dict[Points, Points | None] = {}
        self._held = Margins()
        self._page: Page | None = None
        self._marks: list[Mark] | None = None
        self._painted = False
        self._backdrop: QPixmap | None = None

    def change(self, setting: Setting) -> None:
        old, self.setting = self.setting, setting
        if setting == old:
            return
        alike = replace(setting, plot=old.plot, view=old.view) == old and topic(setting.plot) == topic(
            old.plot
        )
        if not (alike and _heading_of(setting.plot) == _heading_of(old.plot)) or (
            old.view and not setting.view
        ):
            self._held = Margins()
        if topic(setting.plot) != topic(old.plot):
            self.cache.forget()
        self._page = None
        self.invalidate()

    def select(self, selection: NDArray[np.bool_] | None) -> None:
        self._selection, self._highlights = selection, {}
        self.invalidate()

    def invalidate(self) -> None:
        self._marks, self._backdrop, self._painted = None, None, False

    @property
    def layers(self) -> tuple[Layer, ...]:
        return (self.setting.plot or _BLANK).layers

    @property
    def look(self) -> Look:
        setting = self.setting
        look = screen_look(setting.theme, setting.scale, setting.density)
        return look if setting.placing.in_grid else within_reason(look, *setting.size)

    @property
    def reach(self) -> float:
        """How near the pointer must come to a point."""
        return _REACH * self.look.scale

    @property
    def page(self) -> Page:
        if self._page is None:
            setting = self.setting
            placing = replace(setting.placing, least=Margins(*map(max, setting.placing.least, self._held)))
            self._page = lay_out(
                setting.plot or _BLANK, setting.view, Rect(0, 0, *setting.size), self.look, placing
            )
            # Margins only grow, or the frame would shake as tick labels and notes change their lengths.
            self._held = Margins(left=self._page.margins.left, top=self._page.margins.top)
        return self._page

    @property
    def frame(self) -> Scales:
        return self.page.frame

    def point_at(self, x: float, y: float) -> picking.Hit | None:
        return picking.point_at(self.layers, self.frame, x, y, self.reach)

    def handle_at(self, x: float, y: float) -> Handle | Rule | None:
        return picking.handle_at(self.layers, self.frame, x, y, 1.2 * self.reach)

    def marks(self) -> list[Mark]:
        if self._marks is None:
            layers = self._with_highlights()
            crowded = {cloud for cloud, own in self._highlights.items() if own and len(own.x) > MOST_RINGED}
            self._marks = []
            for layer, marks in zip(layers, self.cache.marks(layers, self.frame, self.look), strict=True):
                self._marks += faded(marks) if layer in crowded else marks
        return self._marks

    def paint(self, painter: QPainter, overlay: tuple[Layer, ...], extra: list[Mark]) -> None:
        """A plot that is painted a second time is kept as a picture, for the overlay to move over."""
        density = self.setting.density
        if self._painted and self._backdrop is None:
            self._backdrop = QPixmap(*(round(side * density) for side in self.setting.size))
            self._backdrop.setDevicePixelRatio(density)
            with QPainter(self._backdrop) as keeper:
                self._paint_plot(keeper)
        if self._backdrop is None:
            self._paint_plot(painter)
        else:
            painter.drawPixmap(0, 0, self._backdrop)
        self._painted = True
        marks = [mark for layer in overlay for mark in layer_marks(layer, self.frame, self.look)]
        paint(painter, marks + extra, density, self.frame.rect)

    def _paint_plot(self, painter: QPainter) -> None:
        setting = self.setting
        painter.fillRect(qt_rect(Rect(0, 0, *setting.size).grown(1)), QColor(setting.theme.background))
        paint(painter, self.page.under + self.marks(), setting.density, self.frame.rect)
        paint(painter, self.page.over, setting.density)

    def _with_highlights(self) -> tuple[Layer, ...]:
        """The selected points lie over the last cloud, and so under the lines that follow it."""
        layers, selection, known = self.layers, self._selection, self._highlights
        clouds = [layer for layer in layers if isinstance(layer, Points)]
        if selection is None or not clouds:
            self._highlights = {}
            return layers
        self._highlights = {
            cloud: known[cloud] if cloud in known else highlighted(cloud, selection) for cloud in clouds
        }
        after = layers.index(clouds[-1]) + 1
        return (*layers[:after], *filter(None, self._highlights.values()), *layers[after:])


def _heading_of(plot: Plot | None) -> object:
    return plot and (bool(plot.title), len(plot.notes), plot.y.levels)
