"""A renderer's side of the drawing code, with letters of one width."""

from linexplorer.plots.marks import Look
from linexplorer.plots.scales import Scale, Scales
from linexplorer.plots.theme import LIGHT

LOOK = Look(LIGHT, 1.0, 1.0, lambda text, font: 0.55 * font.size * len(text))


def scales(x=(0, 1), y=(0, 1), width=600, height=400):
    return Scales(Scale.of(x, False, 0, width), Scale.of(y, False, height, 0))
