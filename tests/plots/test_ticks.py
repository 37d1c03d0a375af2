import pytest
from hypothesis import given
from hypothesis import strategies as st

from linexplorer.plots.plot import Axis
from linexplorer.plots.scales import Scale
from linexplorer.plots.ticks import ticks
from tests.plots.looks import LOOK


def ticks_of(span, length=600, **fields):
    axis = Axis(span=span, **fields)
    return ticks(axis, Scale.of(span, axis.log, 0, length), LOOK.font(), LOOK)


def labels(span, length=600, **fields):
    return [tick.label for tick in ticks_of(span, length, **fields)]


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((1_000_000.8, 1_000_005.2), [f"1,000,00{last}" for last in range(1, 6)]),
        ((-0.21, 0.31), ["−0.2", "−0.1", "0", "0.1", "0.2", "0.3"]),
        ((0, 4e-9), ["0", "1e−9", "2e−9", "3e−9", "4e−9"]),
        ((1.7e12, 1.7e12 + 3.5e8), ["1.7e12", "1.7001e12", "1.7002e12", "1.7003e12"]),
    ],
)
def test_numbers_are_written_out(span, expected):
    assert labels(span) == expected


@given(st.floats(-1e200, 1e200), st.floats(-12, 3), st.integers(300, 2000))
def test_each_label_reads_as_its_own_value(low, relative_width, length):
    high = low + max(abs(low), 1e-200) * 10**relative_width
    found = ticks_of((low, high), length)
    assert found
    assert len({tick.label for tick in found}) == len(found)
    assert [float(tick.label.replace(",", "").replace("−", "-")) for tick in found] == [
        t.value for t in found
    ]


@given(st.floats(), st.floats(), st.booleans(), st.booleans(), st.integers(4, 2000))
def test_any_span_gives_ticks_on_the_axis(low, high, log, dates, length):
    scale = Scale.of((low, high), log, 0, length)
    found = ticks(Axis(log=log, dates=dates), scale, LOOK.font(), LOOK)
    assert all(-1 - length / 8 <= scale.pixel(tick.value) <= 1 + length * 9 / 8 for tick in found)


def test_log_axes_count_decades_until_zoomed_within_one():
    assert labels((0.001, 1000), log=True) == ["0.001", "0.01", "0.1", "1", "10", "100", "1,000"]
    assert labels((1, 100), log=True) == ["1", "2", "5", "10", "20", "50", "100"]
    assert labels((20, 60), log=True) == ["20", "30", "40", "50", "60"]


def test_dates_fall_on_the_calendar():
    assert labels((18_200, 19_800), dates=True) == ["2020", "2021", "2022", "2023", "2024"]
    assert labels((18_990, 19_090), dates=True) == ["Jan 2022", "Feb 2022", "Mar 2022", "Apr 2022"]
    assert labels((19_000, 19_000.9), dates=True) == ["2022-01-08 00:00", "06:00", "12:00", "18:00"]


def test_levels_are_named_and_thinned_when_crowded():
    assert labels((-0.5, 2.5), levels=("a<b", "R&D", "c")) == ["a<b", "R&D", "c"]
    many = ticks_of((-0.5, 999.5), levels=tuple(map(str, range(1000))))
    assert 5 < len(many) < 25
    assert all(tick.label == str(tick.value) for tick in many)
