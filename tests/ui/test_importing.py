"""The import options, notices' switches, sheets, pasting and reloading."""

from pathlib import Path

import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.ui.driving import choose, click, control, press


def values(window, name):
    return window.store.table[name].values.tolist()


def retype(window, name, text):
    box = control(window, name)
    QTest.keyClick(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(box, text)
    window.wait_until_idle()


def test_the_preview_follows_each_option_and_import_is_one_undo_step(explore, tmp_path):
    path = tmp_path / "t.txt"
    path.write_text("a:b:code\n1:2,5:7\n2:4,5:8\n3:5,5:9\n")
    window = explore(path)
    before = window.store.project
    window.commands["import_options"].trigger()
    window.wait_until_idle()
    retype(window, "Separator", ":")
    QTest.keyClick(control(window, "Last data line"), Qt.Key.Key_Down)
    window.wait_until_idle()
    assert control(window, "preview").texts() == [["1", "2.5", "7"], ["2", "4.5", "8"]]
    assert [row[1] for row in control(window, "lines of the file").texts()] == [
        "header",
        "data",
        "data",
        "skipped",
    ]
    choose(window, "Column", "code")
    choose(window, "Kind of the column", "Category")
    click(window, "Import")
    assert values(window, "b") == [2.5, 4.5] and window.store.table["code"].kind == "category"
    assert window.store.results.fit
    window.store.history.undo()
    assert window.store.project == before


def test_a_refused_file_offers_the_options(explore, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("x,y\n")
    window = explore("sample:stackloss")
    window.session.open(str(path))
    window.wait_until_idle()
    click(window, "import refused")
    assert not control(window, "Import").isEnabled()
    assert "no rows of data" in control(window, "import").remarks.toPlainText()
    retype(window, "Header line", "0")
    click(window, "Import")
    assert window.store.table["Column 2"].text(0) == "y"


def test_pasted_cells_open_as_a_table_whose_switch_keeps_the_set_up(explore):
    window = explore("sample:stackloss")
    QGuiApplication.clipboard().setText("day\ty\r\n03/04/2021\t1\r\n05/04/2021\t4\r\n06/04/2021\t5\r\n")
    press(window, "Ctrl+V")
    window.store.select([1])
    press(window, "F")
    assert window.store.table["day"].text(0) == "2021-03-04"
    click(window, "remedy ambiguous-date")
    assert window.store.table["day"].text(0) == "2021-04-03"
    assert window.store.results.rows.flagged.mask.tolist() == [False, True, False]


def test_pasting_in_the_table_overwrites_cells_and_adds_rows(explore, table_file):
    window = explore(table_file(x=[1, 2, 3], y=[2, 4, 5]))
    window.table.setFocus()
    window.table.setCurrentIndex(window.table.model().index(2, 2))
    for text in ("7\t8\n9\t10\n", "1\t1\nword\t1\n"):
        QGuiApplication.clipboard().setText(text)
        QTest.keyClick(window.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        window.wait_until_idle()
        assert (values(window, "x"), values(window, "y")) == ([1, 2, 7, 9], [2, 4, 8, 10])
        window.table.setCurrentIndex(window.table.model().index(0, 2))
    assert "“word” is not one" in window.message.label.text()


def test_choosing_a_sheet(explore, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        for name, rows in (("One", [("x", "y"), (1, 2), (2, 5)]), ("R&D", [("u", "v"), (1, 7), (3, 9)])):
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    window = explore(tmp_path / "t.xlsx")
    menu = window.commands["sheets"].menu()
    menu.aboutToShow.emit()
    menu.actions()[1].trigger()
    window.wait_until_idle()
    assert window.store.results.fit.target.name == "v"
    window.commands["import_options"].trigger()
    window.wait_until_idle()
    choose(window, "Sheet", "One")
    assert control(window, "preview").texts() == [["1", "2"], ["2", "5"]]


def test_a_changed_source_is_announced_and_flags_follow_their_rows(qtbot, explore, table_file):
    path = Path(table_file(x=[1, 2, 3, 4], y=[2, 40, 50, 8]))
    window = explore(path, x="x", y="y")
    window.store.select([1, 2])
    press(window, "F")
    path.write_text("x,y\n0,0\n4,8\n1,2\n5,10\n2,40\n")
    qtbot.waitUntil(window.findChild(object, "reload changed").isVisible)
    click(window, "reload changed")
    assert window.store.results.rows.flagged.mask.nonzero()[0].tolist() == [4]
    [notice] = [notice for notice in window.store.results.notices if notice.code == "not-carried"]
    assert notice.details == ("Flag: old row 3 (3, 50)",)
    assert not window.findChild(object, "reload changed").isVisible()


def test_reloading_asks_for_a_source_that_has_moved_and_keeps_edits_made_meanwhile(
    explore, table_file, monkeypatch
):
    path = Path(table_file(x=[1, 2, 3], y=[2, 4, 5]))
    window = explore(path, x="x", y="y")
    moved = path.rename(path.with_name("moved.csv"))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(moved), ""))
    window.commands["reload"].trigger()
    window.commands["swap"].trigger()
    window.wait_until_idle()
    assert (window.store.project.dataset.origin.path, window.store.document.x) == (str(moved), "y")
