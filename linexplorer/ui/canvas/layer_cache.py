"""The marks of each layer on screen, remade only when they must be, and on a thread when that is slow."""

import threading
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass

from linexplorer.feedback import Cancelled
from linexplorer.plots.layer_marks import carried, layer_marks, tallest_count
from linexplorer.plots.marks import Look, Mark
from linexplorer.plots.plot import Layer, Points
from linexplorer.plots.raster import cloud_marks, effort
from linexplorer.plots.scales import Scales

_NEW_CLOUD_MS = 50.0
"""A new cloud is worth this long a wait, so that it appears together with its fit."""
_MOVED_CLOUD_MS = 5.0
_ONE_AT_A_TIME = threading.Lock()
"""A grid has dozens of canvases, which must not starve the window of processors."""


@dataclass(frozen=True, eq=False)
class _Drawn:
    layer: Layer
    frame: Scales
    look: Look
    marks: list[Mark]
    tallest: float = 0.0


class _Binning:
    """One cloud being binned. The thread holds no Qt object."""

    def __init__(self, points: Points, frame: Scales, look: Look, takes_turns: bool) -> None:
        self.points = points
        self._turn = _ONE_AT_A_TIME if takes_turns else nullcontext()
        self.result: Future[_Drawn] = Future()
        self.cancelled = False
        self.thread = threading.Thread(target=self._run, args=(frame, look), name="binning", daemon=True)
        self.thread.start()

    def _run(self, frame: Scales, look: Look) -> None:
        try:
            with self._turn:
                marks = cloud_marks(self.points, frame, look, self._check)
            self.result.set_result(_Drawn(self.points, frame, look, marks))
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
        self._shut = False

    @property
    def is_busy(self) -> bool:
        return self._binning is not None

    def marks(self, layers: tuple[Layer, ...], frame: Scales, look: Look) -> list[list[Mark]]:
        """For each layer. While `is_busy`, a cloud's may be missing, or stand in from an earlier moment."""
        gone = [drawn for old, drawn in self._drawn.items() if isinstance(old, Points) and old not in layers]
        new = [layer for layer in layers if isinstance(layer, Points) and layer not in self._drawn]
        known = self._drawn | dict(zip(new, gone, strict=False))
        self._drawn = {layer: known[layer] for layer in layers if layer in known}
        if self._binning and self._binning.points not in layers:
            self.cancel()
        return [self._marks_of(layer, layers, frame, look) for layer in layers]

    def forget(self) -> None:
        """The next plot is of something else, so nothing drawn so far can stand in for it."""
        self.cancel()
        self._drawn = {}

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

    def cancel(self) -> None:
        if self._binning:
            self._binning.cancelled = True

    def shut_down(self) -> None:
        """For good: a repaint while the window closes must not start another thread."""
        self._shut = True
        self.cancel()
        if self._binning:
            self._binning.thread.join()
            self._binning = None

    def _marks_of(self, layer: Layer, layers: tuple[Layer, ...], frame: Scales, look: Look) -> list[Mark]:
        drawn, tallest = self._drawn.get(layer), tallest_count(layer, layers)
        its_own = drawn is not None and drawn.layer is layer
        if drawn and its_own and (drawn.frame, drawn.look, drawn.tallest) == (frame, look, tallest):
            return drawn.marks
        allowed = self.patience * (_MOVED_CLOUD_MS if its_own else _NEW_CLOUD_MS)
        if isinstance(layer, Points) and effort(layer, frame, look) > allowed:
            if not (self._binning or self._shut):
                self._binning = _Binning(layer, frame, look, takes_turns=self.patience < 1)
            return carried(drawn.marks, drawn.frame, frame) if drawn else []
        marks = layer_marks(layer, frame, look, tallest)
        self._drawn[layer] = _Drawn(layer, frame, look, marks, tallest)
        return marks
