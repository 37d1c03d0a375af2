"""The Columns tab, formulas, filters, rows and the table's menus."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from tests.ui.driving import LEFT, PLAIN, choose, click, control, drag, press, tick, type_into

X = np.arange(20.0) * 5


@pytest.fixture
def window(explore):
    frame = pd.DataFrame(
        {
            "id": range(20),
            "noise": np.tile([3.0, 1, 4, np.nan], 5),
            "x": X,
            "g": list("ab") * 10,
            "y": X**2 + 1,
        }
    )
    return explore(frame, x="x", y="y")


def shown(window):
    return window.store.results.rows.shown.mask.nonzero()[0].tolist()


def pick_column(window, name):
    view = control(window, "column list")
    index = view.model().index([row[0] for row in view.texts()].index(name), 0)
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualRect(index).center())
    window.wait_until_idle()


def from_context_menu(window, widget, point, *texts):
    QApplication.sendEvent(
        widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
    )
    for text in texts:
        menu = QApplication.activePopupWidget()
        [action] = [action for action in menu.actions() if action.text().replace("&", "") == text]
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
    window.wait_until_idle()


def test_the_overview_and_its_ranking(window):
    press(window, "Ctrl+2")
    rows = {row[0]: row[1:] for row in control(window, "column list").texts()}
    assert rows["noise"][:2] == ["number", "5"] and rows["g"][0] == "category"
    assert rows["x"][3:] == [f"r {np.corrcoef(X, X**2)[0, 1]:.2f}", "0 to 95, mean 47.50"]
    click(window, "By relation")
    assert control(window, "column list").texts()[0][0] == "x"
    pick_column(window, "noise")
    click(window, "On X")
    assert window.store.results.fit.terms.names == ("noise",)


def test_only_the_columns_in_sight_are_summarised(explore):
    window = explore(pd.DataFrame(np.arange(900.0).reshape(3, 300) ** 2).add_prefix("c"))
    press(window, "Ctrl+2")
    view = control(window, "column list")
    assert 0 < sum(view.overview(column) is not None for column in view.columns) < 40
    QTest.keyClicks(control(window, "Search columns"), "c200")
    window.wait_until_idle()
    assert view.texts()[0][5].startswith("40,000 to 640,000")


def test_renaming_and_changing_kind(window):
    press(window, "Ctrl+2")
    type_into(window, "Column name", "dose")
    assert window.store.results.fit.terms.names == ("dose",)
    type_into(window, "Column name", "y")
    assert control(window, "Column name").text() == "dose" and "already" in window.message.label.text()
    pick_column(window, "noise")
    choose(window, "Column kind", "Category")
    assert window.store.table["noise"].levels == ("1", "3", "4")
    pick_column(window, "g")
    choose(window, "Column kind", "Number")
    assert control(window, "Column kind").currentText() == "Category"
    assert "nothing that reads as a number" in window.message.label.text()


def test_a_transform_is_previewed_and_then_takes_the_axis(window):
    press(window, "Ctrl+2")
    control(window, "Log").setFocus()
    window.wait_until_idle()
    preview = control(window, "histogram").figure_shown
    assert (preview.x.label, preview.notes) == ("log(x)", ("1 row would have no usable value",))
    assert not window.store.document.shaping.formulas
    click(window, "Square root")
    assert window.store.results.fit.linear.weights[0, 0] == approx(np.polyfit(np.sqrt(X), X**2, 1)[0])
    assert control(window, "Column name").text() == "sqrt(x)"
    press(window, "Ctrl+Z")
    assert window.store.document.x == "x" and "sqrt(x)" not in window.store.table


def test_adding_editing_and_removing_a_formula(window):
    press(window, "Ctrl+2")
    click(window, "Formula…")
    editor = control(window, "Formula")
    QTest.keyClicks(editor, "x + noi")
    assert not control(window, "Keep formula").isEnabled()
    QTest.keyClick(editor, Qt.Key.Key_Return)
    assert editor.text() == "x + noise"
    type_into(window, "Formula name", "sum")
    assert window.store.table["sum"].values[:3].tolist() == [3, 6, 14]
    QTest.keyClicks(control(window, "Search columns"), "sum")
    click(window, "Edit…")
    type_into(window, "Formula", "x * 2")
    assert window.store.table["sum"].values[:3].tolist() == [0, 10, 20]
    click(window, "Remove")
    assert "sum" not in window.store.table


def test_ticking_levels_and_dragging_a_range(window):
    click(window, "Filter")
    choose(window, "Filter by", "g")
    tick(window, "Levels of g", "a  (10)")
    choose(window, "Filter by", "x")
    slider = control(window, "Range of x")
    drag(window, slider, *(QPoint(round(slider.pixel_of(share)), 38) for share in (0, 0.2, 0.5)))
    [span] = window.store.document.filter.ranges
    assert 40 < span.low < 55 and float(control(window, "x from").text()) == span.low
    assert shown(window) == [row for row in range(1, 20, 2) if X[row] >= span.low]
    press(window, "Ctrl+Z")
    assert len(shown(window)) == 10
    type_into(window, "x to", "25")
    assert shown(window) == [1, 3, 5]
    QTest.keyClick(slider, Qt.Key.Key_End, Qt.KeyboardModifier.ShiftModifier)
    assert not window.store.document.filter.ranges
    click(window, "Remove the filter on g")
    assert len(shown(window)) == 20


def test_a_range_of_dates(explore):
    window = explore(pd.DataFrame({"day": pd.date_range("2021-01-01", periods=20), "y": X}))
    click(window, "Filter")
    choose(window, "Filter by", "day")
    type_into(window, "day from", "2021-01-19")
    assert shown(window) == [18, 19]


def test_keeping_hiding_and_deleting_the_selection(window):
    for rows, keys, left in (
        ([1, 2, 3, 4], "K", [1, 2, 3, 4]),
        ([2], "Shift+K", [1, 3, 4]),
        ([3], "Del", [1, 4]),
    ):
        window.store.select(rows)
        press(window, keys)
        assert shown(window) == left
    click(window, "Filter")
    click(window, "Clear filter")
    assert shown(window) == [row for row in range(20) if row != 3]


def test_an_added_row_is_ready_to_fill_in(window):
    press(window, "Ctrl+Return")
    QTest.keyClick(window.table, Qt.Key.Key_F2)
    QTest.keyClicks(QApplication.focusWidget(), "7")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    window.wait_until_idle()
    assert window.store.table["x"].values[20:].tolist() == [7]


def test_the_context_menus(window):
    table, header = window.table, window.table.horizontalHeader()
    point = table.visualRect(table.model().index(2, 2)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.RightButton, PLAIN, point)
    from_context_menu(window, table.viewport(), point, "Hide the Selection")
    assert 2 not in shown(window)
    from_context_menu(
        window, header.viewport(), QPoint(header.sectionViewportPosition(3) + 9, 5), "Transform", "Log"
    )
    assert window.store.document.y == "log(y)"


def test_keys_step_through_the_columns_past_ids_and_the_other_axis(window):
    for keys, axes in (
        ("Alt+Right", "g y"),
        ("Alt+Right", "noise y"),
        ("Alt+Left", "g y"),
        ("Alt+Shift+Left", "g x"),
    ):
        press(window, keys)
        assert [window.store.document.x, window.store.document.y] == axes.split()


def test_clicking_the_scatter_matrix_sets_the_axes(window):
    press(window, "Ctrl+Shift+M")
    view = control(window, "scatter matrix").pane.view
    [canvas] = [
        cell for cell in view.canvases if (cell.plot_shown.x.label, cell.plot_shown.y.label) == ("noise", "x")
    ]
    QTest.mouseClick(canvas.viewport(), LEFT, PLAIN, canvas.to_pixel(2, 50))
    window.wait_until_idle()
    assert (window.store.document.x, window.store.document.y) == ("noise", "x")
