import numpy as np
import pytest

from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.matching import match_rows
from linexplorer.data.rowset import RowSet
from linexplorer.data.shaped import cell_text, shaped
from linexplorer.data.shaping import Cell, Formula, Shaping
from linexplorer.feedback import UserError


@pytest.fixture
def data(table):
    return table("x,g,d / 1,b,2021-01-01 / 2,c,2021-01-02 / 6,b,2021-01-03")


def test_every_change_together(data, cells):
    shaping = Shaping(
        names=((0, "size"),),
        kinds=(("big", "category"),),
        added_rows=1,
        cells=(Cell(3, 0, "5"), Cell(3, 1, "a"), Cell(0, 1, ""), Cell(3, 2, "2022-02-03")),
        deleted=RowSet.of([2]),
        formulas=(Formula("step", "size - lag(size)"), Formula("big", "step > 1")),
    )
    result = shaped(data, shaping)
    assert cells(result) == {
        "size": [1, 2, 6, 5],
        "g": [None, "c", "b", "a"],
        "d": ["2021-01-01", "2021-01-02", "2021-01-03", "2022-02-03"],
        "step": [None, 1, None, 3],
        "big": [None, "0", None, "1"],
    }
    assert result["g"].levels == ("a", "b", "c")
    assert cells(data)["g"] == ["b", "c", "b"]


def test_untouched_columns_are_shared(data):
    assert shaped(data, Shaping()) is data
    assert shaped(data, Shaping(cells=(Cell(0, 0, "9"),))).columns[1:] == data.columns[1:]


def test_a_blank_canvas(cells):
    blank = Dataset("", (Column("x", "number", np.empty(0)), Column("g", "category", np.empty(0, np.int32))))
    formulas = (Formula("f", "lag(x) + mean(x) + 1"),)
    assert shaped(blank, Shaping(formulas=formulas, kinds=(("x", "category"),)))["f"].values.shape == (0,)
    drawn = shaped(blank, Shaping(added_rows=2, cells=(Cell(0, 0, "1.5"), Cell(1, 1, "A"))))
    assert cells(drawn) == {"x": [1.5, None], "g": [None, "A"]}


@pytest.mark.parametrize(
    "shaping",
    [
        Shaping(names=((0, "g"),)),
        Shaping(formulas=(Formula("x", "1"),)),
        Shaping(cells=(Cell(3, 0, "1"),)),
        Shaping(added_rows=-1),
        Shaping(added_rows=10**12),
    ],
)
def test_senseless_shapings_are_refused(data, shaping):
    with pytest.raises(UserError):
        shaped(data, shaping)


def test_typed_cells(data):
    assert [cell_text(data["x"], typed) for typed in (" 1,5 ", "$1,200.50", "NA", "")] == [
        "1.5",
        "1200.5",
        "",
        "",
    ]
    assert cell_text(data["d"], "14 March 2021") == "2021-03-14"
    assert cell_text(data["g"], " NA ") == "NA"
    for name, typed in [("x", "abc"), ("d", "soon"), ("d", "03/04/2021")]:
        with pytest.raises(UserError, match=typed):
            cell_text(data[name], typed)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("who,y / a,1 / b,2 / c,3", "who,y / c,9 / z,1 / a,8", [2, -1, 0]),
        ("id,y / 7,1 / 5,2 / 9,3", "y,id / 4,9 / 4,7", [1, -1, 0]),
        ("x,y / 1,1 / 1,1 / 2,", "x,y,z / 2,,0 / 1,1,0", [1, -1, 0]),
        ("id,y / 1,5 / 2,6 / 3,8", "id,y / 1,6 / 2,8", [-1, 0, 1]),
        ("id,y / 1,5 / 2,6 / 3,8", "id,y / 1,5 / 2,60 / 3,8", [0, 1, 2]),
        ("x / 1 / 2 / 4", "z / 1 / 2 / 4", [-1, -1, -1]),
    ],
)
def test_rows_are_found_again(table, old, new, expected):
    assert match_rows(table(old), table(new), np.array([0, 1, 2, 50])).tolist() == [*expected, -1]
