import threading

import numpy as np
import pytest

from linexplorer.plots.plot import Grid, Handle
from linexplorer.plots.theme import DARK
from linexplorer.ui.canvas.figure_view import FigureView
from tests.ui.canvases import click, colours_near, crowd, drag, heard, plot_of, three_points


@pytest.fixture
def view(qtbot):
    view = FigureView()
    qtbot.addWidget(view)
    view.resize(700, 500)
    with qtbot.waitExposed(view):
        view.show()
    return view


def test_there_is_a_canvas_for_each_plot(view):
    plot = plot_of(three_points())
    for figure, count in [(Grid((plot,) * 5, 3), 5), (plot, 1), (Grid((), 3), 0), (None, 0)]:
        view.set_figure(figure)
        assert (view.figure_shown, len(view.canvases)) == (figure, count)
        assert all(c.isVisible() and view.rect().contains(c.geometry()) for c in view.canvases)


def test_a_cell_reports_its_place_and_its_gestures(view):
    view.set_figure(Grid((plot_of(three_points(), Handle("grip", 2, 8)),) * 4, 2))
    cells, selected, moves = heard(view.cell_clicked), heard(view.selected), heard(view.handle_moved)
    click(view.canvases[2], 5, 5)
    drag(view.canvases[1], (2, 8), (4, 8))
    assert (cells, list(selected[0][0]), moves[-1][0]) == ([(2,)], [11], "grip")


def test_later_cells_take_the_theme_and_selection(view):
    view.set_theme(DARK)
    view.set_selection(np.arange(13) == 11)
    view.set_figure(Grid((plot_of(three_points()),) * 2, 2))
    assert all(DARK.accent in colours_near(canvas, 5, 5, 9) for canvas in view.canvases)


def test_large_clouds_are_binned_behind_the_window_and_leave_no_thread(view, qtbot):
    view.set_figure(Grid((plot_of(crowd(500_000)),) * 9, 3))
    assert not view.is_idle()
    qtbot.waitUntil(view.is_idle)
    assert all(canvas.stage.marks() for canvas in view.canvases)
    view.resize(720, 520)
    view.grab()
    view.shut_down()
    assert "binning" not in [thread.name for thread in threading.enumerate()]
