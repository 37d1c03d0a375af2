"""What the tests of the canvas share."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linexplorer.plots.plot import Axis, Plot, Points
from linexplorer.ui.canvas.canvas import Canvas

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
SPAN = (0.0, 10.0)


@pytest.fixture
def canvas(qtbot):
    canvas = Canvas()
    qtbot.addWidget(canvas)
    canvas.resize(600, 400)
    with qtbot.waitExposed(canvas):
        canvas.show()
    return canvas


def values(*numbers):
    return np.array(numbers, dtype=float)


def plot_of(*layers, **fields):
    return Plot(Axis("x", SPAN), Axis("y", SPAN), layers, **fields)


def three_points():
    return Points(values(2, 5, 8), values(2, 5, 8), rows=np.array([10, 11, 12]))


def crowd(count):
    """Its first point is far from the rest, at (9, 1)."""
    x, y = np.random.default_rng(0).normal(5, 0.5, (2, count))
    x[0], y[0] = 9, 1
    return Points(x, y, rows="all")


def heard(signal):
    calls = []
    signal.connect(lambda *arguments: calls.append(arguments))
    return calls


def click(canvas, x, y, button=LEFT, modifier=PLAIN):
    QTest.mouseClick(canvas.viewport(), button, modifier, canvas.to_pixel(x, y))


def drag(canvas, *places, button=LEFT, modifier=PLAIN):
    pixels = [canvas.to_pixel(*place) for place in places]
    QTest.mousePress(canvas.viewport(), button, modifier, pixels[0])
    for start, end in pairwise(pixels):
        for step in range(1, 21):
            QTest.mouseMove(canvas.viewport(), start + (end - start) * (step / 20))
    QTest.mouseRelease(canvas.viewport(), button, modifier, pixels[-1])


def colours_near(canvas, x, y, reach=1):
    image, at = canvas.grab().toImage(), canvas.to_pixel(x, y)
    steps = range(-reach, reach + 1)
    return {image.pixelColor(at.x() + across, at.y() + down).name() for across in steps for down in steps}
