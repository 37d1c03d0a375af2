"""A histogram too small for axes."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from linexplorer.arrays import Floats


def paint_bars(painter: QPainter, rect: QRectF, counts: Floats, colour: QColor) -> None:
    """A bar that holds anything is at least a pixel high, so that a lone outlier shows."""
    width, most = rect.width() / max(len(counts), 1), counts.max(initial=1)
    for place, count in enumerate(counts.tolist()):
        if count:
            height = max(1.0, rect.height() * count / most)
            left, right = (round(rect.left() + edge * width) for edge in (place, place + 1))
            painter.fillRect(QRectF(left, rect.bottom() - height, right - left - (width > 4), height), colour)
