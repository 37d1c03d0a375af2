import json

import pandas as pd
import pytest
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog
from pytest import approx

from linexplorer.analysis import edits
from linexplorer.plots.plot import View
from linexplorer.ui.canvas.figure_view import FigureView
from linexplorer.ui.canvas.gestures import Tool
from tests.ui.driving import LEFT, PLAIN, choose, click, control, press, type_into


@pytest.fixture
def saves_as(monkeypatch):
    """Answers the next file dialogs."""

    def answer(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        return path

    return answer


def pick(window, menu, *titles, wait=True):
    """Clicks through a menu and its submenus, each entry named by its beginning."""
    menu.popup(window.pos())
    [action] = [entry for entry in menu.actions() if entry.text().replace("&", "").startswith(titles[0])][:1]
    assert action.isEnabled()
    if len(titles) > 1:
        pick(window, action.menu(), *titles[1:])
        menu.close()
    else:
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
    if wait:
        window.wait_until_idle()


def export(window, *titles, wait=True):
    pick(window, window.commands["export"].menu(), *titles, wait=wait)


def right_click(canvas):
    middle = canvas.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle, canvas.mapToGlobal(middle))
    QApplication.sendEvent(canvas.viewport(), event)
    return QApplication.activePopupWidget()


def test_the_dialog_saves_the_view_at_the_exact_size(explore, saves_as, tmp_path):
    window = explore("sample:stackloss")
    window.canvas.set_view(View((700, 900), (0, 50)))
    press(window, "Ctrl+E")
    choose(window, "Preset", "Slide, 16:9")
    type_into(window, "Width", "1000")
    type_into(window, "Title", "a<b & $c$")
    assert control(window, "Preset").currentText() == "Custom"
    picture = control(window, "preview").picture
    assert picture.width() / picture.height() == approx(1000 / 1080, rel=0.01)
    path = saves_as(tmp_path / "a.svg")
    click(window, "save figure")
    assert ">a&lt;b &amp; $c$<" in path.read_text(encoding="utf-8") and ">800<" in path.read_text(
        encoding="utf-8"
    )
    assert not any(dialog.isVisible() for dialog in window.findChildren(QDialog))

    export(window, "Main Plot")
    path = saves_as(tmp_path / "a.png")
    click(window, "save figure")
    assert QImage(str(path)).size().toTuple() == (1000, 1080)


def test_the_dialog_says_why_it_cannot(explore, saves_as, tmp_path):
    window = explore("sample:stackloss")
    export(window, "Main Plot")
    type_into(window, "Font size", "150")
    assert "no room" in control(window, "figure note").text()
    assert not control(window, "save figure").isEnabled()
    type_into(window, "Font size", "9")
    saves_as(tmp_path / "nowhere" / "a.png")
    click(window, "save figure")
    assert "Cannot write" in control(window, "figure note").text()


def test_a_right_click_copies_any_plot_unless_the_tool_needs_it(explore):
    window = explore("sample:stackloss", lam=1)
    window.open_tab("λ path")
    window.wait_until_idle()
    view = next(view for view in window.tabs.findChildren(FigureView) if view.isVisible())
    for widget, canvas in ((window.canvas, window.canvas), (view, view.canvases[0])):
        pick(window, right_click(canvas), "Copy Plot")
        assert QGuiApplication.clipboard().image().size() == widget.size() * 2
    QGuiApplication.clipboard().clear()
    export(window, "Copy Plot “")
    assert QGuiApplication.clipboard().image().size() == view.size() * 2
    window.set_tool(Tool.PAINT)
    assert right_click(window.canvas) is None


def test_an_export_waits_for_the_current_fit(explore, saves_as, tmp_path):
    window = explore("sample:stackloss")
    path = saves_as(tmp_path / "p.json")
    window.store.edit("λ", lambda document: edits.set_fit(document, lam=7.0))
    export(window, "Parameters")
    assert json.loads(path.read_text(encoding="utf-8"))["lambda"] == 7
    export(window, "Copy Equation as", "Text")
    assert repr(float(window.store.results.fit.linear.intercepts[0])) in QGuiApplication.clipboard().text()


def test_rows_carry_the_reasons_and_spare_the_source(explore, saves_as, table_file, tmp_path):
    source = table_file(x=[1, 2, 3, 4], y=[1, 3, 2, 90])
    window = explore(source, x="x", y="y")
    window.store.select([3])
    window.store.edit("Flag", lambda document: edits.flag(document, window.store.selected_rows(), "typo"))
    path = saves_as(tmp_path / "rows.csv")
    export(window, "Rows")
    assert pd.read_csv(path).flag_reason.fillna("").tolist() == ["", "", "", "typo"]
    saves_as(source)
    export(window, "Rows")
    assert "never overwritten" in window.message.label.text()
    assert list(pd.read_csv(source)) == ["x", "y"]


def test_everything_goes_to_a_new_folder(explore, saves_as, tmp_path):
    window = explore("sample:stackloss", model="naive-bayes")
    (taken := saves_as(tmp_path) / "stackloss export").mkdir()
    export(window, "Everything")
    assert not list(taken.iterdir())
    assert "Naive Bayes" in (tmp_path / "stackloss export 2" / "report.html").read_text(encoding="utf-8")


def test_explore_takes_the_export_options(explore, tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 4], "y": [3, 5, 9]})
    explore(frame, x="x", y="y", rows=tmp_path / "r.csv", plot=[tmp_path / "p.png"], size=(4, 3), dpi=50)
    assert pd.read_csv(tmp_path / "r.csv").fitted.tolist() == approx([3, 5, 9])
    assert QImage(str(tmp_path / "p.png")).size().toTuple() == (200, 150)


def test_explore_takes_a_columns_kind(explore, table_file):
    window = explore(table_file(x=[1, 2, 2], y=[3, 5, 9]), x="x", y="y", kind={"x": "category"})
    assert window.store.results.fit.terms.names == ("x[2]",)
