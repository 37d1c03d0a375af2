import threading

import numpy as np
import pytest
from PySide6.QtCore import QObject

from linexplorer.analysis import edits
from linexplorer.data.rowset import RowSet
from linexplorer.feedback import Cancelled
from linexplorer.ui import history
from linexplorer.ui.worker import Lane


@pytest.fixture
def lane(qtbot):
    owner = QObject()
    lane = Lane("test", owner)
    yield lane
    lane.shut_down()


@pytest.mark.parametrize(("interrupt", "delivered"), [(True, [3]), (False, [0, 3])])
def test_a_newer_request_replaces_a_waiting_one(interrupt, delivered, lane, qtbot):
    gate, seen = threading.Event(), []
    for number in range(4):
        lane.submit(
            "client",
            "",
            lambda *_, number=number: gate.wait() and number,
            seen.append,
            seen.append,
            interrupt,
        )
    gate.set()
    qtbot.waitUntil(lambda: lane.ticket is None)
    assert seen == delivered


def test_cancelling_stops_the_job_and_tells_its_client_once(lane, qtbot):
    def endless(cache, progress):
        while True:
            progress(0.5)

    seen = []
    lane.submit("client", "", endless, seen.append, seen.append)
    lane.cancel()
    qtbot.waitUntil(lambda: lane.ticket is None)
    assert [type(error) for error in seen] == [Cancelled]


def test_an_edit_that_cannot_be_evaluated_is_taken_back(explore):
    window = explore()
    before = window.store.document
    window.store.edit("Filter", lambda document: edits.set_filter(document, expression="Nothing > 1"))
    window.wait_until_idle()
    assert window.store.document == window.store.results.document == before
    assert not window.store.history.canUndo() and not window.store.history.canRedo()
    assert window.message.isVisible() and "Nothing" in window.message.label.text()


def test_undo_lets_go_of_the_oldest_steps_past_its_budget(explore, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 1500)
    store = explore().store
    for row in range(2900, 2920):
        store.edit("Flag", lambda document, row=row: edits.flag(document, RowSet.of([row])))
    while store.history.canUndo():
        store.history.undo()
    assert len(store.document.flags[0].rows) == 16
    assert not store.history.isClean()


def test_exports_wait_for_the_current_fit(explore):
    window, seen = explore(), []
    window.store.edit("λ", lambda document: edits.set_fit(document, lam=7.0))
    window.store.when_current(lambda results: seen.append(results.fit.spec.lam))
    assert seen == []
    window.wait_until_idle()
    assert seen == [7.0]


def test_a_filter_takes_its_rows_out_of_the_selection(explore):
    window = explore()
    window.store.select(np.arange(10))
    window.store.edit("Filter", lambda document: edits.set_filter(document, expression="row > 6"))
    window.wait_until_idle()
    assert np.flatnonzero(window.store.selection).tolist() == [6, 7, 8, 9]
