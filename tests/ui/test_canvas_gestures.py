from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linexplorer.plots.plot import Axis, Handle, Rule, View
from linexplorer.ui.canvas.gestures import Tool
from tests.ui import canvases
from tests.ui.canvases import LEFT, PLAIN, SPAN, click, crowd, drag, heard, plot_of, three_points

canvas = canvases.canvas
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def near(*numbers):
    return pytest.approx(numbers, abs=0.05)


def selections(calls):
    return [(list(rows), how) for rows, how in calls]


@pytest.fixture(autouse=True)
def _with_three_points(canvas):
    canvas.set_plot(plot_of(three_points()))


@pytest.mark.parametrize("tool", [Tool.PAN, Tool.BOX, Tool.LASSO, Tool.MOVE])
def test_a_click_selects_the_point_under_it(canvas, tool):
    selected, clicked = heard(canvas.selected), heard(canvas.clicked)
    canvas.set_tool(tool)
    click(canvas, 5, 5)
    click(canvas, 2, 2, modifier=SHIFT)
    click(canvas, 8, 8, modifier=CONTROL)
    click(canvas, 1, 9)
    assert selections(selected) == [([11], "replace"), ([10], "add"), ([12], "toggle"), ([], "replace")]
    assert clicked == [near(5, 5), near(1, 9)]


@pytest.mark.parametrize(
    ("tool", "modifier", "how"),
    [(Tool.BOX, PLAIN, "replace"), (Tool.BOX, CONTROL, "toggle"), (Tool.PAN, SHIFT, "add")],
)
def test_a_box_selects(canvas, tool, modifier, how):
    selected = heard(canvas.selected)
    canvas.set_tool(tool)
    drag(canvas, (6, 1), (1, 6), modifier=modifier)
    assert selections(selected) == [([10, 11], how)]
    assert not canvas.is_zoomed


def test_a_lasso_can_go_round_a_point(canvas):
    selected = heard(canvas.selected)
    canvas.set_tool(Tool.LASSO)
    drag(canvas, (1, 1), (9, 1), (9, 9), (7, 9), (7, 3), (1, 3))
    assert selections(selected) == [([10, 12], "replace")]


def test_escape_abandons_a_box(canvas):
    selected = heard(canvas.selected)
    canvas.set_tool(Tool.BOX)
    QTest.mousePress(canvas.viewport(), LEFT, pos=canvas.to_pixel(1, 1))
    QTest.mouseMove(canvas.viewport(), canvas.to_pixel(9, 9))
    QTest.keyClick(canvas, Qt.Key.Key_Escape)
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=canvas.to_pixel(9, 9))
    assert selected == []


def test_a_lone_outlier_among_a_million_can_be_hovered_and_clicked(canvas):
    canvas.set_plot(plot_of(crowd(1_000_000)))
    hovered, selected = heard(canvas.hovered), heard(canvas.selected)
    for place in [(1, 9), (9, 1), (9.02, 1), (1, 9)]:
        QTest.mouseMove(canvas.viewport(), canvas.to_pixel(*place))
    assert hovered == [(0,), (-1,)]
    click(canvas, 9, 1)
    assert selections(selected) == [([0], "replace")]


def test_points_that_are_not_drawn_cannot_be_selected(canvas):
    canvas.set_plot(plot_of(replace(three_points(), style_of=np.array([0, -1, 0]))))
    selected = heard(canvas.selected)
    drag(canvas, (1, 1), (9, 9), modifier=SHIFT)
    assert selections(selected) == [([10, 12], "add")]


@pytest.mark.parametrize(("tool", "button"), [(Tool.PAN, LEFT), (Tool.PAINT, Qt.MouseButton.MiddleButton)])
def test_dragging_pans(canvas, tool, button):
    changes = heard(canvas.view_changed)
    canvas.set_tool(tool)
    drag(canvas, (3, 7), (5, 7), button=button)
    assert (canvas.view().x, canvas.view().y) == (near(-2, 8), near(*SPAN))
    assert changes


def test_the_wheel_zooms_at_the_cursor_and_a_double_click_returns(canvas):
    at = canvas.to_pixel(8, 8)
    notches = QPoint(0, 360)
    phase = Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(
        QPointF(at), QPointF(at), QPoint(), notches, Qt.MouseButton.NoButton, PLAIN, phase, False
    )
    QApplication.sendEvent(canvas.viewport(), wheel)
    assert np.ptp(canvas.view().x) < 6
    assert (canvas.to_pixel(8, 8) - at).manhattanLength() <= 4
    QTest.mouseDClick(canvas.viewport(), LEFT, pos=at)
    assert (canvas.view(), canvas.is_zoomed) == (View(SPAN, SPAN), False)


def test_zooming_stops_where_numbers_run_out(canvas):
    for factor in [10] * 30 + [1e-20] * 30:
        canvas.zoom(factor)
        low, high = canvas.view().x
        assert -np.inf < low < high < np.inf


def test_keys_navigate_unless_switched_off(canvas):
    QTest.keyClick(canvas, Qt.Key.Key_Right)
    assert canvas.view().x == near(1, 11)
    QTest.keyClick(canvas, Qt.Key.Key_Plus)
    assert canvas.view().x == near(2, 10)
    canvas.keyboard_navigation = False
    QTest.keyClick(canvas, Qt.Key.Key_Right)
    assert canvas.view().x == near(2, 10)


@pytest.mark.parametrize("tool", list(Tool))
@pytest.mark.parametrize("layer", [Handle("grip", 3, 7), Rule("x", 3, handle="grip")])
def test_handles_drag_in_every_tool(canvas, tool, layer):
    canvas.set_plot(plot_of(layer))
    canvas.set_tool(tool)
    moves = heard(canvas.handle_moved)
    drag(canvas, (3, 7), (6, 4))
    assert [finished for *_, finished in moves] == [False] * (len(moves) - 1) + [True]
    assert (moves[-1][0], moves[-1][1:3]) == ("grip", near(6, 4))


def test_the_view_holds_still_while_a_point_is_moved(canvas):
    moves = heard(canvas.point_moved)
    canvas.point_moved.connect(
        lambda: canvas.set_plot(replace(plot_of(three_points()), x=Axis("x", (0, 50))))
    )
    canvas.set_tool(Tool.MOVE)
    drag(canvas, (5, 5), (9, 2))
    assert moves[-1] == near(11, 9, 2, True)
    assert canvas.view().x == (0, 50)


def test_painting_leaves_spaced_points_and_closes_the_stroke(canvas):
    painted, selected = heard(canvas.painted), heard(canvas.selected)
    canvas.set_tool(Tool.PAINT)
    drag(canvas, (2, 2), (5, 2))
    *dabs, end = painted
    assert dabs[0] == near(2, 2, False)
    assert np.diff([canvas.to_pixel(x, y).x() for x, y, _ in dabs]).min() >= 12
    assert (len(dabs) > 5, end, selected) == (True, (*dabs[-1][:2], True), [])


@pytest.mark.parametrize(("tool", "expected"), [(Tool.MOVE, [(12,)]), (Tool.PAINT, [(12,)]), (Tool.PAN, [])])
def test_a_right_click_removes_a_point_while_editing(canvas, tool, expected):
    removed = heard(canvas.point_removed)
    canvas.set_tool(tool)
    click(canvas, 8, 8, Qt.MouseButton.RightButton)
    assert removed == expected
