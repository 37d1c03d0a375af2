from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linexplorer.data.column import Column
from linexplorer.data.dataset import Dataset
from linexplorer.data.expression import (
    FUNCTIONS,
    columns_used,
    condition,
    evaluate,
    literal,
    parse,
    quote,
    rename_in,
)
from linexplorer.data.rowset import RowSet
from linexplorer.data.syntax import Binary, Name, Number, Unary
from linexplorer.feedback import UserError


@pytest.fixture(scope="module")
def data(table):
    return table(
        "x,y,zone,sold on,log.z / 1,4,north,2011-12-31,1 / 2,,south,2012-01-01 06:30,0"
        " / 3,1,,,1 / 6,9,north,2012-05-20,0"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * x", [3, 5, 7, 13]),
        ("-x^2", [-1, -4, -9, -36]),
        ("2 ** 3 ** 2 * 2 ** -1", [256] * 4),
        ("x // 2 + x % 2 - 1 - 1", [-1, -1, 0, 1]),
        ("sqrt(y) + log.z", [3, None, 2, 3]),
        ("y ^ 0", [1, None, 1, 1]),
        ("log(x - 2) > 0", [None, 0, 0, 1]),
        ("round(x / 3, 1)", [0.3, 0.7, 1, 2]),
        ("min(x, y)", [1, None, 1, 6]),
        ("max(y) - median(y) + mean(x)", [8] * 4),
        ("standardise(y) == (y - mean(y)) / sd(y)", [1, None, 1, 1]),
        ("where(y > 2, x, 0)", [1, None, 0, 6]),
        ("where(x > 2, 'big', zone)", ["north", "south", "big", "big"]),
        ("lag(x)", [None, 1, 2, 3]),
        ("lag(zone, -1)", ["south", None, "north", None]),
        ("row", [1, 2, 3, 4]),
        ("year(`sold on`) + quarter(`sold on`) / 10", [2011.4, 2012.1, None, 2012.2]),
        ("100 * month(`sold on`) + day(`sold on`)", [1231, 101, None, 520]),
        ("weekday(`sold on`)", [6, 7, None, 7]),
        ("60 * hour(`sold on`) + minute(`sold on`)", [0, 390, None, 0]),
        ("floor(`sold on` - '2012-01-01')", [-1, 0, None, 140]),
        ("min(`sold on`) + x", ["2012-01-01", "2012-01-02", "2012-01-03", "2012-01-06"]),
    ],
)
def test_formulas(data, cells, text, expected):
    assert cells(Dataset("", (evaluate(text, data, "f"),))) == {"f": expected}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 < x <= 3", [2, 3]),
        ("x > 1 & y > 1 | x = 1", [1, 4]),
        ("y != 4", [3, 4]),
        ("not y == 4", [3, 4]),
        ("y > 100 or x == 2", [2]),
        ("not (y > 100 and x == 1)", [1, 2, 3, 4]),
        ("zone != 'north'", [2]),
        ("zone not in ('south',)", [1, 4]),
        ("zone < 'p'", [1, 4]),
        ("zone == lag(zone, 3)", [4]),
        ("x in [1, 6, -2]", [1, 4]),
        ("x in ()", []),
        ('`sold on` < "2012-01-01"', [1]),
        ("missing(y) or missing(zone)", [2, 3]),
        ("log.z", [1, 3]),
        ("True", [1, 2, 3, 4]),
    ],
)
def test_conditions(data, text, rows):
    assert (np.flatnonzero(condition(text, data)) + 1).tolist() == rows


def test_whole_column_functions_pass_over_deleted_rows(data):
    data = replace(data, deleted=RowSet.of([2]))
    assert evaluate("lag(x)", data).values[3] == 2
    assert evaluate("mean(x)", data).values[0] == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x + 1", "yes or no"),
        ("zone == 'nort'", "Did you mean “north”"),
        ("zone in ('north', 'suoth')", "Did you mean “south”"),
        ("zoen == 1", "Did you mean “zone”"),
        ("np.log(x) > 1", "Did you mean “log”"),
        ("sold on > 1", "backticks"),
        ("zone > 1", "number"),
        ("`sold on` > 2012", "date"),
        ("log(x, 2) > 1", r"log\(x\)"),
        ("lag(x, y) > 1", "whole number"),
        ("(x > 1", "ends"),
        ("zone == 'a", "never closed"),
        ("__import__('os')", "no function"),
        ("x.__class__", "no column"),
        ("x[0]", "position 2"),
        ("", "empty"),
        ("(" * 500 + "x" + ")" * 500, "levels"),
        ("+".join("x" * 500), "levels"),
        ("x" * 10_001, "characters"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(data, text, message):
    with pytest.raises(UserError, match=message):
        condition(text, data)


def test_tree_and_names():
    assert parse("-a ^ 2") == Unary("-", Binary("**", Name("a"), Number(2)))
    text = "log(log) + `a b` * log > 1 and g == 'log'"
    assert columns_used(text) == ("log", "a b", "g")
    assert rename_in(text, "log", "in") == "log(`in`) + `a b` * `in` > 1 and g == 'log'"


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_name_and_label_can_be_written(name, label):
    dataset = Dataset("", (Column(name, "category", np.array([0, -1], np.int32), (label,)),))
    assert condition(f"{quote(name)} == {literal(label)}", dataset).tolist() == [True, False]


ATOMS = st.sampled_from(
    ["x", "y", "zone", "`sold on`", "row", "0", "-2", "1e999", "'north'", "''", "'2012-01-01'"]
)
OPERATORS = st.sampled_from(["+", "-", "*", "/", "//", "%", "^", "<", "==", "and", "or"])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("({} {} {})".format, inner, OPERATORS, inner)
        | st.builds("{} not in ({}, {})".format, inner, inner, inner)
        | st.builds(
            "{}({})".format, st.sampled_from(list(FUNCTIONS)), st.lists(inner, max_size=3).map(",".join)
        )
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(EXPRESSIONS, st.integers(0, 60), st.sampled_from(["", "", "", *"(),`'\\=.e \n"]))
def test_mangled_expressions_are_evaluated_or_refused(data, text, position, insertion):
    try:
        column = evaluate(text[:position] + insertion + text[position:], data)
    except UserError as refusal:
        assert str(refusal)
    else:
        assert len([column.text(row) for row in range(len(column.values))]) == data.n_rows
