"""Marks, drawn by matplotlib. A pixel of the marks is a point of the page."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.patheffects import Normal
from matplotlib.patheffects import Stroke as Outline
from matplotlib.text import Text as TextArtist
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from linexplorer.export.figure_fonts import Fonts
from linexplorer.plots import markers
from linexplorer.plots.marks import DASHES, Dots, Fill, Mark, Picture, Stroke, Text, pieces
from linexplorer.plots.scales import Rect

_SETTINGS_LOCK = threading.Lock()
"""matplotlib's settings and font objects are global."""
_MOST_VECTOR_CORNERS = 30_000


@contextmanager
def drawing() -> Iterator[Fonts]:
    """Sets matplotlib up, whatever the user's own settings for it."""
    with _SETTINGS_LOCK, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.fonttype"] = "none"
        matplotlib.rcParams["svg.hashsalt"] = "linexplorer"
        matplotlib.rcParams["agg.path.chunksize"] = 10_000
        matplotlib.rcParams["text.hinting"] = "no_hinting"
        # A letter that no font has is drawn as a box, which says as much.
        warnings.filterwarnings("ignore", "Glyph .* missing from", UserWarning)
        yield Fonts()


def written(
    sheet: list[tuple[list[Mark], Rect | None]],
    rect: Rect,
    form: str,
    dpi: int,
    paper: str | None,
    fonts: Fonts,
) -> bytes:
    width, height = rect.width / 72, rect.height / 72
    if form == "png":
        # Agg rounds the number of pixels down.
        width, height = ((round(side * dpi) + 1e-6) / dpi for side in (width, height))
    figure = Figure((width, height), dpi=dpi, facecolor=paper or "none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, rect.width), ylim=(rect.height, 0))
    axes.set_axis_off()
    order = 0
    for marks, clip in sheet:
        clip_box = TransformedBbox(Bbox.from_extents(*(clip or rect)), axes.transData)
        for mark in marks:
            artist = axes.add_artist(_artist(mark, axes, fonts))
            artist.set_clip_path(None)
            artist.set_clip_box(clip_box)
            artist.set_zorder(order := order + 1)
            if isinstance(mark, Stroke | Fill) and len(mark.x) > _MOST_VECTOR_CORNERS:
                artist.set_rasterized(True)
    # Type 42 can only hold TrueType outlines. Type 3 holds any, and is text too.
    matplotlib.rcParams["pdf.fonttype"] = 42 if fonts.all_truetype else 3
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(form)
    file = io.BytesIO()
    figure.savefig(file, format=form, dpi=dpi, metadata=undated)
    return file.getvalue()


def _artist(mark: Mark, axes: Axes, fonts: Fonts) -> Artist:
    match mark:
        case Text():
            return TextArtist(
                mark.x + mark.font.drop * mark.upright,
                mark.y + mark.font.drop * (not mark.upright),
                mark.text,
                color=mark.colour,
                fontproperties=fonts.properties(mark.text, mark.font),
                horizontalalignment=mark.align,
                verticalalignment="baseline",
                rotation=90 * mark.upright,
                rotation_mode="anchor",
                parse_math=False,
            )
        case Stroke():
            line = Line2D(mark.x, mark.y, linewidth=mark.width, color=mark.colour, alpha=_share(mark.opacity))
            line.set(dashes=DASHES[mark.dash], solid_capstyle="butt", dash_capstyle="butt", snap=False)
            return line
        case Fill():
            corners = np.column_stack([mark.x, mark.y])
            polygons = [corners[start:stop] for start, stop in zip(*pieces(mark.x, mark.y), strict=True)]
            return PolyCollection(
                polygons, facecolors=to_rgba(mark.colour, _share(mark.opacity)), linewidths=0
            )
        case Dots():
            return _dots(mark, axes)
        case Picture():
            return _picture(mark, axes)


def _share(opacity: float) -> float:
    return min(max(opacity, 0.0), 1.0)


def _dots(dots: Dots, axes: Axes) -> Artist:
    rim = markers.rim_width(dots.diameter, dots.marker) if dots.hollow else 0.0
    corners = markers.outline(dots.marker) * (1, -1)
    round_one = dots.marker in ("circle", "ring")
    colours = np.tile(to_rgba(dots.colour), (np.size(dots.opacity), 1))
    colours[:, 3] = dots.opacity
    collection = PathCollection(
        [Path.circle(radius=0.5) if round_one else Path(np.vstack([corners, corners[:1]]), closed=True)],
        sizes=[(dots.diameter - rim) ** 2],
        offsets=np.column_stack([dots.x, dots.y]),
        offset_transform=axes.transData,
        transform=Affine2D(),
        facecolors="none" if dots.hollow else colours,
        edgecolors=colours if dots.hollow else "none",
        linewidths=rim,
    )
    if dots.casing:
        casing = Outline(linewidth=rim + markers.casing_width(dots.diameter), foreground=dots.casing)
        collection.set_path_effects([casing, Normal()])
    return collection


def _picture(picture: Picture, axes: Axes) -> Artist:
    red, green, blue, alpha = ((picture.pixels >> shift).astype(np.uint8) for shift in (16, 8, 0, 24))
    undo = np.float32(255) / np.maximum(alpha, 1)
    straight = [np.minimum(channel * undo + 0.5, 255).astype(np.uint8) for channel in (red, green, blue)]
    left, top, right, bottom = picture.rect
    interpolation = "bilinear" if picture.smooth else "nearest"
    image = AxesImage(axes, interpolation=interpolation, origin="upper", extent=(left, right, bottom, top))
    image.set_data(np.dstack([*straight, alpha]))
    image.set_alpha(picture.opacity)
    return image
