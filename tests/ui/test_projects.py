"""Saving, the question about unsaved work, and recovery."""

import shutil

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from linexplorer.analysis.project_file import load_project
from linexplorer.ui.preferences import state_folder
from tests.ui.driving import click, press, type_into


@pytest.fixture
def window(explore, table_file):
    return explore(table_file(x=[1, 2, 3, 4], y=[2, 4, 5, 9]))


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    """The name that the user gives in the file dialog."""

    def answer(name):
        monkeypatch.setattr(
            QFileDialog, "getSaveFileName", lambda *_: (name and str(tmp_path / name), "(*.linex)")
        )
        return tmp_path / f"{name}.linex"

    return answer


def questions(window):
    return [box.objectName() for box in window.findChildren(QMessageBox) if box.isVisible()]


def answer(window, text):
    click(window, text)
    window.activateWindow()
    window.wait_until_idle()


def keep(qtbot, window):
    window.session.recovery.keep()
    qtbot.waitUntil(lambda: window.session.recovery.lane.ticket is None)


def crashed_copy(qtbot, window):
    """What a killed window leaves: its folder, with no living lock."""
    keep(qtbot, window)
    [folder] = (state_folder() / "recovery").glob("*/")
    return shutil.copytree(folder, folder.with_name("crashed"))


def test_save_asks_for_a_name_once_and_clears_the_mark(window, save_as):
    type_into(window, "lambda value", "3")
    assert window.isWindowModified()
    path = save_as("work")
    press(window, "Ctrl+S")
    assert window.windowTitle().startswith("work.linex") and not window.isWindowModified()
    save_as("not asked")
    type_into(window, "lambda value", "5")
    press(window, "Ctrl+S")
    assert load_project(path).document.fit.lam == 5
    press(window, "Ctrl+Z")
    assert window.isWindowModified()


def test_save_does_not_write_another_table_over_the_last_project(window, save_as):
    path = save_as("work")
    press(window, "Ctrl+S")
    window.session.open("sample:stackloss")
    window.wait_until_idle()
    other = save_as("other")
    press(window, "Ctrl+S")
    assert (load_project(path).dataset.n_rows, load_project(other).dataset.n_rows) == (4, 21)


def test_an_edit_during_a_save_is_still_unsaved(window, tmp_path):
    window.session.save_to(tmp_path / "p.linex")
    window.commands["swap"].trigger()
    window.wait_until_idle()
    assert window.isWindowModified()


def test_a_clean_window_closes_at_once(window):
    assert window.close()


def test_closing_waits_for_an_answer(window, save_as):
    type_into(window, "lambda value", "3")
    assert not window.close() and not window.close()
    assert questions(window) == ["unsaved"]
    answer(window, "Cancel")
    for name in ("", "no such folder/work"):
        save_as(name)
        window.close()
        answer(window, "Save")
        assert window.isVisible() and window.isWindowModified()
    path = save_as("work")
    window.close()
    click(window, "Save")
    assert not window.isVisible()
    assert load_project(path).document.fit.lam == 3


def test_opening_something_else_asks_first(window):
    type_into(window, "lambda value", "3")
    for text, n_rows in (("Cancel", 4), ("Discard", 21)):
        window.session.open("sample:stackloss")
        window.wait_until_idle()
        answer(window, text)
        assert window.store.table.n_rows == n_rows
    assert not window.isWindowModified()


def test_a_damaged_project_leaves_the_work_alone(window, tmp_path):
    (tmp_path / "p.linex").write_text("x,y\n1,2")
    window.session.open(str(tmp_path / "p.linex"))
    window.wait_until_idle()
    assert "“p.linex” is damaged" in window.message.label.text()
    assert window.store.table.n_rows == 4 and window.session.path is None


def test_work_is_kept_unasked_and_cleared_by_a_deliberate_close(qtbot, window):
    type_into(window, "lambda value", "3")
    qtbot.waitUntil(lambda: any(state_folder().glob("recovery/*/state.json")))
    window.close()
    click(window, "Discard")
    assert not window.isVisible() and not any(state_folder().glob("recovery/*"))


def test_a_running_windows_work_is_not_offered_to_another(qtbot, window, explore):
    type_into(window, "lambda value", "3")
    keep(qtbot, window)
    other = explore("sample:stackloss")
    other.session.recovery.offer()
    assert not questions(other) and any(state_folder().glob("recovery/*/state.json"))


def test_crashed_work_is_offered_until_it_is_taken(qtbot, window, explore, save_as):
    path = save_as("work")
    press(window, "Ctrl+S")
    type_into(window, "lambda value", "3")
    folder = crashed_copy(qtbot, window)
    other = explore("sample:stackloss")
    assert not questions(other)
    for text in ("Later", "Recover"):
        other.session.recovery.offer()
        answer(other, text)
    assert other.store.results.fit.spec.lam == 3 and other.isWindowModified()
    other.session.save()
    other.wait_until_idle()
    keep(qtbot, other)
    assert load_project(path).document.fit.lam == 3 and not (folder / "state.json").exists()


def test_crashed_work_can_be_discarded_even_if_damaged(qtbot, window):
    type_into(window, "lambda value", "3")
    folder = crashed_copy(qtbot, window)
    (folder / "state.json").write_text("{")
    for text in ("Recover", "Discard"):
        window.session.recovery.offer()
        answer(window, text)
    assert "damaged" in window.message.label.text() and not folder.exists()
