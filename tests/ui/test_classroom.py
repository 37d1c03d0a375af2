"""Presenting, touching the data, and editing scenes, with real clicks and keys."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget, QLineEdit, QToolButton

from linexplorer.analysis.project_file import load_project
from linexplorer.plots.layer_marks import layer_marks
from linexplorer.plots.plot import Area, Curve, Handle, Labels, Points, Squares
from linexplorer.plots.theme import HIGH_CONTRAST
from tests.ui.driving import LEFT, choose, click, control, drag_on_plot, layers, press, type_into

POINTS = pd.DataFrame({"x": [0.0, 1, 2, 3, 4, 10], "y": [1.0, 3, 4, 8, 9, 20]})


def values(window, name):
    return window.store.table[name].values[window.store.results.rows.shown.mask]


def handles(window):
    return [(handle.x, handle.y) for handle in layers(window, Handle)]


def labelled(window, kind, label):
    return [layer for layer in layers(window, kind) if layer.label == label]


def click_on_plot(window, *point, button=LEFT):
    QTest.mouseClick(window.canvas.viewport(), button, pos=window.canvas.to_pixel(*point))
    window.wait_until_idle()


def pick(window, submenu, name):
    menu = window.commands[submenu].menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.objectName() == name).trigger()
    window.wait_until_idle()


def test_no_shortcut_has_two_commands(explore):
    actions = explore(POINTS).commands.actions.values()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_a_dragged_point_takes_the_fit_along_in_one_undo_step(explore):
    window = explore(POINTS, x="x", y="y")
    press(window, "M")
    drag_on_plot(window, (10, 20), (9, 12), (8, 5))
    x, y = values(window, "x"), values(window, "y")
    assert (x[5], y[5]) == pytest.approx((8, 5), abs=0.2)
    assert window.store.results.fit.linear.weights[0, 0] == pytest.approx(np.polyfit(x, y, 1)[0])
    click_on_plot(window, 3, 8, button=Qt.MouseButton.RightButton)
    assert 3 not in values(window, "x")
    press(window, "Ctrl+Z")
    press(window, "Ctrl+Z")
    assert values(window, "y").tolist() == POINTS.y.tolist() and not window.store.history.canUndo()


def test_a_point_slides_along_one_axis_where_the_other_is_a_formula(explore):
    window = explore(POINTS, x="twice", y="y", define={"twice": "2 * x"})
    press(window, "M")
    drag_on_plot(window, (20, 20), (15, 12), (12, 10))
    assert values(window, "x")[5] == 10 and values(window, "y")[5] == pytest.approx(10, abs=0.2)
    press(window, "A")
    click_on_plot(window, 10, 5)
    assert "“twice” is a formula" in window.message.label.text() and window.store.table.n_rows == 6


def test_a_blank_canvas_takes_painted_classes(explore):
    window = explore(POINTS)
    pick(window, "generate", "blank classes")
    for corner in ((1, 1), (6, 2), (4, 8)):
        drag_on_plot(window, corner, (corner[0] + 1, corner[1]), (corner[0] + 2, corner[1] + 1))
        assert window.canvas.plot_shown.message == ""
        press(window, "C")
    fit = window.store.results.fit
    assert fit.target.classes == ("A", "B", "C") and fit.rows.count == 9 and fit.metrics["accuracy"] == 1
    press(window, "Ctrl+Z")
    assert window.store.results.fit.target.classes == ("A", "B")


def test_a_painted_point_passes_the_filter_and_joins_the_fit(explore):
    window = explore("lesson:good-homes")
    before = window.store.results.fit
    press(window, "A")
    choose(window, "Paint class", "other")
    click_on_plot(window, 2200, 300_000)
    fit = window.store.results.fit
    assert fit.rows.count == before.rows.count + 1 and fit.target.classes[fit.target.values[-1]] == "other"


def test_your_line_is_scored_against_the_best_and_then_the_best_is_revealed(explore):
    window = explore(POINTS, x="x", y="y", lam=50)
    press(window, "Y")
    first, second = handles(window)
    drag_on_plot(window, second, (7, 12), (8, 17))
    assert handles(window)[0] == first and handles(window)[1] == pytest.approx((8, 17), abs=0.2)
    yours, best = np.polyfit(*np.transpose(handles(window)), 1), np.polyfit(POINTS.x, POINTS.y, 1)
    errors = [np.sqrt(np.mean((np.polyval(line, POINTS.x) - POINTS.y) ** 2)) for line in (yours, best)]
    assert (
        window.canvas.plot_shown.notes[1] == f"Yours: RMSE {errors[0]:#.4g} (best possible {errors[1]:#.4g})"
    )
    assert len(layers(window, Curve)) == 1
    click(window, "Reveal")
    [optimum] = labelled(window, Curve, "Best straight fit")
    assert optimum.y == pytest.approx(np.polyval(best, optimum.x))
    click(window, "Remove your line")
    assert not handles(window)


def test_your_boundary_turns_by_two_handles_and_steepens_by_the_third(explore):
    window = explore(POINTS)
    pick(window, "generate", "generate blobs")
    press(window, "Y")
    drag_on_plot(window, handles(window)[0], (-3, 1), (-3, 3))
    drag_on_plot(window, handles(window)[2], (1, 2), (2, 4))
    guess = window.store.document.guess
    scores = guess.intercept + np.array([*handles(window)[:2], (2, 4)]) @ guess.weights
    assert scores == pytest.approx([0, 0, np.log(9)], abs=0.05)
    margins = guess.intercept + np.column_stack([values(window, "x1"), values(window, "x2")]) @ guess.weights
    loss = np.logaddexp(0, -margins * (2 * values(window, "class") - 1)).mean()
    assert f"Log-loss {loss:#.4g}" in window.canvas.plot_shown.notes[1]


def test_residual_squares_are_square_on_screen_at_any_size(explore):
    window = explore(POINTS, x="x", y="y")
    press(window, "R")
    press(window, "R")
    for size in ((1366, 768), (1200, 1000)):
        window.resize(*size)
        window.wait_until_idle()
        [squares], stage = layers(window, Squares), window.canvas.stage
        fill, _ = layer_marks(squares, stage.frame, stage.look)
        across, up = (np.ptp(pixels.reshape(-1, 6)[:, :4], axis=1) for pixels in (fill.x, fill.y))
        assert len(up) == 6 and across == pytest.approx(up, rel=0.02)


def test_drawing_again_leaves_the_earlier_fits_behind(explore):
    window = explore(POINTS)
    pick(window, "generate", "generate line")
    first, [line] = values(window, "y"), layers(window, Curve)
    click(window, "Draw again")
    [earlier] = labelled(window, Curve, "Earlier draws")
    assert earlier.y == pytest.approx(np.polyval(np.polyfit(line.x, line.y, 1), earlier.x))
    press(window, "D")
    assert len(labelled(window, Curve, "Earlier draws")) == 2 and len(window.store.project.datasets) == 1
    type_into(window, "Seed", "1")
    assert values(window, "y").tolist() == first.tolist() and not labelled(window, Curve, "Earlier draws")
    type_into(window, "Noise features", "3")
    assert window.store.results.fit.terms.names == ("x", "noise1", "noise2", "noise3")


def test_typed_and_flipped_signs_move_the_shaded_side(explore):
    window = explore(POINTS)
    pick(window, "generate", "generate blobs")
    press(window, "G")
    assert "right angles won't look right" in window.canvas.plot_shown.notes[-1]
    press(window, "E")
    for name, text in (("b", "12"), ("w1", "1"), ("w2", "sqrt(3)"), ("Point X", "0"), ("Point Y", "0")):
        type_into(window, name, text)
    for flip, b, sign in (("Flip b", 12, 1), ("Flip w", -12, 1), ("Flip b", -12, -1), ("Flip w", 12, -1)):
        w = sign * np.array([1, 3**0.5])
        [side], [normal] = (
            labelled(window, Area, "Positive side"),
            labelled(window, Curve, "Unit normal w/‖w‖"),
        )
        assert (b + w @ [side.x, side.y] > -1e-9).all()
        assert pytest.approx(np.array([-b * w / 4, -b * w / 4 + w / 2])) == np.array([normal.x, normal.y]).T
        texts = "".join(text for layer in layers(window, Labels) for text in layer.texts)
        assert "|b|/‖w‖ = 6" in texts and f"Δ = {'−' * (b < 0)}6," in texts
        click(window, flip)
    assert not any("right angles" in note for note in window.canvas.plot_shown.notes)
    type_into(window, "w1", "0")
    type_into(window, "w2", "1e-300")
    assert window.canvas.plot_shown.notes[-1] == "With w = 0 there is no boundary"
    type_into(window, "b", "twelve")
    assert "not “twelve”" in window.message.label.text() and control(window, "b").text() == "12"


def test_weight_space_is_of_any_two_weights_and_follows_lambda(explore):
    window = explore("sample:diabetes")
    window.open_section("Show")
    choose(window, "Beside", "Weight space")
    type_into(window, "Up", "s5")
    type_into(window, "lambda value", "300")
    plot, fit = window.pane.beside.view.figure_shown, window.store.results.fit
    scaled = dict(zip(fit.terms.names, fit.linear.weights[0] * fit.linear.scales, strict=True))
    assert "s5" in plot.y.label
    assert (plot.layers[-1].x[0], plot.layers[-1].y[0]) == (scaled["bmi"], scaled["s5"])


def test_presenting_strips_the_window_and_puts_it_back(explore):
    window = explore("lesson:house-prices")
    store, before = window.store, window.canvas.size()
    press(window, "F5")
    assert window.isFullScreen() and not any(part.isVisible() for part in (window.table, window.toolbar))
    scale = window.canvas.stage.setting.scale
    press(window, "+")
    assert window.canvas.stage.setting.scale > scale > 1
    click(window, "Contrast")
    assert store.theme is HIGH_CONTRAST
    assert not window.settings.isVisible()
    window.commands["hide_penalty"].trigger()
    store.history.setClean()
    slider = control(window, "lambda")
    slider.setFocus()
    for widget, key in (
        (slider, Qt.Key.Key_Right),
        (slider, Qt.Key.Key_PageDown),
        (window.canvas, Qt.Key.Key_Down),
        (window.canvas, Qt.Key.Key_Left),
    ):
        QTest.keyClick(widget, key)
    window.wait_until_idle()
    assert store.project.current == 2 and store.history.isClean() and layers(window, Curve)
    press(window, "H")
    assert not layers(window, Curve) and not window.canvas.plot_shown.notes
    press(window, "H")
    press(window, "Esc")
    assert not window.isFullScreen() and window.table.isVisible() and store.theme is not HIGH_CONTRAST
    assert window.canvas.stage.setting.scale == 1 and window.canvas.width() == before.width()
    click(window, "Next scene")
    assert store.project.current == 3


def test_a_teacher_adds_captions_reorders_and_saves_scenes(explore, qtbot, tmp_path):
    window = explore(POINTS, x="x", y="y")
    assert not window.scene_bar.isVisible()
    press(window, "F6")
    QTest.keyClicks(control(window, "Caption"), "<b>{n}</b> rows, {x.__class__} {nothing} ")
    window.wait_until_idle()
    numbers = control(window, "Insert a live number")
    choose(
        window,
        "Insert a live number",
        numbers.itemText(numbers.findText("Slope", Qt.MatchFlag.MatchStartsWith)),
    )
    slope = np.polyfit(POINTS.x, POINTS.y, 1)[0]
    assert window.scene_bar.caption.text() == f"<b>6</b> rows, – – {slope:.3f}"
    click(window, "Add")
    QTest.keyClicks(control(window, "Caption"), "Second")
    click(window, "Move up")
    for row, before, first in ((0, 2, "<b>"), (1, 0, "Sec")):  # as dragging in the list does
        control(window, "scene list").model().moveRow(QModelIndex(), row, QModelIndex(), before)
        window.wait_until_idle()
        assert window.store.project.scenes[0].caption[:3] == first
    window.findChild(QDockWidget, "scenes").close()
    pick(window, "add_scene_with", "generate xor")
    window.activateWindow()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is window)
    press(window, "Y")
    window.session.save_to(tmp_path / "lesson.linex")
    window.wait_until_idle()
    saved = load_project(tmp_path / "lesson.linex")
    assert saved.scenes == window.store.project.scenes and saved.scenes[1].guess and saved.scenes[1].recipe
    assert [scene.caption[:6] for scene in saved.scenes] == ["Second", "", "<b>{n}"]
    press(window, "Shift+N")
    assert window.scene_bar.caption.text() == "Second"


def test_enter_gives_the_keys_back_to_a_presentation(explore):
    window = explore("lesson:ridge-and-lasso")
    press(window, "F5")
    for key, scene, box in (
        (Qt.Key.Key_End, 6, "Seed"),
        (Qt.Key.Key_Left, 5, "lambda value"),
        (Qt.Key.Key_Home, 0, ""),
    ):
        QTest.keyClick(QApplication.focusWidget(), key)
        window.wait_until_idle()
        assert window.store.project.current == scene
        if box:
            type_into(window, box, "7")
            assert QApplication.focusWidget() is window.pane


def test_classroom_rows_wrap_in_a_narrow_window(explore):
    window = explore("lesson:signed-distance")
    window.store.go_to_scene(4)
    window.wait_until_idle()
    assert not window.settings.isVisible()
    height = window.classroom.height()
    window.classroom.setFixedWidth(420)
    window.wait_until_idle()
    bar = window.classroom
    boxes = [
        widget.rect().translated(widget.mapTo(bar, widget.rect().topLeft()))
        for kind in (QLineEdit, QToolButton)
        for widget in bar.findChildren(kind)
        if widget.isVisible()
    ]
    assert bar.height() > height and all(bar.rect().contains(box) for box in boxes)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def test_the_scene_editor_points_out_a_misspelling_and_leaves_the_windows_keys_alive(explore):
    window = explore(POINTS, x="x", y="y")
    press(window, "F6")
    caption = control(window, "Caption")
    QTest.keyClicks(caption, "{rmes}")
    window.wait_until_idle()
    assert "Did you mean {rmse}?" in control(window, "caption doubts").text()
    assert control(window, "Insert a live number").itemText(1).startswith("Slope")
    QTest.keyClick(caption, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert window.store.document.caption == caption.toPlainText() == ""
    QTest.keyClick(caption, Qt.Key.Key_F5)
    assert window.presenter.is_presenting and not caption.isVisible()
    press(window, "Esc")
    assert caption.isVisible()


def test_drawing_again_holds_weight_space_still_and_hiding_the_fit_empties_it(explore):
    window = explore("lesson:ridge-and-lasso")
    window.store.go_to_scene(4)
    window.wait_until_idle()
    view, solutions = window.pane.beside.view, []
    first = view.figure_shown
    for _ in range(4):
        solutions.insert(0, window.store.results.fit.linear.weights[0])
        press(window, "D")
        assert (view.figure_shown.x, view.figure_shown.y) == (first.x, first.y)
    earlier = view.figure_shown.layers[-2]
    assert np.column_stack([earlier.x, earlier.y]) == pytest.approx(np.array(solutions))
    [floor] = (layer for layer in view.figure_shown.layers if getattr(layer, "label", "") == "Valley floor")
    best = window.store.results.fit.linear.weights[0]
    assert np.polyval(np.polyfit(floor.x, floor.y, 1), best[0]) == pytest.approx(best[1])
    press(window, "H")
    assert not any(isinstance(layer, Points) for layer in view.figure_shown.layers)
    assert "are ? and ?" in window.scene_bar.caption.text()
    window.store.go_to_scene(3)
    press(window, "H")
    assert not view.figure_shown.layers and "hidden" in view.figure_shown.message


def test_generating_within_a_lesson_adds_a_scene_and_stepping_puts_the_brush_down(explore):
    window = explore("lesson:always-plot")
    before = window.store.project.scenes
    pick(window, "generate", "blank classes")
    assert len(window.store.project.scenes) == len(before) + 1 and window.tool.name == "PAINT"
    press(window, "N")
    assert window.tool.name == "PAN"
    press(window, "Ctrl+Z")
    assert window.store.project.scenes == before


def test_a_model_or_a_term_keeps_its_colour_from_scene_to_scene(explore):
    def colours():
        window.wait_until_idle()
        curves = window.pane.beside.view.figure_shown.layers
        return {
            layer.label.partition(",")[0]: layer.colour for layer in curves if getattr(layer, "label", "")
        }

    window = explore("lesson:growing-data")
    window.store.go_to_scene(1)
    first = colours()
    window.store.go_to_scene(3)
    assert colours() == first and len(set(first.values())) == 3
    window = explore("lesson:ridge-and-lasso")
    window.store.go_to_scene(3)
    first = colours()
    choose(window, "Penalty", "Ridge")
    assert colours() == first and len(set(first.values())) == 10
