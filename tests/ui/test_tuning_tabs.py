import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from pytest import approx

from linexplorer.analysis.cache import Cache
from linexplorer.analysis.row_values import predicted
from linexplorer.analysis.tuning import tuning_of
from linexplorer.feedback import UserError
from linexplorer.plots.plot import Curve, Points
from linexplorer.ui.panels.grid_text import typed_grid
from tests.ui.driving import LEFT, PLAIN, choose, click, control, drag, layers, press, tick, type_into


def opened(window, title):
    tab = window.open_tab(title)
    window.wait_until_idle()
    return tab


def click_cell(window, table, row, column):
    QTest.mouseClick(
        table.viewport(), LEFT, PLAIN, table.visualRect(table.model().index(row, column)).center()
    )
    window.wait_until_idle()


@pytest.mark.parametrize("title", ["λ path", "Validation"])
def test_the_marker_follows_the_slider_and_drags_lambda_in_one_step(title, explore):
    window = explore("sample:diabetes", penalty="l1", lam=50)
    [canvas] = opened(window, title).pane.view.canvases
    curves = [layer for layer in canvas.plot_shown.layers if isinstance(layer, Curve)]
    type_into(window, "lambda value", "300")
    height = np.mean(canvas.plot_shown.y.span)
    drag(window, canvas.viewport(), *(canvas.to_pixel(lam, height) for lam in (300, 900, 2000, 5000)))
    assert window.store.results.fit.spec.lam == approx(5000, rel=0.04)
    assert all(curve in canvas.plot_shown.layers for curve in curves)
    press(window, "Ctrl+Z")
    assert window.store.document.fit.lam == 300
    drag(window, canvas.viewport(), *(canvas.to_pixel(lam, height) for lam in (300, 100, 1)))
    assert window.store.document.fit.lam == 0


def test_best_takes_the_minimum_or_the_one_standard_error_rule(explore):
    window = explore("sample:diabetes", penalty="l1")
    click(window, "best")
    tuning = tuning_of(window.store.results, Cache())
    assert window.store.document.fit.lam == tuning.values[tuning.scores.argmin()]
    opened(window, "Validation")
    choose(window, "Rule", "One standard error")
    click(window, "best")
    close = tuning.scores <= tuning.scores.min() + tuning.errors[tuning.scores.argmin()]
    assert window.store.document.fit.lam == tuning.values[close].max()
    choose(window, "Fit", "Nearest neighbours")
    assert control(window, "best").text() == "Best k"
    click(window, "best")
    assert window.store.document.fit.k > 5


def test_an_own_grid_is_searched_and_refined(explore):
    window = explore("sample:diabetes")
    opened(window, "Validation")
    type_into(window, "Grid", "1/8 ... 64")
    assert window.store.document.search.grid == (0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
    click(window, "Take the best")
    best = window.store.document.fit.lam
    click(window, "Refine")
    grid = window.store.document.search.grid
    assert best in grid and len(grid) == 21 and grid[-1] / grid[0] < 5
    type_into(window, "Grid", "many")
    assert "“many”" in window.message.label.text() and window.store.document.search.grid == grid


def test_grids_are_read_as_people_write_them():
    assert typed_grid("0.01, 0.1 … 100", "lambda") == (0.01, 0.1, 1, 10, 100)
    assert typed_grid("0 1 to 4", "lambda") == (0, 1, 2, 4)
    assert typed_grid("1, 3 .. 8", "k") == (1, 3, 5, 7, 8)
    assert typed_grid(" ", "degree") == ()
    for text, over in [
        ("… 8", "lambda"),
        ("0 … 8", "lambda"),
        ("-1", "lambda"),
        ("1.5", "k"),
        ("1 … 9999", "k"),
    ]:
        with pytest.raises(UserError):
            typed_grid(text, over)


def test_the_map_sets_lambda_and_the_mix_and_the_degree_is_chosen(explore):
    window = explore("sample:diabetes", lam=10)
    pane = opened(window, "Validation").pane
    choose(window, "Choose", "λ and mix")
    [canvas] = pane.view.canvases
    drag(
        window, canvas.viewport(), *(canvas.to_pixel(*place) for place in ((10, 0.5), (50, 0.7), (400, 0.9)))
    )
    spec = window.store.document.fit
    assert (spec.penalty, spec.lam, spec.l1_ratio) == (
        "elastic",
        approx(400, rel=0.05),
        approx(0.9, abs=0.02),
    )
    choose(window, "Choose", "Degree")
    type_into(window, "Grid", "3 .. 5")
    click(window, "Take the best")
    assert window.store.document.fit.degree in (3, 4, 5)


def test_sets_are_held_out_marked_and_refitted(explore):
    window = explore("sample:ames")
    opened(window, "Validation")
    choose(window, "Hold out", "At random")
    type_into(window, "Validation", "30")
    assert window.store.document.search.method == "validation-set"
    assert {"Test set", "Validation set"} <= {style.label for style in layers(window, Points)[0].styles}
    assert window.store.results.fit.rows.count == 1465
    click(window, "Final refit")
    assert (window.store.results.fit.rows.count, list(window.store.results.fit.scores)) == (2344, ["test"])
    choose(window, "Hold out", "By a column")
    choose(window, "By column", "CentralAir")
    assert window.store.results.fit.scores["test"]["n"] == 196
    tick(window, "Validation rows", "N")
    assert list(window.store.results.fit.scores) == ["validation"]


def test_the_path_tab_keeps_terms_and_copies_lambda(explore):
    window = explore("sample:diabetes", penalty="l1", lam=884)
    tab = opened(window, "λ path")
    assert [row[0] for row in tab.order.table.texts()[:3]] == ["1. bmi", "2. s5", "3. bp"]
    click(window, "Copy λ for scikit-learn")
    assert QGuiApplication.clipboard().text().startswith("Lasso(alpha=1.0)")
    click(window, "Keep the selected terms")
    type_into(window, "Top", "2")
    results = window.store.results
    assert np.count_nonzero(results.fit.linear.weights) == 2 and results.fit.inference is None
    assert "selected" in [notice.code for notice in results.notices]


def test_the_matrix_selects_rows_and_follows_the_threshold(explore):
    window = explore("sample:breast_cancer", test=0.3)
    table = opened(window, "Diagnostics").matrix.table
    choose(window, "Rows", "Test")
    before = table.texts()
    type_into(window, "diagnostics threshold value", "0.9")
    click_cell(window, table, 1, 1)
    results = window.store.results
    missed = results.rows.sets.test & (results.fit.target.values == 1) & (predicted(results.fit) == 0)
    assert window.store.selection.tolist() == missed.tolist()
    assert int(table.texts()[1][1]) == missed.sum() > int(before[1][1])
    QTest.keyClick(table, Qt.Key.Key_Right)
    QTest.keyClick(table, Qt.Key.Key_Return)
    assert window.store.selection.sum() == int(table.texts()[1][2])


def test_residual_plots_share_the_selection_and_every_page_draws(explore):
    window = explore("sample:stackloss")
    tab = opened(window, "Diagnostics")
    type_into(window, "Against", "Water.Temp")
    [canvas] = tab.panes[0].view.canvases
    cloud = canvas.plot_shown.layers[0]
    assert canvas.plot_shown.x.label == "Water.Temp"
    QTest.mouseClick(canvas.viewport(), LEFT, PLAIN, canvas.to_pixel(cloud.x[20], cloud.y[20]))
    assert np.flatnonzero(window.store.selection).tolist() == [20]
    for page in ("Spread and leverage", "Learning curve", "Weights"):
        choose(window, "Diagnostic", page)
        window.wait_until_idle()
        assert all(pane.view.figure_shown.layers for pane in tab.panes if pane.isVisible())


def test_a_slow_plot_catches_up_with_the_last_step(explore):
    x = np.random.default_rng(0).normal(size=(30_000, 2))
    window = explore(pd.DataFrame({"x": x[:, 0], "y": x.sum(axis=1)}), x="x", y="y")
    pane = opened(window, "Diagnostics").panes[0]
    for _ in range(5):
        QTest.keyClick(control(window, "lambda"), Qt.Key.Key_PageUp)
    window.wait_until_idle()
    linear = window.store.results.fit.linear
    assert pane.view.figure_shown.layers[0].x == approx(linear.intercepts[0] + linear.weights[0, 0] * x[:, 0])
    assert linear.settings.lam > 0 and pane.badge.isHidden()


def test_pins_are_renamed_hidden_made_active_and_removed(explore):
    window = explore("sample:diabetes", lam=500)
    store, table = window.store, opened(window, "Compare").table
    click(window, "Pin this fit")
    type_into(window, "Fit name", "a<b")
    type_into(window, "lambda value", "0")
    type_into(window, "Y", "bp")
    assert [row[1] for row in table.texts()] == ["Least squares", "a<b"]
    click(window, "Make active")
    assert (store.document.y, store.document.fit.lam) == ("progression", 500)
    assert table.texts()[0][2:] == table.texts()[1][2:]
    drawn = len(layers(window, Curve))
    click_cell(window, table, 1, 0)
    assert len(layers(window, Curve)) == drawn - 1
    click(window, "Remove")
    assert len(table.texts()) == 1
    press(window, "Ctrl+Z")
    assert store.document.fits[1].name == "a<b"
