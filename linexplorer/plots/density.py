"""How deeply markers are piled on each pixel, as opacity and shade."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linexplorer.arrays import Floats
from linexplorer.plots import markers
from linexplorer.plots.marks import Pixels
from linexplorer.plots.theme import Theme, channels

BLOCK = 1 << 15
"""Values at a time: few enough to stay in the processor's cache."""

Depths = NDArray[Any]
"""For each pixel, the sum of the markers' coverage: whole numbers, unless points have their own opacity."""


def _tones(deepest: int, theme: Theme) -> tuple[Floats, Floats]:
    """For each depth, the opacity and how far the colour has gone towards the ink's."""
    piled = np.arange(deepest + 1) / markers.COVERAGE_LEVELS
    lone = 0.85 if theme.stark else 0.7
    crowding = np.log(np.maximum(piled, 1)) / math.log(max(piled[-1], 12))
    opacity = lone * np.minimum(piled, 1) + (1 - lone) * np.minimum(1.6 * crowding, 1)
    return opacity, 0.5 * crowding**2


def packed(red: Depths, green: Depths, blue: Depths, opacity: Depths) -> Pixels:
    """From channels out of 255 and an opacity out of 1."""
    pixels: Pixels = (opacity * 255).astype(np.int32).view(np.uint32)
    for channel in (red, green, blue):
        pixels <<= 8
        pixels |= (channel * opacity).astype(np.int32).view(np.uint32)
    return pixels


def shaded(layers: list[tuple[Depths, str, int]], theme: Theme) -> Pixels:
    """From each style's depths, colour and number of points.

    Where styles overlap their colours mix, in favour of the rarer, so that none hides another.
    """
    total = layers[0][0]
    for depths, _, _ in layers[1:]:
        total = np.add(
            total, depths, dtype=np.result_type(depths, np.uint32) if depths.itemsize == 2 else None
        )
    if total.dtype.kind == "f":
        total = np.ceil(total).astype(np.uint32)
    opacity, shade = _tones(min(int(total.max()), 0xFFFF), theme)
    ink = channels(theme.ink)
    pixels = np.zeros(len(total), dtype=np.uint32)
    if len({colour for _, colour, _ in layers}) == 1:
        red, green, blue = (
            own + (to - own) * shade for own, to in zip(channels(layers[0][1]), ink, strict=True)
        )
        table = packed(red, green, blue, opacity)
        for start in range(0, len(total), BLOCK):
            table.take(total[start : start + BLOCK], out=pixels[start : start + BLOCK], mode="clip")
        return pixels
    mixer = np.array([[*channels(colour), 1] for _, colour, _ in layers], dtype=np.float32).T
    mixer /= np.sqrt([count for _, _, count in layers], dtype=np.float32)
    opacity32, shade32 = opacity.astype(np.float32), (0.6 * shade).astype(np.float32)
    for start in range(0, len(total), 2 * BLOCK):
        covered = np.flatnonzero(total[start : start + 2 * BLOCK] > 0) + start
        sums = mixer @ np.array([depths.take(covered) for depths, _, _ in layers], dtype=np.float32)
        depth = total.take(covered).astype(np.intp)
        inked = shade32.take(depth, mode="clip")
        kept = (1 - inked) / sums[3]
        red, green, blue = (own * kept + to * inked for own, to in zip(sums[:3], ink, strict=True))
        pixels[covered] = packed(red, green, blue, opacity32.take(depth, mode="clip"))
    return pixels
