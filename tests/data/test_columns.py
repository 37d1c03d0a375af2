import decimal

import numpy as np
import pandas as pd
import pytest

from linexplorer.data.column import Column
from linexplorer.data.frames import from_frame
from linexplorer.data.kinds import as_category, convert, few_values, looks_like_id, sort_keys
from linexplorer.data.summary import Summary, summarise
from linexplorer.feedback import UserError


def numbers(values, name="x"):
    return Column(name, "number", np.array(values, float))


def test_numbers_to_a_category_and_back():
    column = numbers([10, 2, np.nan, -1.5, 2])
    category = as_category(column)
    assert category.levels == ("-1.5", "2", "10")
    assert category.values.tolist() == [2, 1, -1, 0, 1]
    assert as_category(column) is category is as_category(category)
    np.testing.assert_array_equal(convert(category, "number").values, column.values)


def test_labels_convert_where_they_parse(table):
    dataset = table("t,w,k / b,yes,1 / 1.5,no,2 / 2021-03-04,no,3 / a,yes,4")
    np.testing.assert_array_equal(convert(dataset["t"], "number").values, [np.nan, 1.5, np.nan, np.nan])
    assert convert(dataset["t"], "date").text(2) == "2021-03-04"
    assert convert(dataset["t"], "category").levels == ("1.5", "2021-03-04", "a", "b")
    assert convert(dataset["w"], "number").values.tolist() == [1, 0, 0, 1]
    assert sort_keys(dataset["t"]).tolist() == [3, 0, 1, 2]
    for name in "wk":
        with pytest.raises(UserError, match="date"):
            convert(dataset[name], "date")


@pytest.mark.parametrize("number", [2021, 44197, 20210101, 1609459200, 1609459200000])
def test_numbers_as_dates(number):
    dates = convert(numbers([number, np.nan]), "date")
    assert [dates.text(0), dates.text(1)] == ["2021-01-01", ""]


def test_few_values():
    assert few_values(numbers([0] * 5000 + [np.nan, 1])) == 2
    assert few_values(numbers(range(30))) == 30
    assert few_values(numbers([0] * 5000 + list(range(31)))) is None
    assert few_values(numbers([])) == 0


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("Id", [5, 9, 7], True),
        ("PassengerId", [5, 9, 7], True),
        ("Order", range(1, 500), True),
        ("x", range(1, 500), False),
        ("dose", range(1, 8), False),
        ("Year", range(1880, 2020), False),
        ("acid", [5, 9, 7], False),
        ("index", [1.5, 2.5], False),
    ],
)
def test_looks_like_id(name, values, expected):
    assert looks_like_id(numbers(values, name)) == expected


def test_summaries(table):
    dataset = table("x,g,e / 1,a, / 3,b, / ,b, / 5,, / inf,b,")
    assert summarise(dataset["x"]) == Summary("x", "number", 4, 1, 3, 2, 1, 3, 5, 9, 4)
    assert summarise(dataset["g"]) == Summary("g", "category", 4, 1, distinct=2, commonest="b")
    assert summarise(dataset["e"]) == Summary("e", "text", 0, 5)


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        (pd.array([1, None], "Int64"), [1, None]),
        (np.array([0.5, np.nan], np.float16), [0.5, None]),
        ([True, False], ["True", "False"]),
        (["NA", None], ["NA", None]),
        ([None, None], [None, None]),
        ([1, "a"], ["1", "a"]),
        ([1j, 2], ["1j", "(2+0j)"]),
        ([decimal.Decimal("0.1"), None], [0.1, None]),
        (pd.Categorical([10, 2]), ["10", "2"]),
        (pd.cut([1, 3], [0, 2, 4]), ["(0, 2]", "(2, 4]"]),
        (pd.to_datetime(["2021-03-04 05:00", None]).tz_localize("Asia/Tokyo"), ["2021-03-04 05:00:00", None]),
        (pd.to_timedelta(["1min", None]), [60, None]),
        (pd.period_range("2021-01", periods=2, freq="M"), ["2021-01-01", "2021-02-01"]),
        (pd.arrays.SparseArray([0.0, 1.0]), [0, 1]),
    ],
)
def test_frames_of_any_dtype(cells, series, expected):
    assert cells(from_frame(pd.DataFrame({"v": series}))) == {"v": expected}


def test_a_frame_is_copied_with_its_names_and_index(cells):
    values = np.array([[1.0, 2, 3]])
    dataset = from_frame(pd.DataFrame(values, pd.Index(["a"], name="who"), [0, "x", "x"], copy=False))
    values[:] = 9
    assert cells(dataset) == {"0": [1], "x": [2], "x (2)": [3], "who": ["a"]}
    assert from_frame(pd.DataFrame({"x": [], "t": pd.array([], "string")})).n_rows == 0
