"""The Help menu, and the window that stands in for a missing console."""

import re
import sys

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linexplorer import __version__, windowed
from linexplorer.analysis.samples import samples
from linexplorer.ui.dialogs import manual_pages, manual_view
from linexplorer.ui.dialogs.manual import Manual, linked_page
from tests.ui.driving import LEFT, PLAIN, control, press

FILLER = "Some words.\n\n" * 80


@pytest.fixture
def window(explore):
    return explore("sample:stackloss")


@pytest.fixture
def small_manual(window, tmp_path, monkeypatch):
    (tmp_path / "docs" / "images").mkdir(parents=True)
    wide = QImage(3000, 300, QImage.Format.Format_RGB32)
    wide.fill(Qt.GlobalColor.red)
    wide.save(str(tmp_path / "docs" / "images" / "wide.png"))
    for name, text in {
        "LICENSE": "Terms",
        "README.md": "# Start\n\n[deep link](docs/b.md#the-λ-slider)\n\n| Page |\n|---|\n| [B](docs/b.md) |\n",
        "docs/a.md": "# First\n\n![Wide](images/wide.png)\n\nA **zebra** crossing.",
        "docs/b.md": f"# Second\n\nZebra crossing.\n\n{FILLER}## The `λ` slider\n\nzebra crossing\n\n{FILLER}",
    }.items():
        (tmp_path / name).write_text(text, "utf-8")
    for module in (manual_pages, manual_view):
        monkeypatch.setattr(module, "manual_folder", lambda: tmp_path)
    press(window, "F1")
    return window.findChild(Manual)


def listed(manual):
    rows = range(manual.list.count())
    return [manual.list.item(row).text() for row in rows if not manual.list.isRowHidden(row)]


def top_line(view):
    return view.cursorForPosition(QPoint(40, 20)).block().text()


def test_a_link_opens_its_heading_and_back_returns(small_manual):
    view = small_manual.view
    assert listed(small_manual)[:3] == ["Start", "Second", "First"]
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.cursorRect(view.document().find("deep")).center())
    assert (small_manual.list.currentItem().text(), top_line(view)) == ("Second", "The λ slider")
    QTest.mouseClick(control(small_manual, "manual_back"), LEFT)
    assert view.page.name == "README.md"
    QTest.mouseClick(control(small_manual, "manual_forward"), LEFT)
    assert top_line(view) == "The λ slider"


def test_a_picture_is_shown_no_wider_than_the_page(small_manual):
    pages, view = small_manual.list, small_manual.view
    QTest.mouseClick(pages.viewport(), LEFT, PLAIN, pages.visualItemRect(pages.item(2)).center())
    shown = view.viewport().grab().toImage()
    assert any(shown.pixelColor(200, y) == Qt.GlobalColor.red for y in range(200))
    assert view.horizontalScrollBar().maximum() == 0


def test_search_goes_through_every_page(small_manual):
    search, view = small_manual.search, small_manual.view
    QTest.keyClicks(search, "zebra cross")
    assert listed(small_manual) == ["Second (2)", "First (1)"]
    visited = []
    for _ in range(4):
        visited.append((view.page.title, view.verticalScrollBar().value() > 0))
        QTest.keyClick(search, Qt.Key.Key_Return)
    assert visited == [("Second", False), ("Second", True), ("First", False), ("Second", False)]
    QTest.keyClicks(search, "x")
    assert (listed(small_manual), small_manual.found.text()) == ([], "Not found")


def test_shortcuts_credits_and_version(window):
    def page(name):
        window.commands[name].trigger()
        return window.findChild(Manual).view.toPlainText()

    shortcuts = page("shortcuts")
    for action in window.commands.actions.values():
        assert action.shortcut().toString(QKeySequence.SequenceFormat.NativeText) in shortcuts
    credits = page("credits")
    assert all(sample.credit in credits and sample.terms in credits for sample in samples().values())
    assert f"Version {__version__}" in page("about")


def test_every_link_and_picture_of_the_manual_leads_somewhere(window):
    press(window, "F1")
    manual, broken = window.findChild(Manual), []
    for page in manual.pages.values():
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.text)
        for is_picture, link in re.findall(r"(!?)\[[^\]]*\]\((?!https?:)([^)]+)\)", prose):
            name, heading = linked_page(page.name, QUrl(link)), QUrl(link).fragment()
            if is_picture:
                is_whole = name.startswith("docs/") and (manual_pages.manual_folder() / name).is_file()
            elif (is_whole := name in manual.pages) and heading:
                manual.open_page(name)
                is_whole = heading in manual.view.headings()
            broken += [(page.name, link)] * (not is_whole)
    assert not broken


@pytest.mark.parametrize(
    ("word", "reason"), [("<b>absent.csv", "“<b>absent.csv”"), ("--nonsense", "--nonsense")]
)
def test_without_a_console_a_refusal_is_shown(qapp, monkeypatch, word, reason):
    shown = []

    def read():
        box = QApplication.activeModalWidget()
        shown.append(box.text())
        QTest.keyClick(box, Qt.Key.Key_Return)

    with monkeypatch.context() as patch:
        for name, value in (("stdout", None), ("stderr", None), ("argv", ["linexplorer-gui", word])):
            patch.setattr(sys, name, value)
        QTimer.singleShot(0, read)
        assert windowed.main() == 2
    assert reason in shown[0]
