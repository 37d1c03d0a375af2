import numpy as np
from numpy.testing import assert_allclose

from linexplorer.plots.clipping import clipped_line, clipped_picture, clipped_polygons, thinned
from linexplorer.plots.marks import Picture, pieces
from linexplorer.plots.scales import Rect

RECT = Rect(0, 0, 100, 100)
NAN = np.nan


def areas(x, y):
    return [
        abs(x[a:b] @ np.roll(y[a:b], 1) - y[a:b] @ np.roll(x[a:b], 1)) / 2
        for a, b in zip(*pieces(x, y), strict=True)
    ]


def test_a_line_from_far_away_keeps_its_place():
    x, y = clipped_line(np.array([-1e12, 1e12]), np.array([-5e11 + 20, 5e11 + 20]), RECT)
    assert_allclose([x, y], [[0, 100], [20, 70]], atol=1e-3)


def test_a_line_that_leaves_and_returns_is_broken():
    x, y = clipped_line(np.array([10.0, 20, 30, 40, 50]), np.array([50.0, 50, 150, 50, 50]), RECT)
    assert_allclose([x, y], [[10, 20, 25, NAN, 35, 40, 50], [50, 50, 100, NAN, 100, 50, 50]])


def test_shapes_out_of_view_vanish():
    x, y = np.array([200.0, 300, 250]), np.array([0.0, 0, 50])
    assert len(clipped_line(x, y, RECT)[0]) == len(clipped_polygons(x, y, RECT)[0]) == 0


def test_each_polygon_is_cut_by_itself():
    x = np.array([-1e9, 1e9, 1e9, NAN, 200, 300, 300, NAN, 90, 110, 110, 90])
    y = np.array([-1e9, 1e9, -1e9, NAN, 0, 0, 10, NAN, 10, 10, 30, 30])
    assert_allclose(areas(*clipped_polygons(x, y, RECT)), [5000, 200], atol=1e-3)


def test_thinning_keeps_a_spike():
    x, y = np.linspace(0, 100, 100_000), np.zeros(100_000)
    y[54_321] = 80
    x, y = thinned(x, y, 0.5)
    assert len(x) < 1000
    assert (x[0], x[-1], y.max()) == (0, 100, 80)


def test_a_hugely_magnified_picture_keeps_the_edge_between_its_cells():
    picture = Picture(np.array([[1, 2]], dtype=np.uint32), Rect(-1e9 + 25, -1e9, 1e9 + 25, 1e9), False)
    (seen,) = clipped_picture(picture, RECT)
    assert seen.rect == RECT
    assert (seen.pixels == 1).mean() == 0.25
