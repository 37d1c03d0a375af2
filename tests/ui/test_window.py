"""Opening, choosing axes, flagging, λ and undo, by mouse and keyboard."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from pytest import approx

from linexplorer.plots.plot import Area, Curve, Labels, Points, Rule, Shading
from tests.ui.driving import (
    LEFT,
    PLAIN,
    choose,
    click,
    control,
    drag,
    drag_on_plot,
    layers,
    press,
    tick,
    type_into,
)


def slope(window):
    return window.store.results.fit.linear.weights[0, 0]


def column_of(window, title):
    model = window.table.model()
    place = [field.title for field in model.fields].index(title)
    return place, [model.index(row, place).data() for row in range(min(model.rowCount(), 10))]


def click_header(window, title):
    header = window.table.horizontalHeader()
    x = header.sectionViewportPosition(column_of(window, title)[0]) + 20
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(x, 8))
    window.wait_until_idle()


def click_cell(window, row, title, modifier=PLAIN):
    index = window.table.model().index(row, column_of(window, title)[0])
    QTest.mouseClick(window.table.viewport(), LEFT, modifier, window.table.visualRect(index).center())
    window.wait_until_idle()


def hover(window, x, y):
    QTest.mouseMove(window.canvas.viewport(), window.canvas.to_pixel(x, y))
    window.wait_until_idle()


def test_it_starts_fitted_on_ames(explore):
    window = explore()
    assert window.canvas.plot_shown.notes == (
        "SalePrice = 13,290 + 111.7 × LivingArea",
        "RMSE 56,505   R² 0.500",
    )
    assert column_of(window, "Fitted")[1][0] == "198,255"
    assert window.canvas.height() * window.canvas.width() > 0.3 * window.height() * window.width()


def test_flagging_three_homes_shows_both_lines_and_undoes(explore):
    window = explore()
    press(window, "B")
    drag_on_plot(window, (4500, 300_000), (5000, 200_000), (5800, 100_000))
    assert window.store.selection.sum() == 3
    press(window, "F")
    assert slope(window) == approx(118.12, abs=0.005)
    assert [curve.label for curve in layers(window, Curve)] == ["Without flagged", "All rows"]
    [cloud] = layers(window, Points)
    assert (cloud.style_of >= 0).all() and (cloud.style_of == len(cloud.styles) - 1).sum() == 3
    scores = control(window, "scores").texts()
    assert scores[:3] == [["Rows", "2,927", "2,930"], ["RMSE", "54,861", "56,505"], ["R²", "0.529", "0.500"]]
    assert scores[3][0] == "On unflagged rows" and scores[4][1] == "54,861" < scores[4][2]
    press(window, "Ctrl+Z")
    assert slope(window) == approx(111.69, abs=0.005)
    press(window, "Ctrl+Y")
    assert slope(window) == approx(118.12, abs=0.005)


def test_a_flag_follows_its_row_through_sorting_and_undo(explore):
    window = explore(pd.DataFrame({"x": [1.0, 2, 3], "y": [5.0, 99, 7]}), x="x", y="y")
    click_header(window, "y")
    click_header(window, "y")
    assert column_of(window, "y")[1] == ["99", "7", "5"]
    click_cell(window, 0, "Flag")
    click_header(window, "x")
    press(window, "Ctrl+Z")
    assert not window.store.results.rows.flagged.count
    press(window, "Ctrl+Y")
    assert window.store.results.rows.flagged.mask.tolist() == [False, True, False]
    assert window.table.model().index(1, 1).data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Checked


def test_table_and_canvas_share_a_selection_that_copies_exactly(explore):
    window = explore(
        pd.DataFrame({"x": [1.0, 2, 3, 4], "y": [1 / 3, 2, -5, 4], "note": ["=1+1", "b", "c", "d"]}),
        x="x",
        y="y",
    )
    QTest.mouseClick(window.canvas.viewport(), LEFT, PLAIN, window.canvas.to_pixel(3, -5))
    assert [window.table.model().cell(row, 0).selected for row in range(4)] == [False, False, True, False]
    click_cell(window, 0, "x", Qt.KeyboardModifier.ControlModifier)
    press(window, "Ctrl+C")
    header, first, second = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert header[:5] == ["Row", "Flag", "x", "y", "Fitted"]
    assert (float(first[3]), first[-1], second[3]) == (1 / 3, "'=1+1", "-5")


def test_unflagging_one_row_of_a_rule_keeps_the_others(explore):
    window = explore()
    click(window, "Flags")
    type_into(window, "Flag rows where", "LivingArea > 4500")
    click_header(window, "LivingArea")
    click_header(window, "LivingArea")
    click_cell(window, 0, "Flag")
    assert window.store.results.rows.flagged.count == 2
    assert [flag.reason for flag in window.store.document.flags] == ["LivingArea > 4500"]


@pytest.mark.parametrize("penalty", ["Ridge", "Lasso", "Elastic net"])
def test_the_whole_travel_of_lambda_matters_and_a_drag_is_one_step(penalty, explore):
    window = explore()
    choose(window, "Penalty", penalty)
    slider, steps, cloud = control(window, "lambda"), window.store.history.count(), layers(window, Points)[0]
    middle, slopes = slider.height() // 2, []
    QTest.mousePress(slider, LEFT, PLAIN, QPoint(6, middle))
    for x in np.linspace(6, slider.width(), 9)[1:]:
        QTest.mouseMove(slider, QPoint(int(x), middle))
        window.wait_until_idle()
        slopes.append(slope(window))
    QTest.mouseRelease(slider, LEFT, PLAIN, QPoint(slider.width(), middle))
    assert (np.diff([111.69, *slopes]) < -0.05).all() and slopes[-1] < 3
    assert layers(window, Points)[0] is cloud
    assert column_of(window, "Fitted")[1][0].startswith("18")
    assert window.store.history.count() == steps + 1
    slider.setFocus()
    QTest.keyClick(slider, Qt.Key.Key_Home)
    assert window.store.document.fit.lam == 0


def test_typing_lambda(explore):
    window = explore()
    type_into(window, "lambda value", "2,930")
    assert slope(window) == approx(111.694 / 2, abs=0.001)
    type_into(window, "lambda value", "-4")
    assert "not “-4”" in window.message.label.text()
    assert control(window, "lambda value").text() == "2930"


def test_a_class_gives_a_boundary_that_follows_lambda(explore):
    window = explore()
    type_into(window, "Class", "centralair")
    assert window.store.results.fit.spec.model == "logistic"
    assert layers(window, Shading) and "Accuracy" in window.canvas.plot_shown.notes[1]
    assert layers(window, Points)[-1].styles[0].label == "Misclassified"
    [before] = layers(window, Curve)
    scores = (
        window.store.results.fit.linear.intercepts[0]
        + np.c_[before.x, before.y] @ window.store.results.fit.linear.weights[0]
    )
    assert np.nanmax(np.abs(scores)) < 1e-9
    slider = control(window, "lambda")
    drag(window, slider, QPoint(6, slider.height() // 2), QPoint(slider.width() // 3, slider.height() // 2))
    assert np.nanmean(layers(window, Curve)[0].y) < np.nanmean(before.y) - 1000
    type_into(window, "Class", "none")
    assert window.store.results.fit.spec.model == "least-squares"


def test_a_category_on_y_gives_the_probability_curve_and_its_threshold(explore):
    window = explore("sample:breast_cancer")
    type_into(window, "Y", "diagnosis")
    linear = window.store.results.fit.linear
    assert layers(window, Rule)[0].at == approx(-linear.intercepts[0] / linear.weights[0, 0])
    assert window.canvas.plot_shown.y.label == "P(malignant)"


def test_separable_classes_show_the_margin_and_offer_a_penalty(explore):
    window = explore(
        "sample:penguins",
        where='species != "Chinstrap"',
        y="species",
        x=["bill_depth_mm", "flipper_length_mm"],
    )
    assert "Widest margin" in [curve.label for curve in layers(window, Curve)]
    click(window, "remedy separation")
    assert "Log-loss" in window.canvas.plot_shown.notes[1]
    assert "are linearly separable" in window.results_panel.separability.text()


def test_further_predictors_make_a_slice_through_the_means(explore):
    window = explore()
    click(window, "More predictors")
    tick(window, "predictors", "YearBuilt")
    assert window.canvas.plot_shown.notes[2] == "A slice, with YearBuilt at its mean"
    [line], table = layers(window, Curve), window.store.table
    assert np.interp(table["LivingArea"].values.mean(), line.x, line.y) == approx(
        table["SalePrice"].values.mean()
    )


def test_a_bad_filter_says_why_and_changes_nothing(explore):
    window = explore()
    click(window, "Filter")
    type_into(window, "Keep rows where", 'Neighborhood == "CollgCr"')
    assert window.table.model().rowCount() == window.store.results.fit.rows.count == 267
    before = window.store.document
    type_into(window, "Keep rows where", "Livingarae > 3")
    assert window.store.document is before
    assert any(
        "Did you mean “LivingArea”" in label.text()
        for label in window.findChildren(type(window.message.label))
    )


def test_swapping_axes(explore):
    window = explore()
    click(window, "Swap axes")
    assert (window.canvas.plot_shown.x.label, window.store.results.fit.target.name) == (
        "SalePrice",
        "LivingArea",
    )


def test_a_logarithmic_axis_bends_the_line_and_keeps_the_fit(explore):
    window = explore(pd.DataFrame({"x": [1.0, 10, 100], "y": [11.0, 20, 110]}), x="x", y="y")
    click(window, "Show")
    click(window, "Logarithmic X")
    pixels = [window.canvas.to_pixel(x, 50).x() for x in (1, 10, 100)]
    assert pixels[1] - pixels[0] == approx(pixels[2] - pixels[1], abs=1)
    [line] = layers(window, Curve)
    assert len(line.x) > 100 and line.y == approx(10 + line.x)


def test_the_line_follows_a_zoom_out(explore):
    window = explore()
    for _ in range(6):
        press(window, "Ctrl+-")
    [line], view = layers(window, Curve), window.canvas.view()
    assert line.x[0] < view.x[0] < -10_000 and line.x[-1] > view.x[1]


def test_hovering_names_the_row_and_draws_its_distance_and_ghost(explore, monkeypatch):
    window = explore(
        pd.DataFrame({"a<b": [0.0, 1, 2, 3], "<img src=x>": [0.0, 1, 2, 9]}), x="a<b", y="<img src=x>"
    )
    overlays = []
    monkeypatch.setattr(window.canvas, "set_overlay", overlays.append)
    hover(window, 3, 9)
    card = control(window, "hover")
    assert card.text().splitlines()[:3] == ["Row 4", "a<b: 3", "<img src=x>: 9"]
    assert card.textFormat() == Qt.TextFormat.PlainText
    ghost, _, perpendicular, label = overlays[-1]
    assert ghost.y == approx(ghost.x)
    assert perpendicular.y[-1] == approx(-1.2 + 2.8 * perpendicular.x[-1])
    assert np.hypot(perpendicular.x[-1] - 3, perpendicular.y[-1] - 9) == approx(1.8 / np.hypot(1, 2.8))
    assert isinstance(label, Labels) and label.texts == ("Δ = 0.6054",)


def test_overlays_and_robust_shading(explore):
    window = explore("sample:anscombe", x="x3", y="y3")
    click(window, "Overlay")
    tick(window, "overlays", "Least absolute deviations")
    tick(window, "overlays", "Nearest neighbours")
    type_into(window, "k value", "3")
    choose(window, "Fit", "Huber")
    assert [curve.label for curve in layers(window, Curve)] == [
        "Huber",
        "Least absolute deviations",
        "Nearest neighbours, k = 3",
    ]
    assert layers(window, Points)[0].opacity.argmin() == 2


def test_bands_match_statsmodels(explore, samples):
    import statsmodels.formula.api as smf

    window = explore("sample:anscombe")
    click(window, "Show")
    click(window, "Confidence band")
    click(window, "Prediction band")
    known = smf.ols("y1 ~ x1", pd.read_csv(samples / "anscombe.csv")).fit()
    for band, kind in zip(layers(window, Area), ("obs", "mean"), strict=True):
        frame = known.get_prediction(pd.DataFrame({"x1": band.x[:50]})).summary_frame()
        assert band.y[:50] == approx(frame[f"{kind}_ci_lower"].to_numpy())


def test_suggested_outliers_are_flagged_only_when_accepted(explore):
    window = explore("sample:starsCYG")
    window.commands["suggest"].trigger()
    window.wait_until_idle()
    giants = window.store.table["log.Te"].values < 3.6
    assert window.store.selection[giants].all() and window.store.selection.sum() <= 6
    assert not window.store.document.flags and slope(window) < 0
    QTest.keyClick(control(window, "Rule").window(), Qt.Key.Key_Return)
    window.wait_until_idle()
    assert window.store.results.rows.flagged.mask[giants].all() and slope(window) > 2


def test_influence_belongs_to_the_right_row_despite_a_gap(explore):
    window = explore(pd.DataFrame({"x": np.arange(1.0, 8), "y": [1, None, 3, 4, 50, 6, 7]}), x="x", y="y")
    click(window, "Flags")
    click(window, "Influence columns")
    click_header(window, "Cook's distance")
    click_header(window, "Cook's distance")
    rows = column_of(window, "Row")[1]
    assert (rows[0], rows[-1]) == ("5", "2")


def test_the_pictures_for_many_predictors(explore):
    window = explore("sample:diabetes")
    click(window, "Show")
    choose(window, "Plot", "Added-variable plot")
    [cloud] = layers(window, Points)
    assert np.polyfit(cloud.x, cloud.y, 1)[0] == approx(slope(window))
    choose(window, "Plot", "Actual against fitted")
    [cloud] = layers(window, Points)
    assert np.sqrt(np.mean((cloud.y - cloud.x) ** 2)) == approx(window.store.results.fit.metrics["rmse"])

    window = explore("sample:breast_cancer", y="diagnosis", lam=1)
    click(window, "Show")
    choose(window, "Plot", "Distance from the boundary")
    fit = window.store.results.fit
    assert ((layers(window, Points)[0].y >= 0) == fit.target.values).sum() == fit.metrics["correct"]


def test_the_coefficient_table(explore):
    window = explore("sample:stackloss")
    press(window, "Ctrl+3")
    air = control(window, "coefficient table").texts()[1]
    assert air == ["Air.Flow", "0.7156", "0.1349", "0.4311", "1.000", "5.31", "< 0.0001", "0.6450", "2.91"]


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(QDropEvent(QPointF(400, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    window.wait_until_idle()


def test_a_dropped_file_opens_on_sensible_axes_and_a_bad_one_changes_nothing(explore, table_file, tmp_path):
    window = explore()
    path = table_file(id=[1, 2, 3, 4], noise=[5, 1, 4, 2], dose=[1, 2, 4, 8], effect=[2.5, 4, 8, 16])
    drop(window, path)
    assert (window.store.document.x, window.store.document.y) == ("dose", "effect")
    assert window.session.recent_files() == [path]
    results = window.store.results
    (tmp_path / "empty.csv").touch()
    drop(window, tmp_path / "empty.csv")
    assert window.store.results is results
    assert window.message.isVisible() and "empty" in window.message.label.text()


def test_a_cancelled_fit_leaves_no_stale_numbers(explore):
    window = explore()
    window.settings.lam.slider.setValue(200)
    window.store.cancel()
    window.wait_until_idle()
    assert window.store.results.fit is None and "cancelled" in window.canvas.plot_shown.message
    window.commands["refit"].trigger()
    window.wait_until_idle()
    assert window.store.results.fit.spec.lam == window.store.document.fit.lam > 0


def test_an_unexpected_exception_is_shown_and_the_window_lives_on(explore, qtbot, monkeypatch):
    window = explore()
    with monkeypatch.context() as patch, qtbot.captureExceptions() as logged:
        patch.setattr("linexplorer.ui.picture.with_fits", lambda *_: 1 / 0)
        click(window, "Swap axes")
    assert logged[0][0] is ZeroDivisionError and "ZeroDivisionError" in window.message.label.text()
    press(window, "Ctrl+Z")
    assert slope(window) == approx(111.69, abs=0.005)


def test_an_open_editor_keeps_its_row_when_the_order_changes(explore):
    window = explore(pd.DataFrame({"x": [1.0, 2, 3], "y": [5.0, 9, 7]}), x="x", y="y")
    window.table.edit(window.table.model().index(0, column_of(window, "y")[0]))
    editor = window.table.findChild(QLineEdit)
    window.table.model().set_order(np.array([2, 1, 0]))
    QTest.keyClicks(editor, "42")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    window.wait_until_idle()
    assert window.store.table["y"].values.tolist() == [42, 9, 7]


def test_copying_with_the_table_out_of_sight_gives_the_current_fit(explore):
    window = explore(pd.DataFrame({"x": [-1.0, 1], "y": [0.0, 4]}), x="x", y="y")
    window.open_tab("Coefficients")
    type_into(window, "lambda value", "2")
    press(window, "Ctrl+C")
    fitted = [float(line.split("\t")[4]) for line in QGuiApplication.clipboard().text().splitlines()[1:]]
    assert fitted == approx([1, 3])


def test_closing_asks_about_an_unfinished_export(explore, qtbot):
    window, gate, written = explore(), threading.Event(), []
    window.store.run_task("Writing", lambda _: gate.wait(), written.append)
    assert not window.close()
    QTest.mouseClick(control(window, "Finish It First"), LEFT)
    gate.set()
    qtbot.waitUntil(lambda: not window.isVisible())
    assert written == [True]


def test_undo_works_while_a_chooser_keeps_the_focus(explore):
    window = explore()
    type_into(window, "X", "lotarea")
    assert window.store.document.x == "LotArea"
    QTest.keySequence(control(window, "X"), QKeySequence.StandardKey.Undo)
    assert window.store.document.x == "LivingArea"
    type_into(window, "X", "zzz")
    assert "nothing like “zzz”" in window.message.label.text()


def test_tab_completes_a_name_in_an_expression(explore):
    window = explore()
    click(window, "Filter")
    editor = control(window, "Keep rows where")
    QTest.keyClicks(editor, "log(lotf")
    QTest.keyClick(editor, Qt.Key.Key_Tab)
    assert editor.text() == "log(LotFrontage"


def test_a_click_on_a_name_ticks_it_once(explore):
    window = explore()
    click(window, "More predictors")
    items = control(window, "predictors").list
    box = items.visualItemRect(items.item(1))
    QTest.mouseClick(items.viewport(), LEFT, PLAIN, box.center())
    assert window.store.document.extra == ("OverallQuality",)
    QTest.mouseClick(items.viewport(), LEFT, PLAIN, QPoint(box.left() + 10, box.center().y()))
    assert window.store.document.extra == ()


def test_each_group_has_its_coefficient_table(explore):
    window = explore(
        "sample:penguins", x="bill_length_mm", y="bill_depth_mm", colour="species", by_group=True
    )
    press(window, "Ctrl+3")
    choose(window, "Coefficients of", "species = Gentoo")
    assert control(window, "coefficient table").texts()[1][:3] == ["bill_length_mm", "0.2048", "0.02216"]


def test_a_year_or_a_code_is_not_the_first_target(explore):
    rows = np.arange(100)
    window = explore(
        pd.DataFrame({"size": rows**0.5, "price": rows**1.1, "origin": rows % 3, "Year": 1900 + rows})
    )
    assert window.store.document.y == "price"


def test_the_status_bar_counts_the_notices(explore):
    assert "1 notice in Results" in explore("sample:penguins").statusBar().rows.text()
