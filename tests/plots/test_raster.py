import numpy as np
import pytest

from linexplorer.feedback import Cancelled
from linexplorer.plots.marks import Dots, Picture
from linexplorer.plots.plot import Points, PointStyle
from linexplorer.plots.raster import cloud_marks
from linexplorer.plots.theme import LIGHT, channels
from tests.plots.looks import LOOK, scales

FRAME = scales()


def blob(count):
    return np.random.default_rng(0).normal(0.3, 0.03, (2, count))


def pixel(picture, x, y):
    """Alpha, red, green and blue."""
    row, column = FRAME.y.pixel(y) - picture.rect.top, FRAME.x.pixel(x) - picture.rect.left
    return np.array(list(int(picture.pixels[int(row), int(column)]).to_bytes(4)))


def test_few_points_are_markers_without_those_that_cannot_be_drawn():
    x = np.array([0.5, np.nan, np.inf, 0.25, 0.75])
    (dots,) = cloud_marks(Points(x, np.full(5, 0.5), style_of=np.array([0, 0, 0, -1, 0])), FRAME, LOOK)
    assert (list(dots.x), list(dots.y)) == ([300, 450], [200, 200])


@pytest.mark.parametrize("count", [5000, 300_000])
def test_a_lone_outlier_shows_and_the_core_is_darker(count):
    x, y = blob(count)
    x[7], y[7], x[8] = 0.901, 0.801, np.nan
    (picture,) = cloud_marks(Points(x, y), FRAME, LOOK)
    lone, core = pixel(picture, 0.901, 0.801), pixel(picture, 0.3, 0.3)
    assert lone[0] > 160
    assert pixel(picture, 0.8, 0.8)[0] == 0
    assert core[0] > lone[0]
    assert core[1:].sum() / core[0] < lone[1:].sum() / lone[0]


def test_a_pile_too_deep_to_count_stays_solid():
    (picture,) = cloud_marks(Points(np.full(1 << 16, 0.501), np.full(1 << 16, 0.501)), FRAME, LOOK)
    assert pixel(picture, 0.501, 0.501)[0] == 255


def test_a_rare_style_keeps_real_markers():
    style_of = np.zeros(50_000, dtype=np.int8)
    style_of[:3] = 1
    points = Points(*blob(50_000), (PointStyle(), PointStyle("flag", "cross")), style_of)
    picture, crosses = cloud_marks(points, FRAME, LOOK)
    assert isinstance(picture, Picture)
    assert (crosses.marker, len(crosses.x), crosses.colour) == ("cross", 3, LIGHT.flag)


def test_classes_keep_their_colours_and_mix_where_they_overlap():
    x = np.repeat([0.201, 0.501, 0.501, 0.801], 2000)
    style_of = np.repeat([0, 1], 4000)
    points = Points(x, np.full(8000, 0.501), (PointStyle(0), PointStyle(1)), style_of)
    (picture,) = cloud_marks(points, FRAME, LOOK)
    reds = [pixel(picture, at, 0.501)[1] for at in (0.201, 0.501, 0.801)]
    assert reds[0] < 30 < reds[1] < 0.6 * channels(LIGHT.colour(1))[0] < reds[2]


def test_a_points_own_opacity_counts_in_the_image():
    x, y = blob(20_000)
    x[:2], y[:2] = (0.701, 0.901), 0.801
    opacity = np.ones(20_000)
    opacity[0] = 0.25
    (picture,) = cloud_marks(Points(x, y, opacity=opacity), FRAME, LOOK)
    assert 0 < pixel(picture, 0.701, 0.801)[0] < pixel(picture, 0.901, 0.801)[0] / 2


def test_zooming_into_a_large_cloud_brings_back_markers():
    x, y = blob(100_000)
    (dots,) = cloud_marks(Points(x, y), scales((0.3, 0.301), (0, 1)), LOOK)
    assert isinstance(dots, Dots)
    assert len(dots.x) == pytest.approx(((x > 0.3) & (x < 0.301)).sum(), abs=10)


def test_binning_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        cloud_marks(Points(*blob(100_000)), FRAME, LOOK, cancel)
