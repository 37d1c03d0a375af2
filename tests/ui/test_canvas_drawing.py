import threading
from dataclasses import replace

import numpy as np
import pytest

from linexplorer.plots.marks import Picture, Text
from linexplorer.plots.plot import (
    Area,
    Axis,
    Curve,
    Handle,
    Labels,
    Marginal,
    Plot,
    Points,
    Rule,
    Shading,
    View,
)
from linexplorer.plots.theme import DARK, LIGHT
from tests.ui import canvases
from tests.ui.canvases import SPAN, colours_near, crowd, plot_of, three_points, values

canvas = canvases.canvas
EMPTY = {LIGHT.background, LIGHT.grid}


def pictures(canvas):
    return [mark for mark in canvas.stage.marks() if isinstance(mark, Picture)]


@pytest.mark.parametrize(
    ("layer", "place"),
    [
        (Curve(values(0, 10), values(0, 10), 1, width=3), (3, 3)),
        (Curve(np.linspace(0, 10, 900), np.linspace(0, 10, 900), 1, width=3), (3, 3)),
        (Curve(values(1, 5), values(3, 3), 1, width=3, arrow=True), (4.8, 3.1)),
        (Area(values(1, 9, 5), values(1, 1, 9), 1, opacity=1), (5, 3)),
        (Shading(SPAN, SPAN, (0, 1), np.array([[0, 1], [0, 0]]), np.ones((2, 2)), smooth=False), (7, 3)),
        (Rule("y", 3, 1, width=3, dash="solid"), (7, 3)),
        (Handle("end", 3, 7, 1), (3.1, 7)),
        (Labels(values(3), values(7), ("███",), 1, "centre"), (3, 7)),
    ],
)
def test_each_layer_is_drawn_where_it_belongs(canvas, layer, place):
    canvas.set_plot(plot_of(layer))
    assert LIGHT.colour(1) in colours_near(canvas, *place)
    assert LIGHT.colour(1) not in colours_near(canvas, 1, 9)


@pytest.mark.parametrize("zoom", [1, 1e7])
def test_a_line_through_timestamps_passes_through_its_points(canvas, zoom):
    x, y = 1.7e12 + 86_400_000 * np.arange(5), values(1, 3, 5, 7, 9)
    canvas.set_plot(Plot(Axis(span=(x[0], x[-1])), Axis(span=(1, 9)), (Curve(x[::4], y[::4], width=3),)))
    canvas.zoom(zoom)
    assert LIGHT.fit in colours_near(canvas, x[2], 5)
    assert LIGHT.fit in colours_near(canvas, x[2] + 86_400_000 / zoom, 5 + 2 / zoom)


def test_a_log_axis_spaces_decades_evenly_and_leaves_out_the_rest(canvas):
    points = Points(values(1, 10, 100, 0, -5), values(5, 5, 5, 5, 5))
    canvas.set_plot(Plot(Axis(span=(0.5, 200), log=True), Axis(span=SPAN), (points,)))
    first, second, third = (canvas.to_pixel(x, 5).x() for x in (1, 10, 100))
    assert second - first == pytest.approx(third - second, abs=1)
    assert all(colours_near(canvas, x, 5) - EMPTY for x in (1, 10, 100))
    assert len(canvas.stage.marks()[0].x) == 3


@pytest.mark.parametrize("size", [(600, 400), (12, 9)])
@pytest.mark.parametrize("numbers", [(), (np.nan,), (np.inf, -np.inf, 1e308, 0)])
def test_empty_and_absurd_layers_leave_the_message_standing(canvas, numbers, size):
    odd = values(*numbers)
    layers = (
        Points(odd, odd, rows="all"),
        Curve(odd, odd, arrow=True),
        Area(odd, odd),
        Labels(odd, odd, ("a",) * len(odd)),
        Marginal("y", values(0, *numbers), np.zeros(len(odd))),
        Rule("x", np.nan, handle="at"),
        Handle("lost", np.inf, 0),
    )
    canvas.resize(*size)
    canvas.set_plot(Plot(Axis(span=(0, 0), log=True), Axis(span=(np.nan, 1)), layers, message="Nothing"))
    canvas.set_selection(np.ones(2, dtype=bool))
    canvas.grab()
    assert canvas.stage.page.over[-1].text in ("Nothing", "…")


def test_text_is_shown_letter_for_letter(canvas):
    canvas.set_plot(Plot(Axis("a<b"), Axis("$x_1_2$"), title="<img src=x>", notes=("R&D",)))
    shown = {mark.text for mark in canvas.stage.page.over if isinstance(mark, Text)}
    assert shown >= {"a<b", "$x_1_2$", "<img src=x>", "R&D"}


def test_a_new_line_and_notes_do_not_bin_the_cloud_again(canvas, qtbot):
    cloud = crowd(50_000)
    canvas.set_plot(plot_of(cloud, notes=("y = 1",)))
    qtbot.waitUntil(canvas.is_idle)
    before = pictures(canvas)
    canvas.set_plot(plot_of(cloud, Curve(values(0, 10), values(0, 9)), notes=("y = 0.9 × x",)))
    assert pictures(canvas) == before != []


def test_the_last_image_moves_with_the_view_until_a_thread_has_binned_again(canvas, qtbot):
    canvas.set_plot(plot_of(crowd(1_000_000)))
    qtbot.waitUntil(canvas.is_idle)
    (before,) = pictures(canvas)
    canvas.set_view(View((2, 12), SPAN))
    assert pictures(canvas)[0].pixels is before.pixels
    assert colours_near(canvas, 9, 1) - EMPTY
    qtbot.waitUntil(canvas.is_idle)
    assert pictures(canvas)[0].pixels is not before.pixels
    assert colours_near(canvas, 9, 1) - EMPTY
    canvas.zoom(2)
    canvas.grab()
    canvas.shut_down()
    canvas.zoom(2)
    canvas.grab()
    assert "binning" not in [thread.name for thread in threading.enumerate()]


def test_the_view_follows_the_plot_until_the_user_zooms(canvas):
    canvas.set_plot(plot_of())
    wider = replace(plot_of(), x=Axis("x", (0, 20)))
    canvas.set_plot(wider)
    assert (canvas.view().x, canvas.is_zoomed) == ((0, 20), False)
    canvas.zoom(2)
    canvas.set_plot(plot_of())
    assert (canvas.view().x, canvas.is_zoomed) == (pytest.approx((5, 15)), True)
    canvas.set_plot(plot_of(subject="another file"))
    assert (canvas.view().x, canvas.is_zoomed) == (SPAN, False)


def test_the_selection_is_marked_by_table_row(canvas):
    canvas.set_plot(plot_of(three_points()))
    canvas.set_selection(np.arange(13) == 11)
    assert LIGHT.accent in colours_near(canvas, 5, 5, 9)
    assert LIGHT.accent not in colours_near(canvas, 2, 2, 9)
    canvas.set_selection(None)
    assert LIGHT.accent not in colours_near(canvas, 5, 5, 9)


def test_an_overlay_comes_and_goes(canvas):
    canvas.set_plot(plot_of())
    canvas.grab()
    canvas.set_overlay([Curve(values(0, 10), values(3, 3), width=3)])
    assert LIGHT.fit in colours_near(canvas, 5, 3)
    canvas.set_overlay([])
    assert colours_near(canvas, 5, 3) <= EMPTY


def test_theme_and_scale_apply_to_the_plot_on_show(canvas):
    canvas.set_plot(plot_of(three_points()))
    small = canvas.stage.marks()[0].diameter
    canvas.set_theme(DARK)
    canvas.set_scale(1.5)
    assert DARK.background in colours_near(canvas, 1, 9)
    assert canvas.stage.marks()[0].diameter == 1.5 * small
