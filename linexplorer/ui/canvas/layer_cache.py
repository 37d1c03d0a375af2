"""The marks of each layer on screen, remade only when they must be, and on a thread when that is slow."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass

from linexplorer.feedback import Cancelled
from linexplorer.plots.layer_marks import carried, layer_marks, tallest_count
from linexplorer.plots.marks import Look, Mark
from linexplorer.plots.plot import Layer, Points
from linexplorer.plots.raster import cloud_marks, effort
from linexplorer.plots.scales import Scales

_NEW_CLOUD_MS = 50.0
"""A new cloud is worth this long a wait, as there is no earlier image to stand in for it."""
_MOVED_CLOUD_MS = 5.0
_ONE_AT_A_TIME = threading.Lock()
"""A grid has dozens of canvases, which must not starve the window of processors."""


@dataclass(frozen=True, eq=False)
class _Drawn:
    frame: Scales
    look: Look
    marks: list[Mark]
    tallest: float = 0.0


class _Binning:
    """One cloud being binned. The thread holds no Qt object."""

    def __init__(self, points: Points, frame: Scales, look: Look) -> None:
        self.points = points
        self.result: Future[_Drawn] = Future()
        self.cancelled = False
        self.thread = threading.Thread(target=self._run, args=(frame, look), name="binning", daemon=True)
        self.thread.start()

    def _run(self, frame: Scales, look: Look) -> None:
        try:
            with _ONE_AT_A_TIME:
                self.result.set_result(
                    _Drawn(frame, look, cloud_marks(self.points, frame, look, self._check))
                )
        except Exception as error:
            self.result.set_exception(error)

    def _check(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled


class LayerCache:
    def __init__(self) -> None:
        self.patience = 1.0
        """The share of the window's time that this canvas may take."""
        self._drawn: dict[Layer, _Drawn] = {}
        self._binning: _Binning | None = None

    @property
    def is_busy(self) -> bool:
        return self._binning is not None

    def marks(self, layers: tuple[Layer, ...], frame: Scales, look: Look) -> list[Mark]:
        """Until `is_busy` is false, some may be missing, or moved from an earlier frame."""
        self._drawn = {layer: self._drawn[layer] for layer in layers if layer in self._drawn}
        if self._binning and self._binning.points not in layers:
            self._binning.cancelled = True
        return [mark for layer in layers for mark in self._marks_of(layer, layers, frame, look)]

    def collect(self) -> bool:
        """Takes in the thread's work, if it has finished."""
        binning = self._binning
        if binning is None or not binning.result.done():
            return False
        binning.thread.join()
        self._binning = None
        if not binning.cancelled:
            self._drawn[binning.points] = binning.result.result()
        return True

    def shut_down(self) -> None:
        if self._binning:
            self._binning.cancelled = True
            self._binning.thread.join()
            self._binning = None

    def _marks_of(self, layer: Layer, layers: tuple[Layer, ...], frame: Scales, look: Look) -> list[Mark]:
        drawn, tallest = self._drawn.get(layer), tallest_count(layer, layers)
        if drawn and (drawn.frame, drawn.look, drawn.tallest) == (frame, look, tallest):
            return drawn.marks
        if drawn and (drawn.frame.x.log, drawn.frame.y.log) != (frame.x.log, frame.y.log):
            drawn = None
        allowed = self.patience * (_MOVED_CLOUD_MS if drawn else _NEW_CLOUD_MS)
        if isinstance(layer, Points) and effort(layer, frame, look) > allowed:
            self._binning = self._binning or _Binning(layer, frame, look)
            return carried(drawn.marks, drawn.frame, frame) if drawn else []
        drawn = self._drawn[layer] = _Drawn(frame, look, layer_marks(layer, frame, look, tallest), tallest)
        return drawn.marks
