import threading
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from linexplorer.engine.blocks import count_rows, map_blocks, part_of
from linexplorer.feedback import Cancelled


def slowly(block):
    time.sleep(0.002)  # long enough for the threads to be worth it
    return block


def test_blocks_come_back_in_order_with_progress_on_the_calling_thread():
    calls = []
    blocks = map_blocks(slowly, 95, 10, lambda share: calls.append((share, threading.get_ident())))
    assert blocks == [slice(start, min(start + 10, 95)) for start in range(0, 95, 10)]
    assert calls == sorted(calls)
    assert {thread for _, thread in calls} == {threading.get_ident()}
    assert map_blocks(slowly, 0, 10) == []


def test_cancelling_stops_the_work_and_gives_blas_its_threads_back():
    before, done = threadpool_info(), []

    def cancel(share):
        if share > 0.05:
            raise Cancelled

    with pytest.raises(Cancelled):
        map_blocks(lambda block: done.append(slowly(block)), 100, 1, cancel)
    assert len(done) < 20
    assert threadpool_info() == before


def test_work_may_itself_map_blocks_and_keeps_the_callers_error_state():
    def work(block):
        return len(map_blocks(slowly, 5, 1)), np.geterr()["divide"]

    with np.errstate(divide="ignore"):
        assert map_blocks(work, 6, 1) == [(5, "ignore")] * 6


@pytest.mark.parametrize(
    "rows", [slice(None), slice(3, 18, 2), slice(None, None, -3), np.array([9, 2, 4, 4, 7])]
)
def test_the_parts_of_some_rows_make_up_those_rows(rows):
    table = np.arange(20)
    parts = map_blocks(lambda block: table[part_of(rows, 20, block)], count_rows(rows, 20), 3)
    assert np.concatenate(parts).tolist() == table[rows].tolist()
